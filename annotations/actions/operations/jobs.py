"""The life of a job: queued, claimed by one worker, which holds its lock, and finished."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from annotations import dispatch
from annotations.actions.locks import writing
from annotations.models import Job, Run, Sheet
from annotations.store import files
from annotations.store.process_locks import shared_locks

MAX_ATTEMPTS = 3
PROGRESS_STEP = 0.02
KEEP_PREVIEWS = timedelta(hours=6)
KEEP_ROUTINE_JOBS = timedelta(hours=1)


def queue_import(run: Run, arguments: dict[str, Any]) -> Job:
    job = Job.objects.create(
        kind=Job.Kind.IMPORT, project_id=run.project_id, run=run, arguments=arguments
    )
    dispatch.send(job)
    return job


def queue_for_project(
    project_id: int, kind: Job.Kind, arguments: dict[str, Any] | None = None
) -> Job:
    job = Job.objects.create(kind=kind, project_id=project_id, arguments=arguments or {})
    dispatch.send(job)
    return job


def retry_job(job: Job) -> bool:
    """False unless it failed and can be run again. An import's upload is gone by then."""
    if job.state != Job.State.FAILED or job.kind == Job.Kind.IMPORT:
        return False
    with writing(job.project_id):
        if job.sheet:
            queue_for_sheet(job.sheet, Job.Kind(job.kind))
        else:
            queue_for_project(job.project_id, Job.Kind(job.kind), job.arguments)
        job.delete()
    return True


def queue_for_sheet(sheet: Sheet, kind: Job.Kind) -> Job:
    """At most one waits per sheet and kind. Call it inside `writing`."""
    waiting = {"sheet": sheet, "kind": kind, "state": Job.State.QUEUED}
    for job in Job.objects.filter(**waiting):
        return job
    job = Job.objects.create(project_id=sheet.project_id, **waiting)
    dispatch.send(job)
    return job


@contextmanager
def claimed(job_id: int) -> Iterator[Job | None]:
    """The job, which is ours while the block lasts. None if it is taken, finished or gone."""
    waiting = Job.objects.filter(id=job_id, state=Job.State.QUEUED)
    project_id = waiting.values_list("project_id", flat=True).first()
    if project_id is None:
        yield None
        return
    # The lock comes first, so that nobody ever sees the job running without it.
    with shared_locks().holding(_job_lock(job_id)):
        # Under the project's lock: an edit that saw this job waiting has committed by now.
        with writing(project_id):
            taken = waiting.update(
                state=Job.State.RUNNING, attempts=F("attempts") + 1, touched_at=timezone.now()
            )
            job = Job.objects.get(id=job_id) if taken else None
        yield job


def record_progress(job: Job, done: float) -> None:
    if abs(done - job.progress) >= PROGRESS_STEP:
        job.progress = done
        with writing():
            _still_held(job).update(progress=done)


def finish_job(job: Job) -> bool:
    """False if the job was taken away from this attempt meanwhile."""
    with writing():
        done = _still_held(job).update(state=Job.State.DONE, progress=1, touched_at=timezone.now())
    return bool(done)


def fail_job(job: Job, message: str) -> None:
    """A failed import leaves only its message: no upload, and no run that it would have begun."""
    if job.kind == Job.Kind.IMPORT and _still_held(job).exists():
        # First, since on a full disk the database needs that room.
        files.delete_folder(job.arguments["folder"])
    with writing(job.project_id):
        failed = _still_held(job).update(
            state=Job.State.FAILED, error=message, touched_at=timezone.now()
        )
        if not failed or job.kind != Job.Kind.IMPORT:
            return
        empty = Run.objects.filter(id=job.run_id or 0, splits=None)
        empty.exclude(jobs__state__in=Job.UNFINISHED).delete()


def recover_jobs() -> None:
    """Queue again the jobs whose worker has died."""
    for job in Job.objects.filter(state=Job.State.RUNNING):
        if shared_locks().is_held(_job_lock(job.id)):
            continue
        if job.attempts >= MAX_ATTEMPTS:
            fail_job(job, "The worker stopped each time it tried this. It may be short of memory.")
            continue
        with writing(job.project_id):
            twins = Job.objects.filter(sheet=job.sheet_id, kind=job.kind, state=Job.State.QUEUED)
            if job.sheet_id is not None and twins.exists():
                finish_job(job)
            elif _still_held(job).update(state=Job.State.QUEUED):
                dispatch.send(job)


def forget_old_jobs() -> None:
    routine = Job.objects.filter(
        kind__in=Job.ROUTINE_KINDS, touched_at__lt=timezone.now() - KEEP_ROUTINE_JOBS
    )
    with writing():
        routine.exclude(state__in=Job.UNFINISHED).delete()
    previews = Job.objects.filter(kind=Job.Kind.PREVIEW)
    for job in previews.filter(touched_at__lt=timezone.now() - KEEP_PREVIEWS).exclude(
        state__in=Job.UNFINISHED
    ):
        with writing():
            job.delete()
        if not previews.filter(arguments__folder=job.arguments["folder"]).exists():
            files.delete_folder(job.arguments["folder"])


def _job_lock(job_id: int) -> str:
    return f"job-{job_id}"


def _still_held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(id=job.id, state=Job.State.RUNNING, attempts=job.attempts)
