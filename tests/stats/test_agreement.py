import numpy as np
import pytest

from annotations.stats.sheets.agreement import krippendorff_alpha


def votes(*raters):
    return np.array(
        [[unit.count(value) for value in "12345"] for unit in zip(*raters, strict=True)]
    )


def test_alpha_matches_published_examples():
    four = votes("123321412...", "1233224125.3", ".3332342251.", "12332441251.")
    three = votes(".....34121133.3", "1.213343.......", "..21344.21133.4")
    assert krippendorff_alpha(four) == pytest.approx(0.743421, abs=1e-6)
    assert krippendorff_alpha(three) == pytest.approx(0.691358, abs=1e-6)


def test_alpha_is_undefined_without_pairs_or_without_variety():
    assert krippendorff_alpha(votes("1.", ".2")) is None
    assert krippendorff_alpha(votes("11", "11")) is None
