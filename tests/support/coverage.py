"""How often each confidence interval contains the true value, in seeded simulation."""

from itertools import product as combinations

import numpy as np

from annotations.stats.error_rates import error_rate
from annotations.stats.findings import controls
from annotations.stats.findings.joint_ceilings import share_of_either
from annotations.stats.intervals import Count, product, proportion
from annotations.stats.labels.mislabels import hidden_error

SIZES = (20, 30, 50, 100, 200, 500)
SHARES = (0.0005, 0.005, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.8, 0.95)
# Each trial takes a dev size and true error rate, and a control sample's true share, from these.
DEVS = ((1000, 0.1), (5000, 0.02), (4000, 0.2), (50_000, 0.25))
CONTROL_SHARES = (0.005, 0.05, 0.2, 0.5)

# Each metric's true value and its estimate from counts. e is the error rate, s the share among
# errors, and c the share among controls.
METRICS = {
    "share": (lambda e, s, c: s, lambda error, k, _: proportion(k)),
    "ceiling": (lambda e, s, c: e * s, lambda error, k, _: product(error.estimate, proportion(k))),
    "other causes": (
        lambda e, s, c: e * (1 - s),
        lambda error, k, _: product(error.estimate, proportion(k.complement())),
    ),
    "hidden error": (
        lambda e, s, c: (1 - e) * s,
        lambda error, k, _: hidden_error(error.estimate, k),
    ),
    # Here e stands for the share of all errors that a rule covers.
    "share with a rule": (
        lambda e, s, c: 1 - (1 - e) * (1 - s),
        lambda error, k, _: share_of_either(error.count, k),
    ),
    "gain": (
        lambda e, s, c: e - e * (1 - s) / (e * (1 - s) + (1 - e) * (1 - c)),
        lambda error, k, among_controls: controls.likely_gain(error, k, among_controls, 0),
    ),
    "corrected error": (
        lambda e, s, c: e * (1 - s) + (1 - e) * c,
        lambda error, k, among_controls: controls.corrected_error_rate(error, k, among_controls, 0),
    ),
}


def coverage(metric, trials):
    """Return the coverage of the metric's interval for each sample size and true share."""
    truth, estimate = METRICS[metric]
    rng, rates = np.random.default_rng(0), {}
    for size, share in combinations(SIZES, SHARES):
        covered = []
        for trial in range(trials):
            (examples, e), c = DEVS[trial % 4], CONTROL_SHARES[trial // 4 % 4]
            error = error_rate(rng.binomial(examples, e), examples)
            interval = estimate(error, *(Count(rng.binomial(size, p), size) for p in (share, c)))
            if interval:
                covered.append(interval.low <= truth(e, share, c) <= interval.high)
        rates[size, share] = np.mean(covered)
    return rates
