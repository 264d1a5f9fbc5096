"""Hand a job to a worker.

Without a broker there is nothing to send: the built-in worker watches the job table.
"""

import logging
from functools import partial

from django.conf import settings
from django.db import transaction

from annotations.models import Job

logger = logging.getLogger(__name__)


def task_name(kind: str) -> str:
    return f"eyeball.{kind}"


def send(job: Job) -> None:
    if settings.BROKER_URL:
        transaction.on_commit(partial(_publish, job))


def _publish(job: Job) -> None:
    from kombu.exceptions import OperationalError

    from strategyapp.celery import app

    try:
        app.send_task(task_name(job.kind), [job.id], queue=job.lane, retry=False)
    except OperationalError as error:
        # The job is safe in the database, where workers also look.
        logger.warning("Job %s could not be sent to the broker: %s", job.id, error)
