"""Two runs on the same examples."""

import math
from dataclasses import dataclass

import numpy as np

from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, Estimate, Z, product, proportion

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Paired:
    """From the base run to the other. `difference` is the other's error minus the base's."""

    examples: int | None
    fixed: int
    broken: int
    both_wrong: int
    difference: Estimate | None
    p_value: float
    verdict: str


@dataclass(frozen=True)
class Delivery:
    """Of the base's sampled errors in a category, those that the other run gets right."""

    rows: int
    fixed: int
    share_fixed: Estimate | None
    gained: Estimate | None


@dataclass(frozen=True)
class Reversal:
    """`needed` wrong labels could close the lead; `expected` is how many there may be."""

    needed: int
    disagreements: int
    checked: int
    wrong: int
    expected: Estimate | None
    answer: str


def paired(base_wrong: Flags, other_wrong: Flags, examples: int | None) -> Paired:
    """Examples that the arrays lack are right in both. The difference is real when McNemar's p is
    under 0.05 and its interval excludes zero."""
    fixed, broken = int((base_wrong & ~other_wrong).sum()), int((~base_wrong & other_wrong).sum())
    change = paired_difference(fixed, broken, examples) if examples else None
    p_value = mcnemar(fixed, broken)
    real = p_value < SIGNIFICANCE and not (change and change.low <= 0 <= change.high)
    verdict = "unclear" if not real else "better" if fixed > broken else "worse"
    both = int((base_wrong & other_wrong).sum())
    return Paired(examples, fixed, broken, both, change, p_value, verdict)


def paired_difference(fixed: int, broken: int, examples: int) -> Estimate:
    """(broken − fixed)/n, with Bonett and Price's (2012) interval: Wald's, after adding one
    example to each of the two counts."""
    down, up = (fixed + 1) / (examples + 2), (broken + 1) / (examples + 2)
    half_width = Z * math.sqrt((down + up - (up - down) ** 2) / (examples + 2))
    value = (broken - fixed) / examples
    low, high = max(up - down - half_width, -1), min(up - down + half_width, 1)
    return Estimate(value, min(low, value), max(high, value))


def mcnemar(fixed: int, broken: int) -> float:
    """The exact two-sided p: twice the chance of so few heads in as many fair tosses."""
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(fixed, broken), fixed + broken, 0.5)))


def verdict_from_interval(change: Estimate, higher_is_better: bool) -> str:
    if change.low <= 0 <= change.high:
        return "unclear"
    return "better" if (change.value > 0) == higher_is_better else "worse"


def delivery(ticked: Flags, counted: Flags, fixed: Flags, error: Estimate | None) -> Delivery:
    """`gained` is e × the share of the counted rows that are both ticked and fixed."""
    rows, mended = int((ticked & counted).sum()), int((ticked & counted & fixed).sum())
    gained = product(error, proportion(Count(mended, int(counted.sum()))))
    return Delivery(rows, mended, proportion(Count(mended, rows)), gained)


def reversal(lead: int, disagreements: int, wrong_label: Flags) -> Reversal:
    """Only the loser's errors on which the runs disagree matter, and each wrong label among them
    can close the lead by two. `wrong_label` has an entry for each one that was reviewed."""
    needed = math.ceil(lead / 2)
    count = Count(int(np.sum(wrong_label)), len(wrong_label))
    share = proportion(count)
    expected = None
    if share:
        unseen = max(disagreements - count.total, 0)
        expected = Estimate(
            *(count.hits + unseen * x for x in (share.value, share.low, share.high))
        )
    if expected is None:
        answer = "unknown"
    else:
        answer = "yes" if expected.value >= needed else "maybe" if expected.high >= needed else "no"
    return Reversal(needed, disagreements, count.total, count.hits, expected, answer)
