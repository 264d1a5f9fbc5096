"""Rank categories. One is called the leader only if it leads in 90% of bootstrap resamples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from annotations.stats.findings.controls import gain_from_rates
from annotations.stats.findings.joint_ceilings import MISLABELED, UNCATEGORISED, Causes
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

    def __init__(self, causes: Causes, seed: int | list[int]) -> None:
        self.size, columns = causes.ticked.shape
        self._rows, self._rng = causes.ticked.astype(np.int16), np.random.default_rng(seed)
        rules = causes.rule_matches.items()
        self._rules = {column: rows for column, rows in rules if len(rows) > self.size}
        self._totals = {0: np.zeros((RESAMPLES, columns), np.int32)}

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


class Leaders:
    """Finds the lead by share, by gain or by gain per day, all from the same resamples.

    `errors` has a column for each of `categories`, and a last one for wrong labels.
    `controls` has a column for each category, and is None unless the ranking is by likely gain.
    """

    def __init__(
        self, categories: Sequence[int], errors: Causes, controls: Causes | None, seed: int
    ) -> None:
        self._categories = list(categories)
        self._ids = [*categories, MISLABELED, UNCATEGORISED]
        ticked = np.column_stack([errors.ticked, ~errors.ticked.any(axis=1)])
        causes = Causes(ticked, errors.rule_matches)
        self._shares = dict(zip(self._ids, causes.shares(), strict=True))
        self._errors = Bootstrap(causes, seed)
        self._controls = Bootstrap(controls, [seed, 1]) if controls else None

    def by_share(self, *others: int) -> Lead | None:
        """The lead among the categories and any `others`: MISLABELED or UNCATEGORISED."""
        shares = {cause: self._shares[cause] for cause in (*self._categories, *others)}
        return self._lead(shares, self._errors.shares, self._errors.size)

    def by_points(
        self, observed: Mapping[int, float], error_rate: float, days: Mapping[int, float]
    ) -> Lead | None:
        """The lead by likely gain, or by ceiling without controls, divided by any days of effort.

        The error rate is not resampled, since it is the same for every category.
        """
        divisors = np.array([days.get(category, 1.0) for category in self._categories])

        def points(size: int) -> Resampled:
            shares = self._errors.shares(size)[:, : len(self._categories)]
            if self._controls is None:
                return np.asarray(error_rate * shares / divisors)
            gains = gain_from_rates(error_rate, shares, self._controls.shares(size))
            # A category that is on every row of a resample has no gain there, and cannot lead.
            return np.where(np.isnan(gains), -np.inf, gains / divisors)

        size = min(sample.size for sample in (self._errors, self._controls) if sample)
        return self._lead(observed, points, size)

    def _lead(
        self, observed: Mapping[int, float], resampled: Callable[[int], Resampled], size: int
    ) -> Lead | None:
        """Which cause has the largest `observed` value. None if no error is tagged with one.

        `resampled` gives every cause's value in resamples of a given size. The largest is clear if
        it is strictly largest in 90% of resamples of the real `size`. Otherwise the contenders are
        the fewest among which the largest lies in 90% of them.
        """
        in_use = [cause for cause in observed if self._shares[cause]]
        if len(in_use) == 1:
            # It has to beat an unused cause, or a single tag would be a clear lead.
            in_use += [cause for cause in observed if not self._shares[cause]][:1]
        order = sorted(in_use, key=lambda cause: -observed[cause])
        if len(order) < 2:
            return Lead(order, 1.0, None) if order else None
        columns = [self._ids.index(cause) for cause in order]
        values = resampled(size)[:, columns]
        contenders = [order[at] for at in _contenders(values)]
        confidence = _share_led_by_first(values)
        larger = range(SIZE_STEP * (size // SIZE_STEP + 1), LARGEST_USEFUL_SAMPLE + 1, SIZE_STEP)
        enough = (n for n in larger if _share_led_by_first(resampled(n)[:, columns]) >= CLEAR_LEAD)
        needed = None if confidence >= CLEAR_LEAD else next(enough, None)
        return Lead(contenders, confidence, needed)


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


def _share_led_by_first(values: Resampled, columns: int = 1) -> float:
    """The share of resamples in which one of the first `columns` columns is strictly largest."""
    return float((values[:, :columns].max(axis=1) > values[:, columns:].max(axis=1)).mean())


def _contenders(values: Resampled) -> list[int]:
    """The first column and the fewest others, most frequent leaders first, that clearly lead."""
    wins = (values == values.max(axis=1, keepdims=True)).sum(axis=0)
    order = [0, *(1 + np.argsort(-wins[1:], kind="stable")).tolist()]
    values = values[:, order]
    enough = (n for n in range(1, len(order)) if _share_led_by_first(values, n) >= CLEAR_LEAD)
    return sorted(order[: next(enough, len(order))])
