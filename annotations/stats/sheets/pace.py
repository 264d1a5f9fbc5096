import numpy as np
from numpy.typing import ArrayLike

MAX_SECONDS_PER_ROW = 300
MIN_GAPS = 5


def seconds_per_row(review_times: ArrayLike) -> float | None:
    """The median gap between one person's reviews, in seconds; None with under five gaps.

    Breaks of over five minutes are left out, and so are the near-zero gaps within a bulk review.
    """
    gaps = np.diff(np.sort(np.asarray(review_times, float)))
    working = gaps[(gaps > 0.05) & (gaps <= MAX_SECONDS_PER_ROW)]
    return float(np.median(working)) if len(working) >= MIN_GAPS else None
