"""How often Findings names the wrong leader, on data whose true gains are known."""

import numpy as np
import pandas as pd

from annotations.demo import DATA
from annotations.stats.error_rates import error_rate
from annotations.stats.findings.report import ReportInputs, errors_report
from tests.support.samples import reviewed_sample

FLAWS = ["blurry", "dark", "cropped"]


def test_the_demos_nearly_equal_gains_rarely_get_a_wrong_leader():
    run = pd.read_parquet(DATA / "v1.parquet").merge(pd.read_parquet(DATA / "known.parquet"))
    wrong, flaws = (run["label"] != run["prediction"]).to_numpy(), run[FLAWS].to_numpy()
    # The largest gain belongs to the flaw without which the error rate is lowest.
    best = 1 + np.argmin([wrong[~flaw].mean() for flaw in flaws.T])
    categories = [(n + 1, name, None) for n, name in enumerate(FLAWS)]
    setting = ReportInputs(categories, error_rate(int(wrong.sum()), len(wrong)))
    rng, found = np.random.default_rng(0), []
    for _ in range(100):
        errors, controls = (
            reviewed_sample(rng.choice(flaws[part], 100, replace=False)) for part in (wrong, ~wrong)
        )
        found.append(errors_report(errors, controls, setting).levers)
    assert sum(each.leader not in (None, best) for each in found) <= 5
    assert sum(best in each.contenders for each in found) >= 80
