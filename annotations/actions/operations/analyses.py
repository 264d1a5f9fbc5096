"""Ask a worker for an analysis. The worker's side is in `run_analysis`."""

from dataclasses import asdict
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from annotations.actions.locks import writing
from annotations.actions.operations.jobs import queue_for_project
from annotations.models import Job
from annotations.queries.analyses import AnalysisKey

RETRY_AFTER = timedelta(seconds=30)


def request_analysis(key: AnalysisKey) -> Job:
    """Return the job that computes it. One that has just failed is not retried, to avoid a loop."""
    arguments = asdict(key) | {"splits": list(key.splits)}
    failed = Q(state=Job.State.FAILED, touched_at__gt=timezone.now() - RETRY_AFTER)
    jobs = Job.objects.filter(project=key.project, kind=Job.Kind.ANALYSIS)
    with writing(key.project):
        for job in jobs.filter(Q(state__in=Job.UNFINISHED) | failed):
            if job.arguments == arguments:
                return job
        return queue_for_project(key.project, Job.Kind.ANALYSIS, arguments)
