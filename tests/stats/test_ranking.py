import numpy as np

from annotations.stats.findings.joint_ceilings import Causes
from annotations.stats.findings.ranking import GainRanking, Lead, Leaders, rank_by_gain
from annotations.stats.intervals import Estimate


def lead(ticked):
    no_wrong_labels = np.column_stack([ticked, np.zeros(len(ticked), bool)])
    return Leaders(range(1, ticked.shape[1] + 1), Causes(no_wrong_labels), None, 0).by_share()


def ticks(rows, *spans):
    table = np.zeros((rows, len(spans)), bool)
    for column, (start, stop) in enumerate(spans):
        table[start:stop, column] = True
    return table


def test_a_wide_lead_is_clear():
    found = lead(ticks(100, (0, 20), (20, 80), (0, 5)))
    assert (found.contenders, found.needed) == ([2], None)


def test_a_narrow_lead_says_how_many_rows_would_tell():
    found = lead(ticks(100, (0, 40), (40, 73), (0, 5)))
    assert found.contenders == [1, 2]
    # By the normal approximation: 1.28² × (0.73 − 0.07²) / 0.07² = 243.
    assert 200 <= found.needed <= 300


def test_equal_categories_are_tied():
    found = lead(ticks(100, (0, 40), (40, 80)))
    assert (found.contenders, found.needed) == ([1, 2], None)


def test_one_tick_does_not_clearly_beat_none():
    assert lead(ticks(100, (0, 1), (0, 0))).contenders == [1, 2]


def test_nothing_tagged_has_no_lead():
    assert lead(ticks(10, (0, 0))) is None


def test_clear_gains_come_first_and_a_larger_unclear_one_is_the_rival():
    gains = {
        1: Estimate(0.05, -0.01, 0.1),
        2: None,
        3: Estimate(0.02, 0.01, 0.03),
        4: Estimate(0.03, 0.02, 0.04),
    }
    assert rank_by_gain(gains, Lead([1, 4], 0.6, 300)) == GainRanking(
        [4, 3, 1, 2], None, [1, 4], 300, rival=1
    )
    assert rank_by_gain({1: gains[1], 2: None}, Lead([1], 1, None)).leader is None
    assert rank_by_gain({3: gains[3], 4: gains[4]}, Lead([4], 0.95, None)).leader == 4
