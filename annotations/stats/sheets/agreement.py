"""How well people who could not see each other's tags agree."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Agreement:
    """Of the rows with two or more votes, how many got only yes, only no, or both."""

    alpha: Annotated[float | None, "Krippendorff's, of blind opinions"]
    all_yes: int
    all_no: int
    split: int


def krippendorff_alpha(votes: NDArray[np.int64]) -> float | None:
    """Nominal alpha (Krippendorff 2011) from votes per unit and value: 1 − observed/expected.

    Units with fewer than two votes are left out. None when the rest hold fewer than two values,
    since no disagreement could then be expected.
    """
    paired = votes[votes.sum(axis=1) >= 2]
    per_unit, per_value = paired.sum(axis=1), paired.sum(axis=0)
    total = per_unit.sum()
    expected = total**2 - (per_value**2).sum()
    if expected == 0:
        return None
    observed = ((per_unit**2 - (paired**2).sum(axis=1)) / (per_unit - 1)).sum()
    return float(1 - (total - 1) * observed / expected)


def agreement(yes: NDArray[np.int64], no: NDArray[np.int64]) -> Agreement:
    """For one category, from each row's count of votes."""
    paired = yes + no >= 2
    return Agreement(
        alpha=krippendorff_alpha(np.stack([yes, no], axis=1)),
        all_yes=int((paired & (no == 0)).sum()),
        all_no=int((paired & (yes == 0)).sum()),
        split=int(((yes > 0) & (no > 0)).sum()),
    )
