"""Every claim that a report makes about what is largest, from one set of resamples."""

from collections.abc import Mapping, Sequence

import numpy as np

from annotations.stats.findings.controls import gain_from_rates
from annotations.stats.findings.joint_ceilings import MISLABELED, Causes
from annotations.stats.findings.ranking import Bootstrap, Lead, Resampled, lead

UNCATEGORISED = -1


class Leaders:
    """`errors` has a column for each of `categories`, and a last one for wrong labels.

    `controls` has a column for each category, and is None unless the ranking is by likely gain.
    """

    def __init__(
        self, categories: Sequence[int], errors: Causes, controls: Causes | None, seed: int
    ) -> None:
        self._categories = list(categories)
        self._ids = [*categories, MISLABELED, UNCATEGORISED]
        ticked = np.column_stack([errors.ticked, ~errors.ticked.any(axis=1)])
        self._shares = {
            of: float(errors.everywhere.get(at, ticked[:, at]).mean())
            for at, of in enumerate(self._ids)
        }
        self._errors = Bootstrap(ticked, errors.everywhere, np.random.default_rng(seed))
        self._controls = None
        if controls:
            rng = np.random.default_rng([seed, 1])
            self._controls = Bootstrap(controls.ticked, controls.everywhere, rng)

    def by_share(self, *others: int) -> Lead | None:
        """Among the categories, and MISLABELED or UNCATEGORISED if they are given."""
        shares = {of: self._shares[of] for of in (*self._categories, *others)}
        return lead(self._in_use(shares), self._ids, self._errors.shares, self._errors.size)

    def by_points(
        self, observed: Mapping[int, float], error_rate: float, days: Mapping[int, float]
    ) -> Lead | None:
        """By likely gain, or without controls by ceiling, divided by any days of effort.

        The error rate is held fixed, since all the categories share it.
        """
        divisors = np.array([days.get(of, 1.0) for of in self._categories])

        def points(size: int) -> Resampled:
            shares = self._errors.shares(size)[:, : len(self._categories)]
            if self._controls is None:
                return np.asarray(error_rate * shares / divisors)
            gains = gain_from_rates(error_rate, shares, self._controls.shares(size))
            # A category that is on every row of a resample has no gain there, and cannot lead.
            return np.where(np.isnan(gains), -np.inf, gains / divisors)

        size = min(each.size for each in (self._errors, self._controls) if each)
        return lead(self._in_use(observed), self._ids, points, size)

    def _in_use(self, figures: Mapping[int, float]) -> dict[int, float]:
        """Those with a tagged error. A lone one has to beat one without: one tick is no lead."""
        used = [of for of in figures if self._shares[of]]
        unused = [of for of in figures if not self._shares[of]]
        return {of: figures[of] for of in (used + unused[:1] if len(used) == 1 else used)}
