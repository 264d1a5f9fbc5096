"""What a row says about a category once another has been merged into it."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from annotations.stats.findings.shares import Tags


@dataclass(frozen=True)
class Answer:
    """A cell's value, and whether the row's review was made with the category in view."""

    value: bool | None
    covered: bool

    @property
    def known(self) -> bool:
        return self.value is not None or self.covered


@dataclass(frozen=True)
class MergeCounts:
    tagged: int
    checked: int
    unknown: Annotated[int, "Reviewed rows that wait for a recheck"]


@dataclass(frozen=True)
class MergePreview:
    before: MergeCounts
    same: MergeCounts
    widened: MergeCounts


def counts_of(tags: Tags, column: int) -> MergeCounts:
    checked = tags.checked[:, column]
    tagged = checked & tags.ticked[:, column]
    return MergeCounts(int(tagged.sum()), int(checked.sum()), int(tags.unknown[:, column].sum()))


def merged_answer(source: Answer, target: Answer, widened: bool) -> Answer:
    """A tick for either category is a tick.

    If the two mean the same, a row that was checked for either is checked. If the meaning has
    widened, a no for one says nothing about the other, so the row must be checked for both.
    """
    enough = all if widened else any
    covered = enough([source.covered, target.covered])
    if source.value or target.value:
        return Answer(True, covered)
    if covered:
        return Answer(target.value, covered)
    return Answer(False if enough([source.known, target.known]) else None, covered)


def merged_tags(tags: Tags, widened: bool) -> Tags:
    """From a sample with the columns source and target, the sample with their merged column."""
    values = np.where(tags.ticked, 1, np.where(tags.cleared, 0, -1))
    merged = []
    for cells, covers in zip(values.tolist(), tags.covered.tolist(), strict=True):
        source, target = (
            Answer(None if value < 0 else bool(value), covered)
            for value, covered in zip(cells, covers, strict=True)
        )
        answer = merged_answer(source, target, widened)
        merged.append((answer.covered, answer.value is True, answer.value is False))
    covered, ticked, cleared = np.hsplit(np.array(merged, bool).reshape(-1, 3), 3)
    return Tags(tags.reviewed, covered, ticked, cleared)
