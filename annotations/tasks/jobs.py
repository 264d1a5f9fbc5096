"""The Celery tasks. Each takes a job's id, and does nothing if another worker has the job."""

import logging
import threading
from collections.abc import Callable
from functools import wraps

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
from annotations.models import Audit, Job
from annotations.queries.analyses import AnalysisKey
from strategyapp.celery import app

logger = logging.getLogger(__name__)
TASKS: dict[str, "Task[[int], None]"] = {}
# A worker does one job of a lane at a time, whether it came from the broker or from the table.
LANE_IN_USE = {lane: threading.Lock() for lane in Job.LANES}


def job_task(kind: Job.Kind) -> Callable[[Callable[[Job], None]], None]:
    def register(work: Callable[[Job], None]) -> None:
        @wraps(work)
        def run(job_id: int) -> None:
            with LANE_IN_USE[Job.lane_of(kind)]:
                attempt(job_id, work)

        TASKS[kind] = app.task(name=task_name(kind))(run)

    return register


def attempt(job_id: int, work: Callable[[Job], None]) -> None:
    close_old_connections()
    with jobs.claimed(job_id) as job:
        if job:
            _work_and_record(job, work)


def _work_and_record(job: Job, work: Callable[[Job], None]) -> None:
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
            # Its lock is released, so it is queued again once the database is back.
            logger.warning("Job %s lost the database: %s", job.id, error)
            connection.close()
        elif Job.objects.filter(id=job.id).exists():
            logger.exception("Job %s failed", job.id)
            cause = getattr(error, "strerror", None) or type(error).__name__
            jobs.fail_job(job, f"The job failed ({cause}). The worker's log has the details.")
    else:
        jobs.finish_job(job)


@job_task(Job.Kind.IMPORT)
def import_predictions(job: Job) -> None:
    if "media_of" in job.arguments:
        import_media_upload(job)
    else:
        import_upload(job)


@job_task(Job.Kind.PREVIEW)
def preview_predictions(job: Job) -> None:
    preview_upload(job)


@job_task(Job.Kind.REPORT)
def compute_report(job: Job) -> None:
    if job.sheet:
        update_reports(job.sheet.split)
        queue_carry_to_newest_run(job.sheet)


@job_task(Job.Kind.CARRY)
def carry_tags(job: Job) -> None:
    if job.sheet:
        carry_marks_into(job.sheet)


@job_task(Job.Kind.THUMBNAILS)
def make_thumbnails(job: Job) -> None:
    if job.sheet:
        prepare_thumbnails(job.sheet)


@job_task(Job.Kind.RESCORE)
def rescore_runs(job: Job) -> None:
    rescore(job.project_id)


@job_task(Job.Kind.AUDIT)
def draw_audit(job: Job) -> None:
    copy_audit_sample(Audit.objects.get(id=job.arguments["audit"]))


@job_task(Job.Kind.ANALYSIS)
def compute_analysis(job: Job) -> None:
    compute_and_save(AnalysisKey(**job.arguments))
