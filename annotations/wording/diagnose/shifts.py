from itertools import pairwise

from annotations.wording.numbers import amount


def bin_names(cuts: list[float]) -> list[str]:
    """Name the bins that `stats.diagnose.shifts.binned` makes. The last holds missing values."""
    edges = [amount(cut) for cut in cuts]
    if not edges:
        return ["under ∞", ""]
    between = [f"{low} to under {high}" for low, high in pairwise(edges)]
    return [f"under {edges[0]}", *between, f"{edges[-1]} or more", ""]
