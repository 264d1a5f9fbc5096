"""Rates with 95% confidence intervals, and their products and differences."""

import math
from dataclasses import dataclass

Z = 1.959963984540054
# χ²(0.05, 2k) / 2. Wilson's lower bound is too high for so few events.
RARE_EVENT_BOUNDS = {1: 0.05129329438755053, 2: 0.35536151069866195, 3: 0.8176914471639536}


@dataclass(frozen=True)
class Estimate:
    """A value and the bounds of its 95% confidence interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Count:
    """`hits` out of `total`."""

    hits: int
    total: int

    def __post_init__(self) -> None:
        if not 0 <= self.hits <= self.total:
            raise ValueError(f"{self.hits} out of {self.total} is not a count")

    def complement(self) -> "Count":
        return Count(self.total - self.hits, self.total)


def proportion(count: Count) -> Estimate | None:
    """k/n with Wilson's (1927) score interval; None when n is 0.

    For k of 1 to 3 the lower bound is χ²(0.05, 2k)/2n, mirrored at the top (Brown, Cai and
    DasGupta 2001).
    """
    k, n = count.hits, count.total
    if n == 0:
        return None
    centre = (k + Z**2 / 2) / (n + Z**2)
    half_width = Z * math.sqrt(k * (n - k) / n + Z**2 / 4) / (n + Z**2)
    low = RARE_EVENT_BOUNDS[k] / n if k in RARE_EVENT_BOUNDS else centre - half_width
    high = 1 - RARE_EVENT_BOUNDS[n - k] / n if n - k in RARE_EVENT_BOUNDS else centre + half_width
    return Estimate(k / n, 0.0 if k == 0 else low, 1.0 if k == n else high)


def product(first: Estimate | None, second: Estimate | None) -> Estimate | None:
    """The product of two independent rates; None if either is.

    The intervals are combined on the log scale (MOVER; Zou and Donner 2008). A product of zero
    runs up to the product of the upper bounds.
    """
    if first is None or second is None:
        return None
    value = first.value * second.value
    if value == 0:
        return Estimate(0.0, 0.0, first.high * second.high)
    down = math.hypot(math.log(first.value / first.low), math.log(second.value / second.low))
    up = math.hypot(math.log(first.high / first.value), math.log(second.high / second.value))
    return Estimate(value, value * math.exp(-down), value * math.exp(up))


def difference(first: Estimate | None, second: Estimate | None) -> Estimate | None:
    """First minus second, for independent rates (Newcombe 1998); None if either is."""
    if first is None or second is None:
        return None
    value = first.value - second.value
    down = math.hypot(first.value - first.low, second.high - second.value)
    up = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, value - down, value + up)
