"""Fixing several categories: their joint ceiling, their overlaps, and the best order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from annotations.stats.findings.shares import Flags, count_of
from annotations.stats.intervals import Count, Estimate, product, proportion

# Wrong labels stand beside the categories here, under an id that none of them has.
MISLABELED = 0
LISTED_OVERLAPS = 10


@dataclass(frozen=True)
class Causes:
    """`ticked` is sample rows × columns. `everywhere` has, by column, a rule's answer on every row
    of the sheet, which is what its share is counted on."""

    ticked: Flags
    everywhere: Mapping[int, Flags] = field(default_factory=dict)

    def only(self, columns: Sequence[int]) -> "Causes":
        rules = {at: self.everywhere[of] for at, of in enumerate(columns) if of in self.everywhere}
        return Causes(self.ticked[:, columns], rules)


@dataclass(frozen=True)
class Joint:
    """`overlap` counts the rows with several of the categories, which `naive_sum` counts again.

    The counts are of the sample, or of the whole sheet if all the categories are `by_rule`.
    """

    tagged: int
    checked: int
    overlap: int
    by_rule: bool
    share: Estimate | None
    ceiling: Estimate | None
    error_at_best: Estimate | None
    naive_sum: float | None


@dataclass(frozen=True)
class Step:
    """`adds` is the errors that no earlier step covers; `so_far` is this step with those before."""

    id: int
    adds: int
    so_far: Joint


@dataclass(frozen=True)
class Overlap:
    ids: tuple[int, int]
    rows: int


def joint(causes: Causes, error: Estimate | None) -> Joint:
    """e × the share of the errors that have any of these columns; never a sum of ceilings."""
    rows = _counted_rows(causes)
    per_row = rows.sum(axis=1)
    count = count_of(per_row > 0)
    share, rest = proportion(count), proportion(count.complement())
    alone = _shares_alone(causes) if count.total else []
    if share and any(len(each) > len(rows) for each in causes.everywhere.values()):
        share = _share_with_rules(causes, alone)
        rest = Estimate(1 - share.value, 1 - share.high, 1 - share.low)
    return Joint(
        tagged=count.hits,
        checked=count.total,
        overlap=int((per_row > 1).sum()),
        by_rule=_all_by_rule(causes),
        share=share,
        ceiling=product(error, share),
        error_at_best=product(error, rest),
        naive_sum=error.value * sum(alone) if error and count.total else None,
    )


def share_of_either(by_rule: Count, elsewhere: Count) -> Estimate:
    """1 − (1−r)(1−s), where rules cover r of all errors, and other categories s of the sampled
    errors that the rules leave. With no such sampled error, s could be anything."""
    unknown = Estimate(1.0, 1e-9, 1.0)
    left = product(proportion(by_rule.complement()), proportion(elsewhere.complement()) or unknown)
    if left is None:
        raise ValueError("A rule's share needs at least one row")
    return Estimate(1 - left.value, max(0.0, 1 - left.high), 1 - left.low)


def order_of_fixes(causes: Causes, ids: Sequence[int], error: Estimate | None) -> list[Step]:
    """Greedy: each step is the column that covers most of the errors still left."""
    steps: list[Step] = []
    chosen: list[int] = []
    while (added := _added_shares(causes, chosen)).any():
        chosen.append(int(added.argmax()))
        so_far = causes.only(chosen)
        rows = _counted_rows(so_far)
        adds = int((rows[:, -1] & ~rows[:, :-1].any(axis=1)).sum())
        steps.append(Step(ids[chosen[-1]], adds, joint(so_far, error)))
    return steps


def overlaps(ticked: Flags, ids: Sequence[int]) -> list[Overlap]:
    """The pairs of columns that share most sample rows."""
    counts = ticked.astype(np.float32)
    both = np.triu(np.einsum("ri,rj->ij", counts, counts), k=1)
    largest = np.argsort(-both, axis=None, kind="stable")[:LISTED_OVERLAPS]
    pairs = zip(*np.unravel_index(largest, both.shape), strict=True)
    return [Overlap((ids[i], ids[j]), int(both[i, j])) for i, j in pairs if both[i, j]]


def _all_by_rule(causes: Causes) -> bool:
    return 0 < len(causes.everywhere) == causes.ticked.shape[1]


def _counted_rows(causes: Causes) -> Flags:
    if _all_by_rule(causes):
        return np.column_stack([causes.everywhere[at] for at in sorted(causes.everywhere)])
    return causes.ticked


def _shares_alone(causes: Causes) -> list[float]:
    return [
        float(causes.everywhere.get(at, rows).mean()) for at, rows in enumerate(causes.ticked.T)
    ]


def _share_with_rules(causes: Causes, alone: Sequence[float]) -> Estimate:
    """The two parts are counted on different rows, so chance could put their joint share below
    the largest share `alone`, or above the sum. The true one lies between, and so does this."""
    by_rule = reduce(np.logical_or, causes.everywhere.values())
    left = causes.ticked[~causes.ticked[:, list(causes.everywhere)].any(axis=1)]
    found = share_of_either(count_of(by_rule), count_of(left.sum(axis=1) > 0))
    value = min(max(found.value, *alone), sum(alone))
    # `product` needs a lower bound above zero for a value above zero.
    low = max(found.low, 1e-9)
    return Estimate(value, min(low, value), max(found.high, value))


def _added_shares(causes: Causes, chosen: Sequence[int]) -> NDArray[np.float64]:
    """The share of all errors that each column would add to the chosen ones."""
    rules = [at for at in chosen if at in causes.everywhere]
    left = causes.ticked[:, chosen].sum(axis=1) == 0
    beyond_rules = max(1, int((~causes.ticked[:, rules].any(axis=1)).sum()))
    added = causes.ticked[left].sum(axis=0) / beyond_rules
    if causes.everywhere:
        unruled = np.ones_like(next(iter(causes.everywhere.values())))
        for at in rules:
            unruled &= ~causes.everywhere[at]
        added *= unruled.mean()
        still_left = left.sum() / beyond_rules if len(rules) < len(chosen) else 1.0
        for at, answers in causes.everywhere.items():
            if len(answers) > len(left):
                added[at] = (answers & unruled).mean() * still_left
    return np.asarray(added)
