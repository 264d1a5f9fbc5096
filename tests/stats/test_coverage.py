"""A quick version of tests/benchmarks/coverage.py."""

import statistics

import pytest

from tests.support.coverage import SHARES, coverage


@pytest.mark.parametrize(
    "figure", ["share", "ceiling", "other causes", "hidden error", "share with a rule"]
)
def test_the_closed_form_intervals_cover(figure):
    found = coverage(figure, 1600).values()
    assert 0.93 <= statistics.mean(found) <= 0.98
    assert min(found) >= 0.9


@pytest.mark.parametrize("figure", ["gain", "corrected error"])
def test_the_drawn_intervals_cover(figure):
    # Too few trials to judge one size alone, so the sizes are pooled.
    found = coverage(figure, 64)
    assert 0.93 <= statistics.mean(found.values()) <= 0.98
    for share in SHARES:
        assert statistics.mean(held for (_, of), held in found.items() if of == share) >= 0.9
