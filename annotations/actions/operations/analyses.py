"""Ask a worker for an analysis, and keep its result. The computing is in `analysing`."""

from dataclasses import asdict, is_dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from annotations.actions.locks import writing
from annotations.actions.operations.jobs import queue_for_project
from annotations.models import Analysis, Job
from annotations.queries.analyses import AnalysisKey

RETRY_AFTER = timedelta(seconds=30)


def request_analysis(key: AnalysisKey) -> Job:
    """The job that will bring it; or one that has just failed to, so that nobody asks in a loop."""
    arguments = asdict(key) | {"splits": list(key.splits)}
    failed = Q(state=Job.State.FAILED, touched_at__gt=timezone.now() - RETRY_AFTER)
    jobs = Job.objects.filter(project=key.project, kind=Job.Kind.ANALYSIS)
    with writing(key.project):
        for job in jobs.filter(Q(state__in=Job.UNFINISHED) | failed):
            if job.arguments == arguments:
                return job
        return queue_for_project(key.project, Job.Kind.ANALYSIS, arguments)


def save_analysis(key: AnalysisKey, basis: str, result: Any, refusal: str) -> None:
    figures = asdict(result) if is_dataclass(result) else result  # type: ignore[arg-type]
    with writing(key.project):
        Analysis.objects.update_or_create(
            project_id=key.project,
            kind=key.kind,
            subject=key.subject,
            defaults={"basis": basis, "figures": figures, "refusal": refusal},
        )
