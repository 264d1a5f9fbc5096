import numpy as np
import pytest

from annotations.stats.splitting import draws, eyeball_fraction

IDS = np.array([f"id-{n}" for n in range(20_000)], object)
SALT = "0123456789abcdef"


def in_eyeball(ids, salt, fraction):
    return draws(ids, salt) < fraction


@pytest.mark.parametrize(
    ("errors", "fraction"), [(0, 1), (199, 1), (200, 0.5), (1000, 0.5), (5000, 0.1)]
)
def test_the_fraction_aims_at_500_eyeball_errors(errors, fraction):
    assert eyeball_fraction(errors) == fraction


def test_a_larger_fraction_only_adds_examples():
    small, large = in_eyeball(IDS, SALT, 0.1), in_eyeball(IDS, SALT, 0.3)
    assert (small.mean(), large.mean()) == pytest.approx((0.1, 0.3), abs=0.01)
    assert large[small].all()


def test_another_salt_gives_an_unrelated_split():
    agreement = in_eyeball(IDS, SALT, 0.5) == in_eyeball(IDS, SALT[::-1], 0.5)
    assert agreement.mean() == pytest.approx(0.5, abs=0.02)


def test_the_hash_never_changes():
    # If it did, the next run of every stored project would show its blackbox examples.
    sides = "".join(str(int(side)) for side in in_eyeball(IDS[:48], SALT, 0.5))
    assert sides == "000001001011000001001101101100011011100111100001"
