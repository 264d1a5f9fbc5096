"""A project's current objective, and the log of its changes."""

from annotations.models import Objective
from annotations.results.objectives import (
    ObjectiveChange,
    ObjectiveSpec,
    ObjectiveWithLog,
    objective_from_json,
)
from annotations.stats.metrics import Term
from annotations.wording.compare.objectives import describe_objective


def current_objective(project_id: int) -> ObjectiveSpec:
    """The newest objective, or the error rate if nobody has chosen one."""
    newest = Objective.objects.filter(project=project_id).first()
    if newest is None:
        return ObjectiveSpec([Term("error_rate")], [])
    return objective_from_json(newest.optimise, newest.satisfice)


def objective_with_log(project_id: int) -> ObjectiveWithLog:
    current = current_objective(project_id)
    log = [
        ObjectiveChange(
            describe_objective(objective_from_json(row.optimise, row.satisfice)),
            row.reason,
            row.user.username,
            row.created_at,
        )
        for row in Objective.objects.filter(project=project_id).select_related("user")
    ]
    return ObjectiveWithLog(current.optimise, current.satisfice, log)
