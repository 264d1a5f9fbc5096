import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from annotations.stats.compare.comparison import mcnemar, paired, paired_difference, reversal
from annotations.stats.compare.dev_size import dev_size, mix
from annotations.stats.compare.ensemble import ensemble
from annotations.stats.error_rates import overfitting
from annotations.stats.intervals import Count


@given(st.integers(0, 300), st.integers(1, 300))
def test_mcnemars_p_is_the_exact_binomial(fixed, broken):
    assert mcnemar(fixed, broken) == pytest.approx(binomtest(fixed, fixed + broken).pvalue)


@pytest.mark.parametrize("size", [50, 200, 5000])
@pytest.mark.parametrize(("down", "up"), [(0.13, 0.015), (0.05, 0.05), (0.01, 0.02)])
def test_the_paired_interval_covers(size, down, up):
    draws = np.random.default_rng(0).multinomial(size, [down, up, 1 - down - up], 2000)
    found = [paired_difference(fixed, broken, size) for fixed, broken, _ in draws]
    assert np.mean([each.low <= up - down <= each.high for each in found]) >= 0.93


@pytest.mark.parametrize("blackbox", [5000, 45_000])
def test_the_overfitting_alarm(blackbox):
    rng = np.random.default_rng(0)

    def alarms(eyeball_errors):
        pairs = zip(eyeball_errors, rng.binomial(blackbox, 0.1, 4000), strict=True)
        return np.mean([overfitting(Count(e, 5000), Count(b, blackbox)).alarm for e, b in pairs])

    honest, patched = (
        alarms(rng.binomial(5000, 0.1, 4000)),
        alarms(rng.binomial(5000, 0.1, 4000) - 100),
    )
    print(f"Blackbox of {blackbox}: {honest:.1%} false alarms, {patched:.1%} of patches found")
    assert honest < 0.05
    assert patched >= 0.9


def test_the_detectable_difference_is_found_four_times_in_five():
    size = dev_size(300, 3000, 0.08, 0.01)
    rng = np.random.default_rng(0)
    for examples, difference in ((3000, size.detectable), (size.needed, 0.01)):
        shares = [(0.08 + difference) / 2, (0.08 - difference) / 2, 0.92]
        draws = rng.multinomial(examples, shares, 1000)
        assert np.mean([mcnemar(a, b) < 0.05 for a, b, _ in draws]) == pytest.approx(0.8, abs=0.05)
    assert size.eyeball_needed == 1000


def test_class_mixes():
    rng = np.random.default_rng(0)
    shares = rng.dirichlet(np.ones(60))
    alike = [mix(*rng.multinomial(1500, shares, 2)).differs for _ in range(500)]
    assert np.mean(alike) < 0.03
    assert mix(np.array([500, 500]), np.array([700, 300])).shift == pytest.approx(0.2)
    assert mix(np.array([500, 500]), np.array([700, 300])).differs
    assert mix(np.array([9]), np.array([9])) is None


def test_wrong_labels_can_reverse_only_a_small_lead():
    sample = np.arange(50) < 5
    assert [reversal(lead, 200, sample).answer for lead in (30, 60, 150)] == ["yes", "maybe", "no"]
    assert reversal(12, 50, sample).answer == "no"
    assert reversal(12, 50, sample[:0]).answer == "unknown"


def test_a_vote_takes_the_commonest_answer_and_the_newest_on_a_tie():
    answers = np.array([[1, 0, 1, 0, 1], [0, 1, 1, 1, 2], [0, 0, 0, 2, 3]])
    found = ensemble(answers != 0, answers, 10)
    assert (found.vote_error.value, found.all_wrong, found.any_wrong) == (0.2, 1, 5)
    assert ensemble(answers[:2] != 0, answers[:2], 10).vote_error is None


def test_runs_that_never_differ_are_not_told_apart():
    wrong = np.arange(10) < 3
    assert (paired(wrong, wrong, 10).p_value, paired(wrong, wrong, 10).verdict) == (1, "unclear")
