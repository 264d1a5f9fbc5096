"""The Celery tasks. Each takes a job's id, and does nothing if another worker has the job."""

import logging
import threading
from collections.abc import Callable

from celery import Task
from django.db import InterfaceError, OperationalError, close_old_connections, connection

from annotations.actions.findings.reports import update_reports
from annotations.actions.imports.import_file import import_upload, preview_upload
from annotations.actions.imports.run_media import import_media_upload
from annotations.actions.labels.audit_copy import copy_audit_sample
from annotations.actions.labels.rescoring import rescore
from annotations.actions.operations import jobs
from annotations.actions.operations.run_analysis import compute_and_save
from annotations.actions.sheets.carrying import carry_marks_into, queue_carry_to_newest_run
from annotations.actions.sheets.thumbnails import prepare_thumbnails
from annotations.dispatch import task_name
from annotations.errors import OUT_OF_SPACE, EyeballError, is_out_of_space
from annotations.formats.values.storable import storable
from annotations.models import Audit, Job, Sheet
from annotations.queries.analyses import AnalysisKey
from strategyapp.celery import app

logger = logging.getLogger(__name__)
# A worker runs one job per lane at a time, whether it came from the broker or from the table.
LANE_IN_USE = {lane: threading.Lock() for lane in Job.LANES}


def _import(job: Job) -> None:
    (import_media_upload if "media_of" in job.arguments else import_upload)(job)


def _report(sheet: Sheet) -> None:
    update_reports(sheet.split)
    queue_carry_to_newest_run(sheet)


def _for_sheet(work: Callable[[Sheet], None]) -> Callable[[Job], None]:
    return lambda job: work(job.sheet) if job.sheet else None


WORK: dict[Job.Kind, Callable[[Job], None]] = {
    Job.Kind.IMPORT: _import,
    Job.Kind.PREVIEW: preview_upload,
    Job.Kind.REPORT: _for_sheet(_report),
    Job.Kind.CARRY: _for_sheet(carry_marks_into),
    Job.Kind.THUMBNAILS: _for_sheet(prepare_thumbnails),
    Job.Kind.RESCORE: lambda job: rescore(job.project_id),
    Job.Kind.AUDIT: lambda job: copy_audit_sample(Audit.objects.get(id=job.arguments["audit"])),
    Job.Kind.ANALYSIS: lambda job: compute_and_save(AnalysisKey(**job.arguments)),
}


def attempt(job_id: int, work: Callable[[Job], None]) -> None:
    close_old_connections()
    with jobs.claimed(job_id) as job:
        if job:
            _run_and_record_outcome(job, work)


def _run_and_record_outcome(job: Job, work: Callable[[Job], None]) -> None:
    try:
        work(job)
    except (KeyboardInterrupt, SystemExit):
        raise
    except EyeballError as refusal:
        jobs.fail_job(job, storable(str(refusal)))
    # A panic in a library that is written in Rust is not an `Exception`.
    except BaseException as error:
        if is_out_of_space(error):
            jobs.fail_job(job, OUT_OF_SPACE)
        elif isinstance(error, OperationalError | InterfaceError):
            # The job's lock is lost too, so it is queued again once the database is back.
            logger.warning("Job %s lost the database: %s", job.id, error)
            connection.close()
        elif Job.objects.filter(id=job.id).exists():
            logger.exception("Job %s failed", job.id)
            cause = getattr(error, "strerror", None) or type(error).__name__
            jobs.fail_job(job, f"The job failed ({cause}). The worker's log has the details.")
    else:
        jobs.finish_job(job)


def _celery_task(kind: Job.Kind) -> "Task[[int], None]":
    def run(job_id: int) -> None:
        with LANE_IN_USE[Job.lane_of(kind)]:
            attempt(job_id, WORK[kind])

    return app.task(name=task_name(kind))(run)


TASKS = {kind.value: _celery_task(kind) for kind in WORK}
