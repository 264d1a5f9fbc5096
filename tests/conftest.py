"""The same cast everywhere: an owner, an annotator, a viewer and an outsider."""

import shutil
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from django.conf import settings
from django.core.cache import cache
from django.core.wsgi import get_wsgi_application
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


def run_jobs():
    while any(run_queued_jobs(lane) for lane in Job.LANES):
        pass


@pytest.fixture(scope="session")
def transport():
    return httpx.WSGITransport(get_wsgi_application())


@pytest.fixture
def person(transactional_db, transport):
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


@pytest.fixture
def eyeball(tmp_path):
    with Installation(tmp_path) as installation:
        yield installation


@pytest.fixture
def behind_nginx(eyeball):
    """The port for Eyeball to listen on."""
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
