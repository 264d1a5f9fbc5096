import numpy as np
import pandas as pd
import pytest
from sklearn.utils.class_weight import compute_class_weight

from annotations.stats.diagnose import framing
from annotations.stats.diagnose.attribution import search_at_fault, stage_at_fault
from annotations.stats.diagnose.diagnosis import diagnose
from annotations.stats.diagnose.learning_curves import averaged, fit_curve
from annotations.stats.diagnose.shifts import shift
from annotations.stats.error_rates import error_rate
from annotations.stats.intervals import Estimate


def diagnosed(optimal=0, on_dev=None, examples=None, **percents):
    rates = {
        name: error_rate(0, examples, each / 100)
        for name, each in percents.items()
        if each is not None
    }
    levels = [None if each is None else Estimate(*[each / 100] * 3) for each in (optimal, on_dev)]
    return diagnose(rates, *levels)


@pytest.mark.parametrize(
    ("optimal", "train", "train_dev", "dev", "problems"),
    [
        (0, 1, None, 11, ["variance"]),
        (0, 15, None, 16, ["avoidable_bias"]),
        (0, 15, None, 30, ["avoidable_bias", "variance"]),
        (0, 0.5, None, 1, []),
        (14, 15, None, 30, ["variance"]),
        (0, 1, 9, 10, ["variance"]),
        (0, 1, 1.5, 10, ["data_mismatch"]),
        (4, 7, 10, 12, ["avoidable_bias", "variance", "data_mismatch"]),
    ],
)
def test_the_table(optimal, train, train_dev, dev, problems):
    found = diagnosed(optimal, train=train, train_dev=train_dev, dev=dev)
    assert (found.problems, found.status) == (problems, "diagnosed" if problems else "meets_target")


def test_no_clear_gap_is_never_no_problem():
    few = diagnosed(2, examples=40, train=2.5, train_dev=5, dev=10)
    assert (few.status, few.needs) == ("undetermined", "dev")
    assert diagnosed(dev=10).needs == diagnosed(train_dev=28, dev=30).needs == "train"
    assert diagnosed(train=30).needs == "dev"


def test_test_error_can_miss_the_target_alone():
    assert diagnosed(train=0.5, dev=1, test=6).problems == ["dev_overfitting"]


def test_mismatch_is_net_of_a_harder_dev():
    found = diagnosed(1, 9, train=4, train_dev=4.5, dev=13)
    assert (found.gaps["data_mismatch"].value, found.problems) == (
        pytest.approx(0.005),
        ["avoidable_bias"],
    )


def test_bankings_sixth_point_lies_in_the_band(real_data):
    for _, curve in pd.read_csv(real_data / "banking77/learning_curve.csv").groupby("model"):
        fit = fit_curve(*averaged(curve["train_size"][:5], curve["dev_error"][:5]), 1540, 0.01)
        size, error = curve.iloc[5][["train_size", "dev_error"]]
        low, high = (np.interp(size, fit.sizes, edge) for edge in (fit.lows, fit.highs))
        assert low <= error <= high <= low + 0.08
        assert fit.sizes[-1] == pytest.approx(16_000)


def test_a_known_curve_is_recovered_and_its_band_covers():
    sizes = 250 * 2.0 ** np.arange(6)

    def true(n):
        return 4 * n**-0.5 + 0.05

    fit = fit_curve(sizes, true(sizes), None, true(16_000))
    assert (fit.floor, fit.needed) == pytest.approx((0.05, 16_000), rel=0.06)
    assert fit_curve(sizes, 4 * sizes**-0.5 - 0.01, None, 0).floor is None
    noisy = np.random.default_rng(0).binomial(3000, true(sizes), (100, 6)) / 3000
    fits = [fit_curve(sizes, errors, 3000, 0) for errors in noisy]
    assert np.mean([each.lows[-1] <= true(32_000) <= each.highs[-1] for each in fits]) >= 0.9


def test_repeats_are_averaged():
    assert [list(each) for each in averaged([20, 10, 20, 5], [0.1, 0.5, 0.3, None])] == [
        [10, 20],
        [0.5, 0.2],
    ]


def test_the_first_stage_that_mends_the_result_takes_the_blame():
    nan = np.nan
    results = np.array([[1, 1], [1, 0], [0, 1], [0, 0], [1, nan], [nan, 1], [0, nan]])
    assert stage_at_fault(results).tolist() == [
        [1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 0], [-1, -1, -1], [0, -1, -1],
    ]  # fmt: skip
    blamed = search_at_fault(np.array([2, 1, 1, nan]), np.array([1, 2, 1, 1]))
    assert blamed.tolist() == [[1, 0], [0, 1], [0, 1], [-1, -1]]


def test_framing_checks_stay_quiet_on_ordinary_data():
    rng = np.random.default_rng(0)
    assert not any(framing.is_imbalanced(each) for each in rng.multinomial(770, [1 / 77] * 77, 20))
    assert framing.is_imbalanced(np.array([900, 100]))
    assert shift(*rng.integers(5, size=(2, 2000)), tests=1) is None
    labels, wrong = rng.normal(size=2000), np.zeros(2000, bool)
    for noise, argues in (
        (rng.normal(size=2000), False),
        (rng.choice([-3, 3], 2000) + labels / 2, True),
    ):
        assert framing.residuals(labels, labels + noise, wrong).argues_for_buckets == argues


def test_weights_and_thresholds():
    weights = compute_class_weight("balanced", classes=np.arange(2), y=[0] * 9 + [1] * 3)
    assert list(framing.balanced_weights({"a": 9, "b": 3}).values()) == pytest.approx(weights)
    rng = np.random.default_rng(0)
    scores = rng.random(200).round(2)
    truth = rng.random(200) < scores**2
    best = framing.best_threshold(scores, truth)
    assert best.errors == ((scores >= best.score) != truth).sum()
    assert best.errors == min(((scores >= cut) != truth).sum() for cut in scores)
