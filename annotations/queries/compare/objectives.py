"""A project's current objective, and the log of its changes."""

import msgspec

from annotations.models import Objective
from annotations.results.objectives import ObjectiveChange, ObjectiveSpec, ObjectiveWithLog
from annotations.stats.metrics import Term
from annotations.wording.compare.objectives import describe_objective


def current_objective(project_id: int) -> ObjectiveSpec:
    """The newest objective, or the error rate if nobody has chosen one."""
    newest = Objective.objects.filter(project=project_id).first()
    return _spec(newest) if newest else ObjectiveSpec([Term("error_rate")], [])


def objective_with_log(project_id: int) -> ObjectiveWithLog:
    current = current_objective(project_id)
    log = []
    for row in Objective.objects.filter(project=project_id).select_related("user"):
        text = describe_objective(_spec(row))
        log.append(ObjectiveChange(text, row.reason, row.user.username, row.created_at))
    return ObjectiveWithLog(current.optimise, current.satisfice, log)


def _spec(row: Objective) -> ObjectiveSpec:
    return msgspec.convert(row, ObjectiveSpec, from_attributes=True)
