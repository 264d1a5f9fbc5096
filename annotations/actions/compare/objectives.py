"""Choose what a project optimises and satisfices."""

import math
from dataclasses import asdict, replace
from typing import TypeVar

from annotations.actions.locks import writing
from annotations.actions.projects.events import log_event
from annotations.actions.sheets.revisions import log_runs_changed
from annotations.errors import Refused
from annotations.formats.values.storable import storable
from annotations.models import Objective, Project, Split, User
from annotations.queries.compare.objectives import current_objective
from annotations.queries.labels.scorers import split_scorer
from annotations.queries.projects.runs import devs_of
from annotations.queries.sheets.sheets import numeric_inputs
from annotations.results.objectives import Constraint, ObjectiveSpec
from annotations.stats.metrics import CLASS_METRICS, METRICS, Term
from annotations.task_kinds.registry import TASK_KINDS
from annotations.wording.compare.objectives import METRIC_NAMES, describe_objective
from annotations.wording.numbers import listed

MAX_TERMS = 20
# What `of` names, for the metrics that need it.
ARGUMENTS = {"precision": "class", "recall": "class", "weighted_error": "column", "figure": "name"}
Part = TypeVar("Part", Term, Constraint)


def set_objective(project: Project, owner: User, objective: ObjectiveSpec, reason: str) -> None:
    if not (reason := storable(reason).strip()):
        raise Refused("Give the reason for the change, for whoever wonders later.")
    if not 0 < len(objective.optimise) <= MAX_TERMS or len(objective.satisfice) > MAX_TERMS:
        raise Refused(f"Choose 1 to {MAX_TERMS} metrics to optimise, and up to as many thresholds.")
    if len({METRICS[term.metric].is_rate for term in objective.optimise}) > 1:
        others = listed([metric.title for metric in METRICS.values() if not metric.is_rate])
        raise Refused(f"{others} are not rates, so they cannot be averaged with one.")
    if not all(0 < term.weight < 1e9 for term in objective.optimise):
        raise Refused("A metric's weight must be a number above 0.")
    for limit in objective.satisfice:
        if not math.isfinite(limit.threshold) or (limit.is_rate and not 0 <= limit.threshold <= 1):
            raise Refused(
                f"The threshold of a rate lies from 0 to 1, such as 0.9, not {limit.threshold:g}."
            )
    dev = devs_of(project.id).last()
    objective = ObjectiveSpec(
        [_validated(part, dev) for part in objective.optimise],
        [_validated(part, dev) for part in objective.satisfice],
    )
    with writing(project.id):
        if objective == current_objective(project.id):
            return
        Objective.objects.create(project=project, user=owner, reason=reason, **asdict(objective))
        log_event(project.id, owner, f"chose to optimise {describe_objective(objective)}: {reason}")
        log_runs_changed(project.id)


def _validated(part: Part, dev: Split | None) -> Part:
    """Check a metric against the newest run, and spell its class as that run does."""
    of, argument = storable(part.of or "").strip(), ARGUMENTS.get(part.metric)
    kind = METRIC_NAMES[part.metric].split(" of ")[0].replace("“{}”", "a column").format("A figure")
    if argument and not of:
        raise Refused(f"{kind.capitalize()} needs its {argument}.")
    if dev and part.metric in METRICS and part.metric not in dev.task_kind.metrics:
        tasks = [name for name, task in TASK_KINDS.items() if part.metric in task.metrics]
        problem = (
            f"There is no {kind} without classes"
            if part.metric in CLASS_METRICS
            else f"{kind} is for {listed(tasks)}"
        )
        raise Refused(f"{problem}, and this project's task is {dev.task}.")
    if dev and argument == "column" and of not in (columns := numeric_inputs(dev)):
        raise Refused(f"“{of}” is not a column of numbers. {_describe_choices(columns)}")
    if dev and argument == "class":
        # Only eyeball's classes count, or trying names would reveal the sealed part's classes.
        scorer = split_scorer(dev)
        if (of := scorer.class_name(of)) not in (names := scorer.classes):
            raise Refused(f"No eyeball example has the class “{of}”. {_describe_choices(names)}")
    return replace(part, of=of if argument else None)


def _describe_choices(names: list[str]) -> str:
    more = f", and {len(names) - 20:,} more" if len(names) > 20 else ""
    return f"The newest run has: {', '.join(names[:20]) or 'none'}{more}."
