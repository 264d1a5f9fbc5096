"""Fixtures for all tests: accounts in each role, a project with a sheet, and an installation."""

import gc
import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from django.conf import settings
from django.core.cache import cache
from django.core.wsgi import get_wsgi_application
from django.db import connection, transaction
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis

from annotations.actions.accounts import users
from annotations.models import Job
from annotations.queries.operations.jobs import lane_lock
from annotations.store.process_locks import shared_locks
from annotations.tasks.workers import run_queued_jobs
from tests.support import services
from tests.support.rest import Rest
from tests.support.server import Installation

hypothesis.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis.load_profile("quick")


def pytest_configure():
    # The tests start hundreds of processes, which inherit these. Without cached bytecode each would
    # compile the source again, and idle BLAS threads would spin on cores that other tests need.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")


def pytest_collection_finish():
    # Otherwise every full garbage collection walks all the modules that were imported so far.
    gc.freeze()


def run_jobs():
    while any(run_queued_jobs(lane) for lane in Job.LANES):
        pass


@pytest.fixture(scope="session")
def transport():
    return httpx.WSGITransport(get_wsgi_application())


@pytest.fixture
def transactional_db(django_db_setup, django_db_blocker):
    """Like pytest-django's fixture, so commits are real, but it empties the tables faster.

    Django's flush uses TRUNCATE, which is slow on PostgreSQL, and then has to create the content
    types and permissions again.
    """
    with django_db_blocker.unblock():
        yield
        connection.close()
        tables = set(connection.introspection.django_table_names())
        with transaction.atomic(), connection.cursor() as cursor:
            for table in tables - {"django_content_type", "auth_permission"}:
                cursor.execute(f"DELETE FROM {table}")


@pytest.fixture
def person(transactional_db, transport):
    """Creates an account, and returns a REST client that calls the app in this process."""

    def make(username):
        user = users.create_account(username)
        rest = Rest("http://localhost", users.create_token(user), transport, run_jobs)
        rest.user = user
        return rest

    yield make
    cache.clear()
    shutil.rmtree(settings.DATA_DIR / "files", ignore_errors=True)


@pytest.fixture
def owner(person):
    return person("owner")


@pytest.fixture
def project(owner):
    return owner.project()


@pytest.fixture
def member(person, owner, project):
    def add(username, role):
        rest = person(username)
        owner.post(f"projects/{project}/members/", username=username, role=role)
        return rest

    return add


@pytest.fixture
def annotator(member):
    return member("annotator", "annotator")


@pytest.fixture
def viewer(member):
    return member("viewer", "viewer")


@pytest.fixture
def outsider(person):
    return person("outsider")


@pytest.fixture
def sheet(owner, project):
    """10 errors among 30 examples, all in the sample."""
    return owner.sheet(project=project)


@pytest.fixture
def stored_files(person):
    folders = [settings.DATA_DIR / "files", settings.DATA_DIR / "tmp"]
    return lambda: [path for folder in folders for path in folder.rglob("*") if path.is_file()]


@pytest.fixture(scope="session")
def migrated_database(tmp_path_factory):
    """An empty SQLite database. Copying it takes far less time than running the migrations."""
    installation = Installation(tmp_path_factory.mktemp("migrated"))
    installation.output("migrate", "--skip-checks")
    return installation.data / "eyeball.sqlite3"


@pytest.fixture
def eyeball(tmp_path, request):
    """An installation with no data. Its tables exist already, unless the test is a first_start."""
    with Installation(tmp_path) as installation:
        if not request.node.get_closest_marker("first_start"):
            installation.data.mkdir(mode=0o700)
            shutil.copy(request.getfixturevalue("migrated_database"), installation.data)
        yield installation


@pytest.fixture
def behind_nginx(eyeball):
    """Starts nginx in front of the installation, and returns the port that it forwards to."""
    front, back = services.free_port(), services.free_port()
    eyeball.environment["EYEBALL_PUBLIC_URL"] = f"https://127.0.0.1:{front}/eyeball"
    eyeball.transport = httpx.HTTPTransport(verify=False)
    with services.nginx(front, back):
        yield back


@pytest.fixture(scope="session")
def new_postgres_database():
    with services.postgres() as server:
        yield server.new_database


@pytest.fixture(scope="session")
def real_data():
    """Public data sets with known answers, which are kept outside the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("The real data sets are not beside this checkout")
    return folder


@pytest.fixture
def ready_workers(transactional_db):
    """Health checks pass as if workers were running. The test still runs the jobs itself."""
    with ExitStack() as held:
        for lane in Job.LANES:
            held.enter_context(shared_locks().holding(lane_lock(lane)))
        yield
