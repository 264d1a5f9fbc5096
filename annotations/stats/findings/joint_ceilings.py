"""The joint ceiling of several categories, their overlaps, and the best order to fix them in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from math import fsum
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from annotations.stats.findings.shares import Flags, count_of
from annotations.stats.intervals import Count, Estimate, product, proportion

# A cause of error is a category or a wrong label. These two ids are no category's.
MISLABELED, UNCATEGORISED = 0, -1
CauseId = Annotated[int, "A category, or 0 for wrong labels"]
ByRule = Annotated[bool, "Counted on every row, not only the sample"]
LISTED_OVERLAPS = 10


@dataclass(frozen=True)
class Causes:
    """`ticked` is sample rows × causes. A column that is in `rule_matches` is known on every row
    of the sheet, and its share is counted on all of them."""

    ticked: Flags
    rule_matches: Mapping[int, Flags] = field(default_factory=dict)

    def only(self, columns: Sequence[int]) -> "Causes":
        matches = self.rule_matches
        rules = {new: matches[old] for new, old in enumerate(columns) if old in matches}
        return Causes(self.ticked[:, columns], rules)

    def shares(self) -> list[float]:
        """Each cause's share on its own."""
        columns = enumerate(self.ticked.T)
        return [float(self.rule_matches.get(column, rows).mean()) for column, rows in columns]

    @property
    def all_by_rule(self) -> bool:
        return 0 < len(self.rule_matches) == self.ticked.shape[1]

    def counted_rows(self) -> Flags:
        if self.all_by_rule:
            return np.column_stack([rows for _, rows in sorted(self.rule_matches.items())])
        return self.ticked


@dataclass(frozen=True)
class JointCeiling:
    """The counts are of the sample, or of the whole sheet if all the categories are `by_rule`."""

    tagged: int
    checked: int
    overlap: Annotated[int, "Rows with more than one of the categories"]
    by_rule: ByRule
    share: Estimate | None
    ceiling: Estimate | None
    error_at_best: Estimate | None
    naive_sum: Annotated[float | None, "Their ceilings, wrongly added"]


@dataclass(frozen=True)
class FixStep:
    """`adds` counts the errors that no earlier step covers. `so_far` includes the earlier steps."""

    id: CauseId
    adds: int
    so_far: JointCeiling


@dataclass(frozen=True)
class Overlap:
    ids: list[int]
    rows: int


def joint_ceiling(causes: Causes, error: Estimate | None) -> JointCeiling:
    """The error rate × the share of errors with any of the causes. Overlaps count once."""
    rows = causes.counted_rows()
    per_row = rows.sum(axis=1)
    count = count_of(per_row > 0)
    share, rest = proportion(count), proportion(count.complement())
    alone = causes.shares() if count.total else []
    if share and any(len(matches) > len(rows) for matches in causes.rule_matches.values()):
        share = _share_with_rules(causes, alone)
        rest = Estimate(1 - share.value, 1 - share.high, 1 - share.low)
    return JointCeiling(
        tagged=count.hits,
        checked=count.total,
        overlap=int((per_row > 1).sum()),
        by_rule=causes.all_by_rule,
        share=share,
        ceiling=product(error, share),
        error_at_best=product(error, rest),
        naive_sum=error.value * fsum(alone) if error and count.total else None,
    )


def share_of_either(by_rule: Count, elsewhere: Count) -> Estimate:
    """1 − (1−r)(1−s), where rules match r of all errors, and the other categories cover s of the
    sampled errors that no rule matches. If there is no such sampled error, s could be anything."""
    unknown = Estimate(1.0, 1e-9, 1.0)
    left = product(proportion(by_rule.complement()), proportion(elsewhere.complement()) or unknown)
    if left is None:
        raise ValueError("A rule's share needs at least one row")
    return Estimate(1 - left.value, max(0.0, 1 - left.high), 1 - left.low)


def order_of_fixes(causes: Causes, ids: Sequence[int], error: Estimate | None) -> list[FixStep]:
    """A greedy order: each step fixes the cause that covers most of the remaining errors."""
    steps: list[FixStep] = []
    chosen: list[int] = []
    while (added := _added_shares(causes, chosen)).any():
        chosen.append(int(added.argmax()))
        so_far = causes.only(chosen)
        rows = so_far.counted_rows()
        adds = int((rows[:, -1] & ~rows[:, :-1].any(axis=1)).sum())
        steps.append(FixStep(ids[chosen[-1]], adds, joint_ceiling(so_far, error)))
    return steps


def overlaps(ticked: Flags, ids: Sequence[int]) -> list[Overlap]:
    """The pairs of causes that have the most sample rows in common."""
    counts = ticked.astype(np.float32)
    both = np.triu(np.einsum("ri,rj->ij", counts, counts), k=1)
    largest = np.argsort(-both, axis=None, kind="stable")[:LISTED_OVERLAPS]
    pairs = zip(*np.unravel_index(largest, both.shape), strict=True)
    return [Overlap([ids[i], ids[j]], int(both[i, j])) for i, j in pairs if both[i, j]]


def _share_with_rules(causes: Causes, alone: Sequence[float]) -> Estimate:
    """The joint share of causes of which only some are rules.

    Rules and tags are counted on different rows, so by chance the estimate could fall below the
    largest share `alone` or above their sum. The true share cannot, so it is clamped."""
    by_rule = reduce(np.logical_or, causes.rule_matches.values())
    left = causes.ticked[~causes.ticked[:, list(causes.rule_matches)].any(axis=1)]
    either = share_of_either(count_of(by_rule), count_of(left.sum(axis=1) > 0))
    value = min(max(either.value, *alone), fsum(alone))
    # `product` needs a lower bound above zero for a value above zero.
    low = max(either.low, 1e-9)
    return Estimate(value, min(low, value), max(either.high, value))


def _added_shares(causes: Causes, chosen: Sequence[int]) -> NDArray[np.float64]:
    """The share of all errors that each column would add to the chosen ones."""
    rules = [column for column in chosen if column in causes.rule_matches]
    left = causes.ticked[:, chosen].sum(axis=1) == 0
    outside_rules = max(1, int((~causes.ticked[:, rules].any(axis=1)).sum()))
    added = causes.ticked[left].sum(axis=0) / outside_rules
    if causes.rule_matches:
        unmatched = np.ones_like(next(iter(causes.rule_matches.values())))
        for column in rules:
            unmatched &= ~causes.rule_matches[column]
        added *= unmatched.mean()
        still_left = left.sum() / outside_rules if len(rules) < len(chosen) else 1.0
        for column, matches in causes.rule_matches.items():
            if len(matches) > len(left):
                added[column] = (matches & unmatched).mean() * still_left
    return np.asarray(added)
