"""Queue, claim, finish and recover jobs. A worker holds a lock on the job that it runs."""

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
PREVIEW_RETENTION = timedelta(hours=6)
ROUTINE_RETENTION = timedelta(hours=1)


def queue_for_project(
    project_id: int, kind: Job.Kind, arguments: dict[str, Any] | None = None, **links: Run | Sheet
) -> Job:
    job = Job.objects.create(kind=kind, project_id=project_id, arguments=arguments or {}, **links)
    dispatch.send(job)
    return job


def retry_job(job: Job) -> bool:
    """Return whether the job could be queued again. A failed import has lost its upload."""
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
    """Queue a job unless one of its kind is already queued. Call this inside `writing`."""
    queued = Job.objects.filter(sheet=sheet, kind=kind, state=Job.State.QUEUED).first()
    return queued or queue_for_project(sheet.project_id, kind, sheet=sheet)


@contextmanager
def claimed(job_id: int) -> Iterator[Job | None]:
    """Hold the job while the block lasts. Yield None if it is taken, finished or deleted."""
    queued = Job.objects.filter(id=job_id, state=Job.State.QUEUED)
    project_id = queued.values_list("project_id", flat=True).first()
    if project_id is None:
        yield None
        return
    # The lock comes first, so that nobody ever sees the job running without it.
    with shared_locks().holding(_job_lock(job_id)):
        # The project's lock ensures that any edit which saw this job queued has committed.
        with writing(project_id):
            taken = queued.update(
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
    """Return False if another attempt has taken the job over."""
    with writing():
        done = _still_held(job).update(state=Job.State.DONE, progress=1, touched_at=timezone.now())
    return bool(done)


def fail_job(job: Job, message: str) -> None:
    """A failed import keeps only its message. Its upload and its empty run are deleted."""
    if job.kind == Job.Kind.IMPORT and _still_held(job).exists():
        # This comes first, because on a full disk the database needs the space.
        files.delete_folder(job.arguments["folder"])
    with writing(job.project_id):
        now = timezone.now()
        failed = _still_held(job).update(state=Job.State.FAILED, error=message, touched_at=now)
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
            queued = Job.objects.filter(sheet=job.sheet_id, kind=job.kind, state=Job.State.QUEUED)
            if job.sheet_id is not None and queued.exists():
                finish_job(job)
            elif _still_held(job).update(state=Job.State.QUEUED):
                dispatch.send(job)


def forget_old_jobs() -> None:
    routine = Job.objects.filter(kind__in=Job.ROUTINE_KINDS).exclude(state__in=Job.UNFINISHED)
    with writing():
        routine.filter(touched_at__lt=timezone.now() - ROUTINE_RETENTION).delete()
    previews = Job.objects.filter(kind=Job.Kind.PREVIEW)
    expired = previews.filter(touched_at__lt=timezone.now() - PREVIEW_RETENTION)
    for job in expired.exclude(state__in=Job.UNFINISHED):
        with writing():
            job.delete()
        if not previews.filter(arguments__folder=job.arguments["folder"]).exists():
            files.delete_folder(job.arguments["folder"])


def _job_lock(job_id: int) -> str:
    return f"job-{job_id}"


def _still_held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(id=job.id, state=Job.State.RUNNING, attempts=job.attempts)
