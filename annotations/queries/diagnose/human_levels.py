"""People's error rates: those that owners typed in, and those that trials measured."""

from collections import defaultdict
from typing import Literal

import numpy as np

from annotations.models import Project, TrialAnswer
from annotations.results.diagnose import Level
from annotations.stats.compare.ensemble import MIN_VOTERS, majority_vote_errors
from annotations.stats.diagnose.diagnosis import stated_error_rate

MIN_EXAMPLES = 30


def human_levels(project: Project) -> list[Level]:
    """A trial gives a level for each person who finished it, and for a vote of three or more."""
    levels = [_level(**typed) for typed in project.human_levels]
    trials: dict[tuple[int, int], dict[str, list[object]]] = defaultdict(lambda: defaultdict(list))
    answers = TrialAnswer.objects.filter(trial__project=project)
    rows = answers.values_list("trial", "trial__size", "user__username", "answer", "wrong", "seen")
    for trial, size, user, *answer in rows.order_by("trial", "user", "position"):
        trials[trial, size][user].append(answer)
    for (trial, size), users in trials.items():
        done = {user: np.array(own, object).T for user, own in users.items() if len(own) == size}
        outcomes = {user: (wrong, seen) for user, (_, wrong, seen) in done.items()}
        if len(done) >= MIN_VOTERS:
            labels, wrong, seen = np.stack(list(done.values()), axis=1)
            vote_errors = majority_vote_errors(wrong.astype(bool), labels)
            outcomes[f"A vote of {len(done)}"] = (vote_errors, seen.astype(bool).any(axis=0))
        levels += [
            _level(name, int(wrong.sum()) / size, size, "dev", trial, int(seen.sum()))
            for name, (wrong, seen) in outcomes.items()
        ]
    return levels


def best_level(levels: list[Level], on: str) -> Level | None:
    usable = [level for level in levels if level.on == on and not level.too_few]
    return min(usable, key=lambda level: level.error_rate.value, default=None)


def _level(
    name: str,
    error: float,
    examples: int | None,
    on: Literal["dev", "train"],
    trial: int | None = None,
    seen: int = 0,
) -> Level:
    rate, too_few = stated_error_rate(error, examples), 0 < (examples or 0) < MIN_EXAMPLES
    return Level(rate.estimate, examples, name, on, too_few, trial is not None, trial, seen)
