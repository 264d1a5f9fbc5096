"""Which part of a system an error is put down to. Answers are errors by parts: 1, 0, or −1 for
unknown, which is NaN going in."""

import numpy as np
from numpy.typing import NDArray

UNKNOWN = -1
NEAR_HUMAN = 0.01


def stage_at_fault(right_if_perfect: NDArray[np.float64]) -> NDArray[np.int8]:
    """From errors by stages, all but the last: 1 where the result is right once that stage and
    those before it are perfect. The first such stage takes the blame, or else the last."""
    outcomes = np.column_stack([right_if_perfect, np.ones(len(right_if_perfect))])
    first = (outcomes != 0).argmax(axis=1)
    places = np.arange(outcomes.shape[1]) - first[:, None]
    # Before an empty cell, the stages are known not to be at fault.
    open_question = np.isnan(outcomes[np.arange(len(first)), first])[:, None] & (places >= 0)
    return np.where(open_question, UNKNOWN, places == 0).astype(np.int8)


def search_at_fault(
    reference: NDArray[np.float64], returned: NDArray[np.float64]
) -> NDArray[np.int8]:
    """The search, where it missed an output that scores higher; otherwise the scoring."""
    answers = np.column_stack([reference > returned, reference <= returned])
    return np.where(np.isnan(reference - returned)[:, None], UNKNOWN, answers).astype(np.int8)


def pipeline_is_flawed(stages: list[tuple[float, float]], error: float, human: float) -> bool:
    """Each stage, as (its error, a person's), is within a point of human level; the whole is
    not."""
    near = all(own <= theirs + NEAR_HUMAN + 1e-12 for own, theirs in stages)
    return near and error > human + NEAR_HUMAN + 1e-12
