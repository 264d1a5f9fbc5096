"""Which sample rows count for which category, and how many of those are tagged."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from annotations.stats.intervals import Count

Flags = NDArray[np.bool_]
TickCount = Annotated[int, "Every tick in the sample"]
TaggedCount = Annotated[int, "Ticks on checked rows: the share's numerator"]
SATURATION_WINDOW = 20


@dataclass(frozen=True)
class Tags:
    """A sample's cells. `reviewed` has an entry per row; the others are rows × categories,
    oldest category first.

    `covered` says that the row's review was made with that category in view, `ticked` that the
    cell holds a yes, and `cleared` that it holds an explicit no. For the columns that a rule
    decides on every row of the sheet, `rule_matches` says which of all those rows it matches.
    """

    reviewed: Flags
    covered: Flags
    ticked: Flags
    cleared: Flags
    rule_matches: Mapping[int, Flags] = field(default_factory=dict)

    def __post_init__(self) -> None:
        shapes = {self.covered.shape, self.ticked.shape, self.cleared.shape}
        if len(shapes) != 1 or len(self.covered) != len(self.reviewed):
            raise ValueError("The arrays of a sample must describe the same rows and categories")

    @cached_property
    def unknown(self) -> Flags:
        """The cells with no yes or no in rows that were reviewed before the category existed."""
        return self.reviewed[:, None] & ~(self.covered | self.ticked | self.cleared)

    @cached_property
    def checked(self) -> Flags:
        """The cells that count towards a category's share.

        Rows reviewed before the category existed count only once all of them are rechecked.
        People go back for the cases that they remember, so a partial recheck is biased.
        """
        all_rechecked = ~self.unknown.any(axis=0)
        return self.reviewed[:, None] & (self.covered | all_rechecked)

    @cached_property
    def complete(self) -> bool:
        return bool(self.reviewed.all() and self.checked.all())

    @property
    def saturated(self) -> bool:
        """Whether 20 rows have been reviewed since the one that brought the newest category."""
        newest = self.covered[self.reviewed, -1:]
        return int(newest.sum()) > SATURATION_WINDOW

    def count(self, column: int) -> Count:
        """The rows that have the category, out of the rows checked for it."""
        if column in self.rule_matches:
            return count_of(self.rule_matches[column])
        checked = self.checked[:, column]
        return Count(int((checked & self.ticked[:, column]).sum()), int(checked.sum()))


def count_of(flags: Flags) -> Count:
    return Count(int(flags.sum()), len(flags))


def sample_quality(reviewed: int) -> str:
    """How good a view of the main sources of error this many reviewed errors give."""
    for minimum, quality in ((100, "very good"), (50, "good"), (20, "rough")):
        if reviewed >= minimum:
            return quality
    return "very few"
