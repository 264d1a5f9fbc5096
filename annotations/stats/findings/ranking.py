"""Rank categories. One is called the leader only if it leads in 90% of bootstrap resamples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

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
    """`needed` is None for a clear leader, and for a tie that no useful sample would break."""

    contenders: Annotated[list[int], "One category if it clearly leads, or those too close to call"]
    confidence: float
    needed: Annotated[int | None, "The sample size that would tell"]


@dataclass(frozen=True)
class GainRanking:
    """A `rival` has a larger estimated gain than the first in `order`, but it may be zero."""

    order: list[int]
    leader: Annotated[int | None, "Null unless one gain is clearly the largest, and above zero"]
    contenders: Annotated[list[int], "The leader, or the categories that are too close to call"]
    needed: Annotated[int | None, "The size of both samples that would tell the contenders apart"]
    rival: Annotated[int | None, "A larger but uncertain one"]


class Bootstrap:
    """The columns' shares in resamples of a sample's rows, at its own size or a larger one.

    A column in `rule_matches` is known on every row of the sheet. It is resampled from all of
    those rows, so a larger sample does not change it.
    """

    def __init__(
        self, ticked: Flags, rule_matches: Mapping[int, Flags], rng: np.random.Generator
    ) -> None:
        self.size = len(ticked)
        self._rows, self._rng = ticked.astype(np.int16), rng
        self._rules = {at: rows for at, rows in rule_matches.items() if len(rows) > self.size}
        self._totals = {0: np.zeros((RESAMPLES, ticked.shape[1]), np.int32)}

    def shares(self, size: int) -> Resampled:
        size = max(size, self.size)
        if size not in self._totals:
            # Extend the largest smaller resamples, so that all sizes together take one pass.
            start = max(known for known in self._totals if known < size)
            totals = self._totals[size] = self._totals[start].copy()
            for _ in range(start, size):
                totals += self._rows.take(self._rng.integers(self.size, size=RESAMPLES), axis=0)
        shares = self._totals[size] / size
        if self._rules:
            shares[:, list(self._rules)] = self._rule_shares
        return shares

    @cached_property
    def _rule_shares(self) -> Resampled:
        """There can be a million rows, so this draws how often each distinct row comes up."""
        rows = np.column_stack(list(self._rules.values()))
        patterns = np.zeros(len(rows), np.int64)
        for column in rows.T:
            patterns = 2 * patterns + column
            patterns = (np.cumsum(np.bincount(patterns) > 0) - 1)[patterns]
        distinct = np.zeros((patterns.max() + 1, rows.shape[1]))
        distinct[patterns] = rows
        drawn = self._rng.multinomial(len(rows), np.bincount(patterns) / len(rows), RESAMPLES)
        return np.asarray(np.einsum("rk,kc->rc", drawn, distinct) / len(rows))


def find_lead(
    observed: Mapping[int, float],
    ids: Sequence[int],
    resampled: Callable[[int], Resampled],
    size: int,
) -> Lead | None:
    """Which id has the largest `observed` value. None if there are no values.

    `resampled` gives that value for each of `ids`, in samples of a given size. The largest is
    clear if it is strictly largest in 90% of resamples of the real `size`. Otherwise the
    contenders are the fewest among which the largest lies in 90% of them.
    """
    order = sorted(observed, key=lambda cause: -observed[cause])
    if len(order) < 2:
        return Lead(order, 1.0, None) if order else None
    columns = [ids.index(cause) for cause in order]
    values = resampled(size)[:, columns]
    contenders = [order[at] for at in _contenders(values)]
    confidence = _share_led_by_first(values, 1)
    larger = range(SIZE_STEP * (size // SIZE_STEP + 1), LARGEST_USEFUL_SAMPLE + 1, SIZE_STEP)
    enough = (n for n in larger if _share_led_by_first(resampled(n)[:, columns], 1) >= CLEAR_LEAD)
    return Lead(contenders, confidence, None if confidence >= CLEAR_LEAD else next(enough, None))


def rank_by_gain(gains: Mapping[int, Estimate | None], lead: Lead | None) -> GainRanking:
    """Order by estimated gain, but put the gains that are clearly above zero first."""
    known = {category: gain for category, gain in gains.items() if gain}
    by_estimate = sorted(known, key=lambda category: -known[category].value)
    clear = [category for category in by_estimate if known[category].low > 0]
    contenders = lead.contenders if lead else []
    has_rival = clear and known[by_estimate[0]].value > known[clear[0]].value
    return GainRanking(
        order=list(dict.fromkeys([*clear, *by_estimate, *gains])),
        leader=clear[0] if clear and contenders == clear[:1] else None,
        contenders=contenders,
        needed=lead.needed if lead else None,
        rival=by_estimate[0] if has_rival else None,
    )


def _share_led_by_first(values: Resampled, columns: int) -> float:
    """The share of resamples in which one of the first `columns` columns is strictly largest."""
    return float((values[:, :columns].max(axis=1) > values[:, columns:].max(axis=1)).mean())


def _contenders(values: Resampled) -> list[int]:
    """The first column and the fewest others, most frequent leaders first, that clearly lead."""
    wins = (values == values.max(axis=1, keepdims=True)).sum(axis=0)
    order = [0, *(1 + np.argsort(-wins[1:], kind="stable")).tolist()]
    values = values[:, order]
    enough = (n for n in range(1, len(order)) if _share_led_by_first(values, n) >= CLEAR_LEAD)
    return sorted(order[: next(enough, len(order))])
