"""Whether dev is large enough (a power analysis), and has the class mix of another split."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from annotations.stats.intervals import Z

# The normal quantile for a power of 80%.
Z_POWER = 0.8416212335729143
TARGET_EYEBALL_ERRORS = 100
MIN_EXPECTED_COUNT = 5
MIX_SIGNIFICANCE = 0.01
MIN_SHIFT = 0.02


@dataclass(frozen=True)
class DevSize:
    """`disagreement` is the share of examples that exactly one of two runs gets wrong."""

    disagreement: float
    detectable: float | None
    difference: float
    needed: Annotated[int, "Dev examples, to detect that difference"]
    eyeball_needed: Annotated[int | None, "For 100 errors"]


@dataclass(frozen=True)
class ClassMix:
    """`shift` is the share of one split that would have to change class to match the other."""

    shift: float
    p_value: float
    differs: bool


def dev_size(errors: int, examples: int, disagreement: float | None, difference: float) -> DevSize:
    """A paired test at 5% detects a difference of 2.8 × √(disagreement/n) with 80% power.

    Unless it is measured, the disagreement is that of two runs which err independently, 2e(1−e).
    It is never less than the difference itself.
    """
    e = errors / examples
    share = disagreement or 2 * e * (1 - e)
    factor = (Z + Z_POWER) ** 2
    detectable = max(math.sqrt(factor * share / examples), factor / examples)
    return DevSize(
        disagreement=share,
        detectable=detectable if detectable <= 1 else None,
        difference=difference,
        needed=math.ceil(factor * max(share, difference) / difference**2),
        eyeball_needed=math.ceil(TARGET_EYEBALL_ERRORS * examples / errors) if errors else None,
    )


def mix(one: NDArray[np.int64], other: NDArray[np.int64]) -> ClassMix | None:
    """Compare two splits' class counts with Pearson's χ² test, after pooling the rare classes.

    They differ at p < 0.01 and a shift of two points. None if fewer than two classes remain.
    """
    from scipy.special import chdtrc

    counts = np.array([one, other], float)
    sizes = counts.sum(axis=1, keepdims=True)
    if not sizes.all():
        return None
    rare = counts.sum(axis=0) * sizes.min() / sizes.sum() < MIN_EXPECTED_COUNT
    counts = np.column_stack([counts[:, ~rare], counts[:, rare].sum(axis=1)])
    counts = counts[:, counts.any(axis=0)]
    if counts.shape[1] < 2:
        return None
    expected = sizes * counts.sum(axis=0) / sizes.sum()
    p_value = float(chdtrc(counts.shape[1] - 1, ((counts - expected) ** 2 / expected).sum()))
    shift = float(np.abs(np.diff(counts / sizes, axis=0)).sum() / 2)
    return ClassMix(shift, p_value, p_value < MIX_SIGNIFICANCE and shift >= MIN_SHIFT)
