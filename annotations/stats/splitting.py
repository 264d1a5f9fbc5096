"""Which examples people may look at, and in what order."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

FEWEST_ERRORS_TO_SPLIT = 200
WANTED_EYEBALL_ERRORS = 500


def eyeball_fraction(errors: int) -> float:
    """All of dev under 200 errors, otherwise min(1/2, 500/errors)."""
    if errors < FEWEST_ERRORS_TO_SPLIT:
        return 1.0
    return min(0.5, WANTED_EYEBALL_ERRORS / errors)


def draws(ids: NDArray[np.object_], salt: str) -> NDArray[np.float64]:
    """Each id's SipHash under the 16-character salt, scaled to [0, 1).

    An example is eyeball if this is below the fraction. It depends on nothing else, so an example
    keeps its side across runs and row orders, and a larger fraction only adds examples.
    """
    hashes = pd.util.hash_array(ids, hash_key=salt, categorize=False)
    return np.asarray((hashes >> np.uint64(11)) / 2.0**53)


def random_order(size: int, seed: int) -> NDArray[np.int64]:
    return np.random.default_rng(seed).permutation(size)


def content_digest(ids: NDArray[np.object_], labels: NDArray[np.object_]) -> int:
    """A 64-bit sum over (id, label) pairs, the same in any order and any batching."""
    pairs = pd.util.hash_array(ids + "\x1f" + labels, categorize=False)
    return int(pairs.sum(dtype=np.uint64))
