"""PostgreSQL, and Celery workers on Redis."""

import io
import json
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import httpx
import pytest
from PIL import Image

from strategyapp.environment import SETTINGS
from tests.support import files, services
from tests.support.compose import COMPOSE_FILE, SERVICES, start_service, start_web
from tests.support.rest import Sheet, wait_for
from tests.support.server import SCRIPT, Installation, submit
from tests.support.worked_example import check_worked_example

pytestmark = pytest.mark.slow


@pytest.fixture
def team_server(tmp_path, new_postgres_database):
    port = services.free_port()
    urls = {
        "EYEBALL_DATABASE_URL": new_postgres_database(),
        "EYEBALL_BROKER_URL": f"redis://127.0.0.1:{port}/0",
    }
    with Installation(tmp_path, **urls) as installation:
        installation.redis_port = port
        yield installation


def described_by_compose(folder):
    program = services.need(shutil.which("docker-compose"), "Docker Compose")
    command = [program, "--file", shutil.copy(COMPOSE_FILE, folder), "config", "--format", "json"]
    shell = {name: value for name, value in os.environ.items() if not name.startswith("EYEBALL_")}
    return json.loads(subprocess.run(command, env=shell, check=True, capture_output=True).stdout)


def test_compose_passes_on_every_setting_that_it_does_not_fix(tmp_path):
    given = dict.fromkeys([*SETTINGS, "EYEBALL_MISTYPED", "AWS_ACCESS_KEY_ID"], "given")
    (tmp_path / ".env").write_text("".join(f"{name}=given\n" for name in given))
    described = described_by_compose(tmp_path)["services"]
    for service in ("upgrade", "web", "reports", "bulk"):
        fixed = {name for name in given if described[service]["environment"].get(name) != "given"}
        assert fixed == {"EYEBALL_DATA_DIR", "EYEBALL_DATABASE_URL", "EYEBALL_BROKER_URL"}


def test_the_manuals_commands_for_a_server_without_docker(team_server):
    (block,) = re.findall(r"```sh\n(eyeball upgrade\n.*?)```", services.MANUAL.read_text(), re.S)
    upgrade, web, worker = block.splitlines()
    assert web.replace("127.0.0.1", "0.0.0.0") == SERVICES["web"]["command"]
    # The port that the manual's nginx forwards to, which a test may not take.
    port = services.free_port()
    web = web.replace("127.0.0.1:8765", f"127.0.0.1:{port}")

    def start(line):
        program, *arguments = line.split()
        return team_server.start(*arguments, program=Path(SCRIPT).with_name(program))

    assert start(upgrade).wait(90) == 0
    with services.redis(team_server.redis_port):
        start(web)
        start(worker)
        wait_for(lambda: services.is_listening(port), 60)
        team_server.address = f"http://127.0.0.1:{port}"
        assert team_server.rest().sheet().report()["sample"] == 10


def test_compose_accepts_the_file_and_publishes_the_web_port_alone(tmp_path):
    described = described_by_compose(tmp_path)
    published = [
        (name, port["host_ip"])
        for name, service in described["services"].items()
        for port in service.get("ports", [])
    ]
    assert published == [("web", "127.0.0.1")]


def test_the_worked_example_under_the_commands_of_the_compose_file(eyeball):
    passwords = set()
    for _ in range(2):
        assert start_service(eyeball, "secrets").wait(60) == 0
        passwords.add((eyeball.cwd / "postgres").read_text())
    (password,) = passwords
    with services.postgres(password) as postgres, services.redis() as redis:
        web = described_by_compose(eyeball.folder)["services"]["web"]
        eyeball.environment |= web["environment"] | {
            "EYEBALL_DATABASE_URL": postgres.new_database(),
            "EYEBALL_BROKER_URL": redis.url,
            "EYEBALL_DATA_DIR": str(eyeball.data),
            "EYEBALL_PUBLIC_URL": "",
            "PGPASSFILE": str(eyeball.cwd / "pgpass"),
        }
        assert start_service(eyeball, "upgrade").wait(60) == 0
        rest = start_web(eyeball).rest()
        ready = partial(rest.http.get, f"{eyeball.address}/readyz")
        job = rest.upload(rest.project(), files.predictions()).json()["job"]
        waiting = rest.get(f"jobs/{job}/")
        assert (waiting["state"], waiting["no_worker"]) == ("queued", True)
        assert (ready().status_code, ready().json()["bulk worker"]) == (503, False)
        health = SERVICES["bulk"]["healthcheck"]["test"][2:]
        assert eyeball.run(*health).returncode == 1

        workers = [start_service(eyeball, "reports"), start_service(eyeball, "bulk")]
        assert rest.finished(job)["state"] == "done"
        check_worked_example(rest)
        assert (ready().status_code, eyeball.run(*health).returncode) == (200, 0)
        link = eyeball.sign_in_link().split("/sign-in/")[1]
        assert submit(rest.http, f"{eyeball.address}/sign-in/{link}").status_code == 302
        for process in [*workers, eyeball.server]:
            eyeball.stop(process)
    logs = "".join(process.log.read_text() for process in eyeball.processes)
    for secret in (password, link.strip("/"), rest.http.headers["Authorization"][6:], "Traceback"):
        assert secret not in logs
    lines = [json.loads(line) for line in logs.splitlines() if line.startswith("{")]
    assert ("readyz", 503) in [(line.get("route"), line.get("status")) for line in lines]


def test_machines_share_nothing_but_the_database_the_broker_and_the_bucket(
    tmp_path, new_postgres_database
):
    with services.object_store() as store, services.redis() as redis, ExitStack() as stack:
        urls = {
            "EYEBALL_DATABASE_URL": new_postgres_database(),
            "EYEBALL_BROKER_URL": redis.url,
            "EYEBALL_STORAGE_URL": store.url,
        }
        machines = [stack.enter_context(Installation(tmp_path / name, **urls)) for name in "abcd"]
        for machine in machines[2:]:
            machine.start("worker")
        one, other = (start_web(machine).rest() for machine in machines[:2])
        check_worked_example(one)

        pictures = {f"{n}.png": files.image(colour=(n, 0, 0)) for n in range(60)}
        content = files.predictions(60, 30, image=lambda n: f"{n}.png")
        sheet = one.sheet(content, media=files.zipped(pictures), eyeball="0.5")
        there, first = sheet.as_seen_by(other), sheet.ids()[0]
        there.tag([first], blurry := there.category("Blurry"))
        there.review(there.ids())
        assert sheet.figures(blurry)["count"] == 1
        assert sheet.export() == there.export()
        picture = other.http.get(f"{sheet.path}media/", params={"example": first})
        assert Image.open(io.BytesIO(picture.content)).getpixel((0, 0))[0] == int(first[3:])
        later = other.run(files.predictions(60, 20), sheet.project, name="v2")["id"]
        assert one.compare(sheet.run, later) == other.compare(sheet.run, later)
        assert other.computed(f"runs/{sheet.run}/slices/")["searched"]
        assert one.preview(sheet.project, content)["state"] == "done"
        assert other.get(f"audits/{one.audit(sheet.run, 'blackbox', size=2)}/items/")["count"] == 2

        # A session that began on one machine goes on at the other.
        link = machines[2].sign_in_link().split("/sign-in/")[1]
        with httpx.Client(trust_env=False) as browser:
            submit(browser, f"{machines[0].address}/sign-in/{link}")
            assert browser.get(f"{machines[1].address}/account/").status_code == 200

        machines[3].output("backup", "all.zip")
        with Installation(tmp_path / "laptop") as laptop:
            laptop.output("restore", machines[3].cwd / "all.zip")
            assert Sheet(laptop.serve().rest(), sheet.id).export() == sheet.export()

        held = len(store.keys())
        one.http.delete(f"projects/{sheet.project}/")
        other.http.delete(f"deleted/{sheet.project}/").raise_for_status()
        assert len(store.keys()) < held
        assert not any((machine.data / "files").exists() for machine in machines)


def test_tagging_goes_on_without_redis_and_the_report_catches_up(team_server):
    (team_server.cwd / "v1.csv").write_bytes(files.predictions())
    sheet = Sheet(team_server.serve("v1.csv").rest(), 1)
    sheet.review(sheet.ids())
    assert sheet.rest.http.get(f"{team_server.address}/readyz").json()["broker"] is False
    with services.redis(team_server.redis_port):
        team_server.start("worker")
        assert sheet.report()["reviewed"] == 10


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_poller_misses_none_of_many_edits_at_once(eyeball, request, database):
    if database == "postgresql":
        eyeball.environment["EYEBALL_DATABASE_URL"] = request.getfixturevalue(
            "new_postgres_database"
        )()
    sheet = eyeball.serve().rest().sheet()
    seen, revision = [], 0
    with ThreadPoolExecutor(6) as people:
        saves = [
            people.submit(sheet.edit, {"example": f"ex-0000{n % 3}", "comment": f"{n}"})
            for n in range(150)
        ]
        for last in iter(lambda: all(save.done() for save in saves), None):
            feed = sheet.rest.get(f"{sheet.path}changes/", since=revision)
            seen += [int(change["comment"]) for change in feed["changes"]]
            revision = feed["revision"]
            if last:
                break
    assert len({save.result() for save in saves}) == 150
    assert sorted(seen) == list(range(150))
