"""Which category is the largest, by one rule: it has to lead in 90% of resamples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Estimate

RESAMPLES = 2000
CLEAR_LEAD = 0.9
LARGEST_USEFUL_SAMPLE = 500
SIZE_STEP = 10
# A row for each resample, and a column for each category.
Resampled = NDArray[np.float64]


@dataclass(frozen=True)
class Lead:
    """One contender is a clear leader. Of several, `needed` rows would tell; None means a tie."""

    contenders: list[int]
    confidence: float
    needed: int | None


@dataclass(frozen=True)
class GainRanking:
    """The ranking by likely gain.

    `leader` is None unless one gain is clearly the largest and clearly above zero. `contenders`
    and `needed` are as in `Lead`. A `rival` has a larger estimate than the first in `order`, but
    is not clearly above zero.
    """

    order: list[int]
    leader: int | None
    contenders: list[int]
    needed: int | None
    rival: int | None


class Bootstrap:
    """The columns' shares in resamples of a sample's rows, at its own size or a larger one.

    A column in `everywhere` is known on all rows. It is resampled from those, and a larger sample
    does not change it.
    """

    def __init__(
        self, ticked: Flags, everywhere: Mapping[int, Flags], rng: np.random.Generator
    ) -> None:
        self.size = len(ticked)
        self._rows, self._rng = ticked.astype(np.int16), rng
        self._everywhere = {at: rows for at, rows in everywhere.items() if len(rows) > self.size}
        self._totals = {0: np.zeros((RESAMPLES, ticked.shape[1]), np.int32)}

    def shares(self, size: int) -> Resampled:
        size = max(size, self.size)
        if size not in self._totals:
            # Growing the same resamples row by row answers for every size in one pass.
            start = max(known for known in self._totals if known < size)
            totals = self._totals[size] = self._totals[start].copy()
            for _ in range(start, size):
                totals += self._rows.take(self._rng.integers(self.size, size=RESAMPLES), axis=0)
        shares = self._totals[size] / size
        if self._everywhere:
            shares[:, list(self._everywhere)] = self._shares_everywhere
        return shares

    @cached_property
    def _shares_everywhere(self) -> Resampled:
        """There can be a million rows, so this draws how often each distinct row comes up."""
        rows = np.column_stack(list(self._everywhere.values()))
        kinds = np.zeros(len(rows), np.int64)
        for column in rows.T:
            kinds = 2 * kinds + column
            kinds = (np.cumsum(np.bincount(kinds) > 0) - 1)[kinds]
        distinct = np.zeros((kinds.max() + 1, rows.shape[1]))
        distinct[kinds] = rows
        drawn = self._rng.multinomial(len(rows), np.bincount(kinds) / len(rows), RESAMPLES)
        return np.asarray(np.einsum("rk,kc->rc", drawn, distinct) / len(rows))


def lead(
    observed: Mapping[int, float],
    ids: Sequence[int],
    resampled: Callable[[int], Resampled],
    size: int,
) -> Lead | None:
    """Which of the `observed` figures, by id, is the largest; None if there is none.

    `resampled` gives that figure for each of `ids`, in samples of a given size. The largest is
    clear if it is strictly largest in 90% of resamples of the real `size`. Otherwise the
    contenders are the fewest among which the largest lies in 90% of them.
    """
    order = sorted(observed, key=lambda each: -observed[each])
    if len(order) < 2:
        return Lead(order, 1.0, None) if order else None
    columns = [ids.index(each) for each in order]
    values = resampled(size)[:, columns]
    contenders = [order[at] for at in _contenders(values)]
    confidence = _share_led_by_first(values, 1)
    larger = range(SIZE_STEP * (size // SIZE_STEP + 1), LARGEST_USEFUL_SAMPLE + 1, SIZE_STEP)
    enough = (n for n in larger if _share_led_by_first(resampled(n)[:, columns], 1) >= CLEAR_LEAD)
    return Lead(contenders, confidence, None if confidence >= CLEAR_LEAD else next(enough, None))


def levers(gains: Mapping[int, Estimate | None], found: Lead | None) -> GainRanking:
    """Gains whose lower bound is above zero come first, and then the others, each by estimate."""
    known = {category: gain for category, gain in gains.items() if gain}
    by_estimate = sorted(known, key=lambda category: -known[category].value)
    clear = [category for category in by_estimate if known[category].low > 0]
    contenders = found.contenders if found else []
    outdone = clear and known[by_estimate[0]].value > known[clear[0]].value
    return GainRanking(
        order=list(dict.fromkeys([*clear, *by_estimate, *gains])),
        leader=clear[0] if clear and contenders == clear[:1] else None,
        contenders=contenders,
        needed=found.needed if found else None,
        rival=by_estimate[0] if outdone else None,
    )


def _share_led_by_first(values: Resampled, columns: int) -> float:
    return float((values[:, :columns].max(axis=1) > values[:, columns:].max(axis=1)).mean())


def _contenders(values: Resampled) -> list[int]:
    """The first column, and as few others as will do, taking those that lead most often."""
    wins = (values == values.max(axis=1, keepdims=True)).sum(axis=0)
    order = [0, *(1 + np.argsort(-wins[1:], kind="stable")).tolist()]
    values = values[:, order]
    enough = (n for n in range(1, len(order)) if _share_led_by_first(values, n) >= CLEAR_LEAD)
    return sorted(order[: next(enough, len(order))])
