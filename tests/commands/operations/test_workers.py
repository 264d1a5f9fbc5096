"""Workers go on taking jobs, and a job is run again only if its worker is really gone."""

import os
import signal
import sys
from contextlib import ExitStack

import psutil
import pytest
from redis import Redis

from tests.support import files, services
from tests.support.panics import workbook_with_an_impossible_date
from tests.support.rest import wait_for
from tests.support.stalling import stalled

SET_BACK_THE_CLOCK = """
from annotations.models import Job
Job.objects.update(touched_at="2000-01-01T00:00Z")
"""
PRINT_ATTEMPTS = """
from annotations.models import Job
print(*Job.objects.filter(kind="import").order_by("id").values_list("attempts", flat=True))
"""


@pytest.fixture
def redis(eyeball):
    with services.redis() as server:
        eyeball.environment["EYEBALL_BROKER_URL"] = server.url
        yield server


def start_an_import(eyeball, rest, project, errors=10):
    """Returns the job and its uploaded file. No worker may be free to take it yet."""
    before = set(eyeball.data.glob("files/uploads/*/file"))
    job = rest.upload(project, files.predictions(30, errors)).json()["job"]
    (upload,) = set(eyeball.data.glob("files/uploads/*/file")) - before
    return job, upload


def state_of(rest, job):
    return rest.get(f"jobs/{job}/")["state"]


def readiness(eyeball, rest):
    return rest.http.get(f"{eyeball.address}/readyz").json()


def test_a_workbook_that_makes_its_reader_panic_stops_nobody(eyeball):
    rest = eyeball.serve().rest()
    project, workbook = rest.project(), workbook_with_an_impossible_date()
    preview = rest.http.post(f"projects/{project}/previews/", files={"file": ("a.xlsx", workbook)})
    later = rest.upload(project, files.predictions()).json()["job"]
    wait_for(lambda: state_of(rest, later) == "done")
    assert "date" in rest.finished(preview.json()["job"])["result"]["question"]
    assert "date" in rest.refusal(workbook, project)

    (eyeball.cwd / "a.xlsx").write_bytes(workbook)
    assert eyeball.run("import", "a.xlsx").stderr.splitlines()[-1].startswith("Error: ")


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_stalled_worker_keeps_its_job_and_a_killed_one_loses_it(
    eyeball, redis, request, database
):
    if database == "postgresql":
        new_database = request.getfixturevalue("new_postgres_database")
        eyeball.environment["EYEBALL_DATABASE_URL"] = new_database()
    rest = eyeball.serve().rest()
    project = rest.project()
    kept, first_upload = start_an_import(eyeball, rest, project, errors=10)
    lost, second_upload = start_an_import(eyeball, rest, project, errors=11)
    with ExitStack() as stack, stalled(first_upload):
        with stalled(second_upload):
            frozen = eyeball.start("worker", "--lane", "bulk")
            stack.callback(eyeball.kill, frozen)
            wait_for(lambda: state_of(rest, kept) == "running", 60)
            killed = eyeball.start("worker", "--lane", "bulk")
            wait_for(lambda: state_of(rest, lost) == "running", 60)
            # No thread of it runs now, as when one holds the GIL or the laptop sleeps.
            frozen.send_signal(signal.SIGSTOP)
            eyeball.output("shell", "-c", SET_BACK_THE_CLOCK)
            eyeball.kill(killed)
        eyeball.start("worker", "--lane", "bulk")
        assert rest.finished(lost)["state"] == "done"
        assert eyeball.output("shell", "-v0", "-c", PRINT_ATTEMPTS).split() == ["1", "2"]
        assert state_of(rest, kept) == "running"
    assert rest.finished(kept)["state"] == "done"


def test_a_worker_recovers_each_time_redis_stops_during_an_import(eyeball, redis):
    rest = eyeball.serve().rest()
    project, broker = rest.project(), Redis.from_url(redis.url)
    eyeball.start("worker", "--lane", "bulk")
    wait_for(lambda: readiness(eyeball, rest)["bulk worker"], 60)
    for errors in (100, 101):
        job = rest.upload(project, files.predictions(30_000, errors)).json()["job"]
        wait_for(lambda job=job: state_of(rest, job) != "queued")
        redis.__exit__()
        try:
            assert rest.finished(job)["state"] == "done"
        finally:
            redis.__enter__()
        job = rest.upload(project, files.predictions(30, errors - 90)).json()["job"]
        wait_for(lambda job=job: state_of(rest, job) == "done")
        # Celery itself is taking messages again.
        wait_for(lambda: broker.llen("bulk") == 0)


def test_jobs_are_taken_while_redis_is_down(eyeball):
    eyeball.environment["EYEBALL_BROKER_URL"] = f"redis://127.0.0.1:{services.free_port()}/0"
    rest = eyeball.serve().rest()
    eyeball.start("worker", "--lane", "bulk")
    job = rest.upload(rest.project(), files.predictions()).json()["job"]
    wait_for(lambda: state_of(rest, job) == "done")
    ready = readiness(eyeball, rest)
    assert (ready["broker"], ready["bulk worker"], ready["reports worker"]) == (False, True, False)


def test_a_worker_is_ready_again_after_postgresql_restarts_and_not_once_killed(eyeball, redis):
    with services.postgres() as postgres:
        eyeball.environment["EYEBALL_DATABASE_URL"] = postgres.new_database()
        rest = eyeball.serve().rest()
        worker = eyeball.start("worker", "--lane", "bulk")
        wait_for(lambda: readiness(eyeball, rest)["bulk worker"], 60)
        postgres.restart()
        assert rest.run()["sheet"]
        wait_for(lambda: readiness(eyeball, rest)["bulk worker"])
        eyeball.kill(worker)
        assert "bulk worker: not ready" in eyeball.run("status").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
def test_the_worker_has_no_pipe_to_wait_on(eyeball):
    """On Windows, a thread that reads a pipe on standard input blocks the loading of NumPy."""
    _, worker = eyeball.family(eyeball.serve().server)
    assert os.path.realpath(f"/proc/{worker.pid}/fd/0") == os.devnull


def test_a_worker_ends_with_its_own_server_and_no_other(eyeball):
    first = eyeball.serve().server
    rest = eyeball.serve().rest()
    (_, orphan), (_, other) = eyeball.family(first), eyeball.family(eyeball.server)
    first.kill()
    wait_for(lambda: not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE)
    assert rest.run()["sheet"]
    assert eyeball.family(eyeball.server)[1] == other
