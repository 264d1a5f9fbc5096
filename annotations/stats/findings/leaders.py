"""Find the leading category by share, gain or gain per day, from one set of bootstrap resamples."""

from collections.abc import Mapping, Sequence

import numpy as np

from annotations.stats.findings.controls import gain_from_rates
from annotations.stats.findings.joint_ceilings import MISLABELED, Causes
from annotations.stats.findings.ranking import Bootstrap, Lead, Resampled, find_lead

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
            cause: float(errors.rule_matches.get(column, ticked[:, column]).mean())
            for column, cause in enumerate(self._ids)
        }
        self._errors = Bootstrap(ticked, errors.rule_matches, np.random.default_rng(seed))
        self._controls = None
        if controls:
            rng = np.random.default_rng([seed, 1])
            self._controls = Bootstrap(controls.ticked, controls.rule_matches, rng)

    def by_share(self, *others: int) -> Lead | None:
        """The lead among the categories and any `others`: MISLABELED or UNCATEGORISED."""
        shares = {cause: self._shares[cause] for cause in (*self._categories, *others)}
        return find_lead(self._in_use(shares), self._ids, self._errors.shares, self._errors.size)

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
        return find_lead(self._in_use(observed), self._ids, points, size)

    def _in_use(self, values: Mapping[int, float]) -> dict[int, float]:
        """Keep the causes that some error is tagged with.

        If only one is, an unused one is kept as its rival, so that a single tag is no clear lead.
        """
        used = [cause for cause in values if self._shares[cause]]
        unused = [cause for cause in values if not self._shares[cause]]
        return {cause: values[cause] for cause in (used + unused[:1] if len(used) == 1 else used)}
