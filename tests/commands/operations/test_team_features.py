"""Each feature that needs a worker, on PostgreSQL with Redis and Celery workers."""

import pytest
from playwright.sync_api import expect

from tests.support import files, services
from tests.support.compose import start_service, start_web
from tests.support.rest import wait_for
from tests.support.server import Installation
from tests.support.stalling import stalled


@pytest.fixture(scope="module")
def team(tmp_path_factory, new_postgres_database):
    with services.redis() as redis:
        urls = {"EYEBALL_DATABASE_URL": new_postgres_database(), "EYEBALL_BROKER_URL": redis.url}
        with Installation(tmp_path_factory.mktemp("team"), **urls) as team:
            team.output("upgrade")
            team.workers = {lane: start_service(team, lane) for lane in ("reports", "bulk")}
            team.owner = start_web(team).rest()
            team.annotator = team.rest("annotator")
            yield team
            assert "Traceback" not in "".join(each.log.read_text() for each in team.processes)


@pytest.fixture
def owner(team):
    return team.owner


@pytest.fixture
def project(owner, request):
    project = owner.project(request.node.name[:60])
    owner.post(f"projects/{project}/members/", username="annotator", role="annotator")
    return project


def two_runs(owner, project):
    """The second fixes 20 of the first one's 30 errors, and makes 2 new ones."""
    rows = files.examples(90, 32)
    for row in rows[:20]:
        row["prediction"] = row["label"]
    first = owner.sheet(files.predictions(90, 30), project, name="v1")
    return first, owner.sheet(files.to_csv(rows), project, name="v2")


def test_sign_off_freezes_a_report_and_reopening_catches_up(team, owner, project):
    first, second = two_runs(owner, project)
    blurry = first.category("Blurry")
    first.as_seen_by(team.annotator).tag(["ex-00020", "ex-00021", "ex-00022"], blurry)
    first.review(first.ids())
    second.review(second.ids(reviewed="false"))
    owner.post(f"{second.path}sign-off/", note="Fix the blur first")
    late = second.as_seen_by(team.annotator).send({"example": "ex-00020", "comment": "Late"})
    assert "signed off" in late.json()["detail"]

    first.tag(["ex-00023"], blurry)
    assert first.figures(blurry)["count"] == 4
    assert second.figures(blurry)["share"]["value"] == 3 / 12
    owner.http.delete(f"{second.path}sign-off/").raise_for_status()
    assert second.figures(blurry)["share"]["value"] == 4 / 12


def test_an_approved_correction_rescores_every_run(team, owner, project):
    first, second = two_runs(owner, project)
    right = first.row("ex-00021")["prediction"]
    first.as_seen_by(team.annotator).judge(["ex-00021"], "mislabeled", corrected_label=right)
    path = f"projects/{project}/corrections/"
    (proposed,) = owner.get(path)["results"]
    owner.post(path, proposals=[proposed["proposal"]], approved=True)
    assert [owner.corrected(each.run)["dev"]["errors"] for each in (first, second)] == [29, 11]

    owner.http.delete(f"corrections/{owner.get(path)['results'][0]['id']}/").raise_for_status()
    assert owner.corrected(first.run)["dev"]["errors"] == 30


def test_an_audit_is_drawn_answered_and_applied(owner, project):
    rows = files.examples(60, 30, split=lambda n: ["eyeball", "blackbox"][n % 2])
    predicted = {row["id"]: row["prediction"] for row in rows}
    run = owner.run(files.to_csv(rows), project)["id"]
    audit = owner.audit(run, "blackbox")
    items = sorted(owner.get(f"audits/{audit}/items/")["results"], key=lambda each: each["example"])
    assert len(items) == 30
    for number, item in enumerate(items):
        wrong = {"verdict": "mislabeled", "corrected_label": predicted[item["example"]]}
        answer = wrong if number < 6 else {"verdict": "ok"}
        owner.post(f"audits/{audit}/items/", position=item["position"], **answer)
    owner.post(f"audits/{audit}/", applied=True)
    assert owner.get(f"audits/{audit}/")["wrong_share"]["value"] == 6 / 30
    assert owner.corrected(run)["blackbox"]["errors"] == 15 - 6


def test_compare_counts_what_was_fixed_and_broken(team, owner, project):
    first, second = two_runs(owner, project)
    compared = team.annotator.compare(first.run, second.run)
    assert (compared["fixed"], compared["broken"]) == (20, 2)


def test_diagnose_finds_the_variance_and_the_shifted_column(owner, project):
    run = owner.run(files.predictions(600, 180, source=lambda n: "phone"), project, name="v1")["id"]
    train = files.predictions(
        600, 6, id=lambda n: f"train-{n}", text=lambda n: f"Seen {n}", source=lambda n: "web"
    )
    owner.run(train, project, name="v1", split="train")
    owner.patch(f"projects/{project}/expectations/", target=0.02)
    found = owner.computed(f"runs/{run}/diagnosis/")
    assert found["problems"] == ["variance"]
    assert "source" in [each["column"] for each in found["shifts"]["results"]]


def test_a_page_gets_its_result_though_the_worker_dies_while_it_waits(team, owner, project):
    earlier = set(team.data.glob("files/splits/*"))
    _, second = two_runs(owner, project)
    second.report()
    split = min(set(team.data.glob("files/splits/*")) - earlier)
    with services.chromium() as browser:
        page = browser.new_page()
        page.goto(f"{team.address}/sign-in/{team.sign_in_link().split('/sign-in/')[1]}")
        page.wait_for_url(lambda url: "/sign-in/" not in url)
        with stalled(split / "sealed/examples.parquet"):
            page.goto(f"{team.address}/runs/{second.run}/compare/")
            job = page.locator("#await-job").get_attribute("data-job")
            wait_for(lambda: owner.get(f"jobs/{job}/")["state"] == "running")
            expect(page.locator("#no-worker")).to_be_hidden()
            team.kill(team.workers["bulk"])
            expect(page.locator("#no-worker")).to_be_visible()
        team.workers["bulk"] = start_service(team, "bulk")
        heading = page.get_by_role("heading", level=1)
        expect(heading).to_contain_text("it fixes 20 and breaks 2", timeout=60_000)
    assert owner.get(f"jobs/{job}/")["state"] == "done"
