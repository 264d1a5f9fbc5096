import numpy as np
import pytest

from annotations.stats.explore import leaks
from annotations.stats.explore.confusions import confusions
from annotations.stats.explore.similarity import group_comments
from annotations.stats.explore.slices import Condition, date_column, find_slices
from tests.support import patterns


@pytest.mark.parametrize("conditions", [1, 2])
def test_a_planted_slice_is_found(conditions):
    assert sum(patterns.planted_is_found(seed, conditions) for seed in range(20)) >= 18


def test_noise_gives_no_slice():
    assert sum(patterns.noise_gives_a_slice(seed) for seed in range(40)) <= 2


def test_a_stand_in_is_dropped_and_a_second_cause_is_kept():
    rng = np.random.default_rng(0)
    columns = patterns.table(rng)
    columns["x2"] = columns["x0"] + rng.normal(0, 0.3, patterns.ROWS)
    hard = (columns["x0"] > 1.3) | (columns["c6"] == 3)
    found = patterns.search(columns, rng.random(patterns.ROWS) < np.where(hard, 0.5, 0.08))
    assert sorted([condition.column for condition in each.conditions] for each in found) == [
        ["c6"],
        ["x0"],
    ]


def test_the_matrix_of_many_classes_keeps_the_commonest_pairs():
    labels = np.repeat(np.arange(1000), 5)
    said = np.where(np.arange(5000) % 5 == 0, (labels + 1) % 1000, labels)
    said[labels == 700] = 20
    found = confusions(labels, said, range(1000))
    assert (found.classes[:2], len(found.classes), found.matrix[0][:2]) == ([700, 20], 20, [0, 5])
    assert [sum(row) + rest for row, rest in zip(found.matrix, found.elsewhere, strict=True)] == [
        5
    ] * 20


def test_like_comments_are_grouped():
    groups = [
        ["very blurry", "Blurry photo", "blurry, hard to see", "the image is blurred"],
        ["night shot, too dark", "Too dark", "it is dark"],
        ["behind a fence", "fence in front"],
    ]
    texts = [*(text for group in groups for text in group), "a toy, not an animal", "?"]
    assert [[texts[at] for at in each.members] for each in group_comments(texts)] == groups


@pytest.mark.parametrize("negated", ["not blurry, label wrong", "Isn't very blurry", "no blur"])
def test_a_negated_word_does_not_join_its_opposite(negated):
    texts = ["blurry", "very blurry", "no face, blurry", negated, "no fence", "without a fence"]
    assert [each.members for each in group_comments(texts)] == [[0, 1, 2], [4, 5]]


@pytest.mark.parametrize(
    ("step", "began"), [(86_400, "1970-03-25"), (600, "1970-01-01 14:00"), (1, "1970-01-01 00:01")]
)
def test_times_are_cut_as_finely_as_their_span_needs(step, began):
    steps = np.repeat(np.arange(100.0), 20)
    wrong = (steps >= {86_400: 83, 600: 84, 1: 60}[step]) & (np.arange(2000) % 2 == 0)
    [found] = find_slices([date_column("at", steps * step)], wrong)
    assert found.conditions == [Condition("at", "≥", began)]


def test_one_bad_day_is_a_slice_and_noise_among_days_is_none():
    days, rng = np.repeat(np.arange(200.0), 20), np.random.default_rng(0)
    column = date_column("day", days * 86_400)
    assert find_slices([column], days == 33)[0].conditions == [Condition("day", "=", "1970-02-03")]
    assert sum(bool(find_slices([column], rng.random(4000) < 0.1)) for _ in range(40)) <= 2


def test_a_column_gives_the_result_away_only_if_almost_exact_and_beyond_chance():
    values = np.arange(1000.0)
    wrong = values < 100
    assert leaks.threshold_predicts_errors(np.where(values < 3, np.nan, -values), wrong)
    assert leaks.threshold_predicts_errors(values, wrong ^ np.isin(values, [7, 500]))
    assert not leaks.threshold_predicts_errors(values, wrong & (values % 10 > 0))
    assert not leaks.threshold_predicts_errors(values[:8], values[:8] < 2)
    assert not leaks.threshold_predicts_errors(values, values < 0)
