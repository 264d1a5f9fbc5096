"""Paired statistics for two runs that were scored on the same examples."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, Estimate, Z, product, proportion

SIGNIFICANCE = 0.05
ComparisonVerdict = Annotated[Literal["better", "worse", "unclear"], "Of the other run"]


@dataclass(frozen=True)
class Outcomes:
    """How many errors the other run fixes, adds, and shares with the base run."""

    fixed: int
    broken: int
    both_wrong: int


@dataclass(frozen=True)
class Paired(Outcomes):
    """`difference` is the other run's error rate minus the base run's."""

    examples: int | None
    difference: Estimate | None
    p_value: float
    verdict: ComparisonVerdict


@dataclass(frozen=True)
class FixedErrors:
    """Of `rows` errors of the base run, how many the other run gets right."""

    rows: int
    fixed: int
    share_fixed: Estimate | None
    gained: Estimate | None


@dataclass(frozen=True)
class Reversal:
    """`needed` wrong labels could close the lead, and `expected` estimates how many there are."""

    needed: int
    disagreements: int
    checked: int
    wrong: int
    expected: Estimate | None
    answer: Literal["yes", "maybe", "no", "unknown"]


def paired(base_wrong: Flags, other_wrong: Flags, examples: int | None) -> Paired:
    """Compare two runs' errors. Examples that the arrays leave out count as right in both.

    The difference is significant when McNemar's p is under 0.05 and its interval excludes zero.
    """
    fixed, broken = int((base_wrong & ~other_wrong).sum()), int((~base_wrong & other_wrong).sum())
    both_wrong = int((base_wrong & other_wrong).sum())
    change = paired_difference(fixed, broken, examples) if examples else None
    p_value = mcnemar(fixed, broken)
    verdict: ComparisonVerdict = "unclear"
    if p_value < SIGNIFICANCE and not (change and change.low <= 0 <= change.high):
        verdict = "better" if fixed > broken else "worse"
    return Paired(fixed, broken, both_wrong, examples, change, p_value, verdict)


def paired_difference(fixed: int, broken: int, examples: int) -> Estimate:
    """(broken − fixed)/n, with Bonett and Price's (2012) interval: Wald's, after adding one
    example to each of the two counts."""
    down, up = (fixed + 1) / (examples + 2), (broken + 1) / (examples + 2)
    half_width = Z * math.sqrt((down + up - (up - down) ** 2) / (examples + 2))
    value = (broken - fixed) / examples
    low, high = max(up - down - half_width, -1), min(up - down + half_width, 1)
    return Estimate(value, min(low, value), max(high, value))


def mcnemar(fixed: int, broken: int) -> float:
    """The p-value of McNemar's exact two-sided test, which is a binomial test with p = 0.5."""
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(fixed, broken), fixed + broken, 0.5)))


def verdict_from_interval(change: Estimate, higher_is_better: bool) -> ComparisonVerdict:
    if change.low <= 0 <= change.high:
        return "unclear"
    return "better" if (change.value > 0) == higher_is_better else "worse"


def fixed_errors(
    tagged: Flags, counted: Flags, is_fixed: Flags, error_rate: Estimate | None
) -> FixedErrors:
    """`gained` is the error rate × the share of counted rows that are both tagged and fixed."""
    rows, fixed = int((tagged & counted).sum()), int((tagged & counted & is_fixed).sum())
    gained = product(error_rate, proportion(Count(fixed, int(counted.sum()))))
    return FixedErrors(rows, fixed, proportion(Count(fixed, rows)), gained)


def reversal(lead: int, disagreements: int, wrong_label: Flags) -> Reversal:
    """Estimate whether wrong labels could account for one run's lead in errors.

    Only the loser's errors on which the runs disagree matter, and each wrong label among them
    can close the lead by two. `wrong_label` has an entry for each one that was reviewed.
    """
    needed = math.ceil(lead / 2)
    wrong, checked = int(np.sum(wrong_label)), len(wrong_label)
    share = proportion(Count(wrong, checked))
    if share is None:
        return Reversal(needed, disagreements, checked, wrong, None, "unknown")
    unchecked = max(disagreements - checked, 0)
    expected = Estimate(*(wrong + unchecked * x for x in (share.value, share.low, share.high)))
    answer: Literal["yes", "maybe", "no"] = (
        "yes" if expected.value >= needed else "maybe" if expected.high >= needed else "no"
    )
    return Reversal(needed, disagreements, checked, wrong, expected, answer)
