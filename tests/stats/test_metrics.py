import json

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from annotations.stats.findings.metric_ceilings import ceiling, losses
from annotations.stats.intervals import Estimate
from annotations.stats.metrics import Scored, Term, Undefined, score
from annotations.task_kinds.registry import TASK_KINDS

names = st.sampled_from("abcde")
numbers = st.floats(-1e6, 1e6)


def classified(labels, predictions, task="classification", **parts):
    classes = TASK_KINDS[task]().encode_classes(pa.array(list(labels)), pa.array(list(predictions)))
    return Scored(np.array(labels) != np.array(predictions), classes, **parts)


def residual_ratios(residuals):
    return TASK_KINDS["regression"]().ratios(pa.array(0 * residuals), pa.array(residuals))


def value(scored, metric, of=None):
    try:
        found = score([Term(metric, of)], scored)
    except Undefined:
        return np.nan
    assert found.low <= found.value <= found.high
    return found.value


@pytest.mark.filterwarnings("ignore")
@given(st.lists(st.tuples(names, names, st.floats(0.01, 100)), min_size=1, max_size=120))
def test_class_metrics_are_scikit_learns(rows):
    true, said, weights = zip(*rows, strict=True)
    scored = classified(true, said, columns={"cost": np.array(weights)})
    of_a = {"labels": ["a"], "average": None, "zero_division": np.nan}
    expected = {
        ("error_rate",): 1 - sk.accuracy_score(true, said),
        ("macro_f1",): sk.f1_score(true, said, average="macro"),
        ("weighted_f1",): sk.f1_score(true, said, average="weighted"),
        ("precision", "a"): sk.precision_score(true, said, **of_a)[0],
        ("recall", "a"): sk.recall_score(true, said, **of_a)[0],
        ("weighted_error", "cost"): 1 - sk.accuracy_score(true, said, sample_weight=weights),
    }
    found = {term: value(scored, *term) for term in expected}
    assert found == pytest.approx(expected, nan_ok=True, abs=1e-9)


@given(st.lists(st.tuples(st.sets(names), st.sets(names)), max_size=60))
def test_multilabel_f1_is_scikit_learns(rows):
    sides = list(zip(*rows, (set("abcde"), {"a"}), strict=True))
    scored = classified(
        *([json.dumps(sorted(each)) for each in side] for side in sides), "multilabel"
    )
    true, said = ([[name in each for name in "abcde"] for each in side] for side in sides)
    for average in ("macro", "weighted"):
        assert value(scored, f"{average}_f1") == pytest.approx(
            sk.f1_score(true, said, average=average)
        )


@given(st.lists(st.tuples(numbers, numbers), min_size=1, max_size=120))
def test_mae_and_rmse_are_scikit_learns(rows):
    true, said = np.array(rows).T
    scored = Scored(true != said, ratios=residual_ratios(said - true))
    assert value(scored, "mae") == pytest.approx(sk.mean_absolute_error(true, said))
    assert value(scored, "rmse") == pytest.approx(sk.root_mean_squared_error(true, said))


def test_beside_an_f1_an_error_counts_as_accuracy():
    scored = classified([*"aaab"], [*"aaaa"])
    mean = score([Term("recall", "b", 1), Term("error_rate", weight=3)], scored)
    assert mean.value == pytest.approx((0 + 3 * 0.75) / 4)


def population(size, seed, classes=8):
    """Uneven classes, and a flaw that is commoner in the rare ones and raises the error."""
    rng = np.random.default_rng(seed)
    true = np.minimum(rng.geometric(0.3, size) - 1, classes - 1)
    flawed = rng.random(size) < 0.1 + true / 20
    wrong = rng.random(size) < np.where(flawed, 0.5, 0.12)
    said = np.where(wrong, (true + rng.integers(1, classes, size)) % classes, true)
    return true.astype(str), said.astype(str), flawed


def test_the_interval_of_macro_f1_covers():
    truth = value(classified(*population(300_000, 0)[:2]), "macro_f1")
    found = [score([Term("macro_f1")], classified(*population(600, n)[:2])) for n in range(1, 301)]
    assert 0.92 <= np.mean([each.low <= truth <= each.high for each in found]) <= 0.98


@pytest.mark.parametrize(
    "term",
    [Term("macro_f1"), Term("weighted_f1"), Term("recall", "1"), Term("precision", "1"),
     Term("weighted_error", "cost"), Term("mae"), Term("rmse")],
)  # fmt: skip
def test_a_ceiling_in_a_metric_is_what_fixing_the_category_gives(term):
    true, said, flawed = population(20_000, 1)

    def scored(said):
        residuals = said.astype(float) - true.astype(float)
        return classified(
            true, said, ratios=residual_ratios(residuals), columns={"cost": 1.0 + flawed}
        )

    before = scored(said)
    fixed = value(scored(np.where(flawed, true, said)), term.metric, term.of)
    truth = abs(fixed - value(before, term.metric, term.of))
    errors, e = np.flatnonzero(before.wrong), before.wrong.mean()

    def estimated(sample):
        checked = np.ones(len(sample), bool)
        return ceiling(
            losses([term], before, sample), flawed[sample], checked, Estimate(e, e, e), e
        )

    assert estimated(errors).value == pytest.approx(truth, rel=0.1)
    rng = np.random.default_rng(0)
    found = [estimated(rng.choice(errors, 100, replace=False)) for _ in range(60)]
    assert np.mean([each.low <= truth <= each.high for each in found]) >= 0.85
