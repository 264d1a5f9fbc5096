"""The built-in worker and the Celery worker. Both poll the job table."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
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
from strategyapp.celery import app

logger = logging.getLogger(__name__)
POLL_SECONDS = 0.05
# A broker's message starts a job at once, so this only catches those whose message was lost.
POLL_SECONDS_WITH_BROKER = 2
RECOVERY_SECONDS = 1
DELETE_JOBS_SECONDS = 60
CLEANUP_SECONDS = 3600


def run_queued_jobs(lane: str) -> bool:
    """Run the lane's queued jobs, oldest first, and return whether there were any."""
    queued = queued_jobs(lane)
    for job_id, kind in queued:
        TASKS[kind].apply((job_id,), throw=True)
    return bool(queued)


def run_built_in_worker() -> None:
    with _background_threads(list(Job.LANES), POLL_SECONDS):
        while True:
            time.sleep(3600)


def run_celery_worker(lane: str) -> None:
    # The solo pool runs one job at a time without forking. For more throughput, start more workers.
    flags = ["--pool=solo", f"--queues={lane}", f"--hostname={lane}@%h", "--loglevel=WARNING"]
    with _background_threads([lane], POLL_SECONDS_WITH_BROKER):
        # Otherwise Celery would replace our log format with its own.
        setup_logging.connect(lambda **_: None, weak=False)
        app.worker_main(["--quiet", "worker", *flags, "--without-gossip", "--without-mingle"])
    # Celery finishes its own job before it stops. Do the same for one taken from the table.
    LANE_IN_USE[lane].acquire()


@contextmanager
def _background_threads(lanes: list[str], poll_seconds: float) -> Iterator[None]:
    with ExitStack() as threads:
        for lane in lanes:
            take_jobs = partial(_take_jobs, lane, poll_seconds)
            threads.enter_context(_repeat(take_jobs, poll_seconds))
        threads.enter_context(_repeat(recover_jobs, RECOVERY_SECONDS))
        threads.enter_context(_repeat(forget_old_jobs, DELETE_JOBS_SECONDS))
        if "bulk" in lanes:
            threads.enter_context(_repeat(clean_up, CLEANUP_SECONDS, first_after=60))
        yield


def _take_jobs(lane: str, poll_seconds: float) -> None:
    """The lane counts as healthy only while this loop runs, since the loop holds its lock."""
    connection.ensure_connection()
    with shared_locks().holding(lane_lock(lane)):
        # The lock is lost with the connection. Returning makes `_repeat` take a new one.
        locked_connection = connection.connection
        while connection.connection is locked_connection:
            if not run_queued_jobs(lane):
                time.sleep(poll_seconds)


@contextmanager
def _repeat(step: Callable[[], None], seconds: float, first_after: float = 0) -> Iterator[None]:
    """Call `step` in a thread, with a pause between calls, for as long as the block lasts."""
    stopped = threading.Event()

    def loop() -> None:
        pause = first_after
        while not stopped.wait(pause):
            pause = seconds
            try:
                step()
            # Only the main thread gets signals, so nothing raised here is a request to stop.
            except BaseException:
                logger.exception("A background step failed, and will be tried again")
                connection.close()
                stopped.wait(1)
        connection.close()

    threading.Thread(target=loop, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
