"""Whether an ensemble of several runs would do better than the best one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotations.stats.compare.comparison import Paired, paired
from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, Estimate, proportion

MIN_VOTERS = 3


@dataclass(frozen=True)
class Ensemble:
    """`shared` is the errors that all runs make, out of those that any makes. `floor` is the same
    errors out of all examples: no choice among the runs' answers can do better."""

    runs: int
    all_wrong: int
    any_wrong: int
    shared: Estimate | None
    floor: Estimate | None
    vote_error: Estimate | None
    vote_against_best: Paired | None


def ensemble(wrong: Flags, answers: NDArray[np.int64] | None, examples: int) -> Ensemble:
    """The arrays have a row per run, newest first. Examples that all get right may be omitted."""
    all_wrong, any_wrong = int(wrong.all(axis=0).sum()), int(wrong.any(axis=0).sum())
    vote_error = against_best = None
    if answers is not None and len(wrong) >= MIN_VOTERS and _can_vote(answers):
        voted = majority_vote_errors(wrong, answers)
        vote_error = proportion(Count(int(voted.sum()), examples))
        against_best = paired(wrong[best_run(wrong)], voted, examples)
    shared, floor = proportion(Count(all_wrong, any_wrong)), proportion(Count(all_wrong, examples))
    return Ensemble(len(wrong), all_wrong, any_wrong, shared, floor, vote_error, against_best)


def best_run(wrong: Flags) -> int:
    return int(wrong.sum(axis=1).argmin())


def majority_vote_errors(wrong: Flags, answers: NDArray[np.generic]) -> Flags:
    """Flag the examples on which the most common answer is wrong. A tie goes to the first row."""
    votes = np.array([(answers == given).sum(axis=0, dtype=np.int16) for given in answers])
    return np.asarray(np.take_along_axis(wrong, votes.argmax(axis=0)[None], axis=0)[0])


def _can_vote(answers: NDArray[np.int64]) -> bool:
    """Where answers mostly all differ, as in free text, a vote would only pick the newest run."""
    agreeing = (np.diff(np.sort(answers, axis=0), axis=0) == 0).any(axis=0)
    return bool(agreeing.sum() >= len(agreeing) / 2)
