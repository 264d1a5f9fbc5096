"""Attribute each error to a pipeline stage, or to the search or the scoring function.

Blame is an array of errors by parts, holding 1, 0 or `UNKNOWN`. Unknown inputs are NaN.
"""

import numpy as np
from numpy.typing import NDArray

UNKNOWN = -1
# One point, with room for rounding error.
NEAR_HUMAN = 0.01 + 1e-12


def stage_at_fault(right_if_perfect: NDArray[np.float64]) -> NDArray[np.int8]:
    """Blame the first stage whose perfect output makes the result right, or else the last stage.

    The input has a row for each error, and a column for each stage but the last.
    """
    outcomes = np.column_stack([right_if_perfect, np.ones(len(right_if_perfect))])
    first = (outcomes != 0).argmax(axis=1)
    offsets = np.arange(outcomes.shape[1]) - first[:, None]
    # The stages before an empty cell are known not to be at fault.
    unknown = np.isnan(outcomes[np.arange(len(first)), first])[:, None] & (offsets >= 0)
    return np.where(unknown, UNKNOWN, offsets == 0).astype(np.int8)


def search_at_fault(
    reference: NDArray[np.float64], returned: NDArray[np.float64]
) -> NDArray[np.int8]:
    """Blame the search where it missed an output that scores higher, and else the scoring."""
    blame = np.column_stack([reference > returned, reference <= returned])
    return np.where(np.isnan(reference - returned)[:, None], UNKNOWN, blame).astype(np.int8)


def pipeline_is_flawed(stages: list[tuple[float, float]], error: float, human: float) -> bool:
    """Whether every stage is within a point of human level, although the whole pipeline is not."""
    stages_are_good = all(model <= person + NEAR_HUMAN for model, person in stages)
    return stages_are_good and error > human + NEAR_HUMAN
