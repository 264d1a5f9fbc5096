"""The two kinds of worker. Both watch the job table, and Celery's also listens to a broker."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from celery.signals import setup_logging
from django.db import connection

from annotations.actions.operations.cleanup import clean_up
from annotations.actions.operations.jobs import forget_old_jobs, recover_jobs
from annotations.models import Job
from annotations.queries.operations.jobs import lane_lock, queued_jobs
from annotations.store.process_locks import shared_locks
from annotations.tasks.jobs import LANE_IN_USE, TASKS
from annotations.tasks.repeating import repeating
from strategyapp.celery import app

POLL_SECONDS = 0.05
# A broker's message starts a job at once, so this only catches those whose message was lost.
POLL_SECONDS_WITH_BROKER = 2
RECOVERY_SECONDS = 1
FORGETTING_SECONDS = 60
CLEANING_SECONDS = 3600


def run_queued_jobs(lane: str) -> bool:
    """Run the jobs that wait in the lane now, oldest first. False if there are none."""
    waiting = queued_jobs(lane)
    for job_id, kind in waiting:
        TASKS[kind].apply((job_id,), throw=True)
    return bool(waiting)


def run_built_in_worker() -> None:
    with _working(list(Job.LANES), POLL_SECONDS):
        while True:
            time.sleep(3600)


def run_celery_worker(lane: str) -> None:
    # One job at a time and no fork, so a worker is one process; start more to do more.
    flags = ["--pool=solo", f"--queues={lane}", f"--hostname={lane}@%h", "--loglevel=WARNING"]
    with _working([lane], POLL_SECONDS_WITH_BROKER):
        # Or Celery would put its own format in place of ours.
        setup_logging.connect(lambda **_: None, weak=False)
        app.worker_main(["--quiet", "worker", *flags, "--without-gossip", "--without-mingle"])
    # Celery finishes its own job before it stops. Do the same for one taken from the table.
    LANE_IN_USE[lane].acquire()


@contextmanager
def _working(lanes: list[str], poll_seconds: float) -> Iterator[None]:
    with ExitStack() as threads:
        for lane in lanes:
            take_jobs = partial(_take_jobs, lane, poll_seconds)
            threads.enter_context(repeating(take_jobs, poll_seconds, first_after=0))
        threads.enter_context(repeating(recover_jobs, RECOVERY_SECONDS, first_after=0))
        threads.enter_context(repeating(forget_old_jobs, FORGETTING_SECONDS, first_after=0))
        if "bulk" in lanes:
            threads.enter_context(repeating(clean_up, CLEANING_SECONDS, first_after=60))
        yield


def _take_jobs(lane: str, poll_seconds: float) -> None:
    """The lane counts as healthy only while this loop runs, since the loop holds its lock."""
    connection.ensure_connection()
    with shared_locks().holding(lane_lock(lane)):
        # The lock is lost with the connection. Return then, to be called again and take a new one.
        locked_on = connection.connection
        while connection.connection is locked_on:
            if not run_queued_jobs(lane):
                time.sleep(poll_seconds)
