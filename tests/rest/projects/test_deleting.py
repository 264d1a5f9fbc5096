import os
from datetime import timedelta

import pytest
from django.conf import settings
from django.utils import timezone

from annotations.actions.operations.cleanup import clean_up
from annotations.actions.operations.run_analysis import compute_and_save
from annotations.actions.operations.storage_identity import claim_storage
from annotations.models import Analysis, DatabaseIdentity, Project, Split
from annotations.queries.analyses import AnalysisKey
from tests.support import files


def deleted(rest):
    return {each["name"]: each["id"] for each in rest.get("deleted/")["results"]}


def age(paths, days):
    then = (timezone.now() - timedelta(days=days)).timestamp()
    for path in paths:
        os.utime(path, (then, then))


def test_a_deleted_run_comes_back_with_its_work(owner, annotator, project):
    sheet = owner.sheet(project=project, name="v1")
    sheet.tag(sheet.ids()[:4], blurry := sheet.category("Blurry"))
    sheet.review(sheet.ids())
    sheet.edit({"example": sheet.ids()[0], "comment": "Seen"})
    before = sheet.export(), sheet.figures(blurry)
    owner.http.delete(f"runs/{sheet.run}/").raise_for_status()
    assert owner.http.get(sheet.path).status_code == 404
    assert (owner.get(f"projects/{project}/runs/")["count"], deleted(annotator)) == (0, {})

    owner.run(files.predictions(30, 5), project, name="v1")
    owner.post(f"deleted/{deleted(owner)['v1']}/")
    assert (sheet.export(), sheet.figures(blurry)) == before
    assert len({run["name"] for run in owner.get(f"projects/{project}/runs/")["results"]}) == 2
    assert deleted(owner) == {}


@pytest.mark.parametrize("sides", ["stated", "hashed"])
def test_a_deleted_runs_blackbox_stays_sealed_until_it_is_gone_for_good(owner, project, sides):
    stated = {"split": lambda n: ["eyeball", "blackbox"][n % 2]} if sides == "stated" else {}
    first = owner.sheet(
        files.predictions(200, 100, **stated), project, **{} if stated else {"eyeball": "0.3"}
    )
    shown = set(first.ids(scope="all"))
    owner.http.delete(f"runs/{first.run}/")
    second = owner.sheet(files.predictions(200, 100), project)
    assert set(second.ids(scope="all")) == shown
    owner.http.delete(f"runs/{second.run}/")
    for each in owner.get("deleted/")["results"]:
        owner.http.delete(f"deleted/{each['id']}/")
    assert len(owner.sheet(files.predictions(200, 100), project).ids(scope="all")) == 100


def test_a_deleted_project_is_closed_to_all_until_it_comes_back(owner, annotator, project, sheet):
    invitation = owner.post(f"projects/{project}/invitations/", role="viewer")["url"]
    owner.http.delete(f"projects/{project}/").raise_for_status()
    for rest in (owner, annotator):
        assert (rest.get("projects/")["count"], rest.http.get(sheet.path).status_code) == (0, 404)
    assert owner.http.get(invitation).status_code == 404
    owner.post(f"deleted/{deleted(owner)['Zoo']}/")
    assert len(sheet.as_seen_by(annotator).rows()) == 10


def test_deleting_for_good_removes_the_files_too(owner, project, sheet, stored_files):
    owner.http.delete(f"runs/{sheet.run}/")
    owner.sheet(files.predictions(30, 5), project)
    owner.upload(project, files.predictions(30, 6))
    owner.http.delete(f"projects/{project}/")
    assert stored_files()
    owner.http.delete(f"deleted/{deleted(owner)['Zoo']}/").raise_for_status()
    assert stored_files() == []


def test_what_is_deleted_is_kept_for_30_days(owner, project, sheet, stored_files):
    owner.http.delete(f"projects/{project}/")
    for days, kept in ((29, True), (31, False)):
        Project.objects.update(deleted_at=timezone.now() - timedelta(days=days))
        clean_up()
        assert bool(deleted(owner)) == bool(stored_files()) == kept


def test_old_orphans_go_and_nothing_else_does(owner, project, stored_files):
    claim_storage()
    pictures = files.zipped({"a.png": files.image()})
    content = files.predictions(image=lambda n: "a.png")
    sheet = owner.sheet(content, project, media=pictures, eyeball="0.5")
    owner.http.delete(f"runs/{owner.run(files.predictions(30, 5), project)['id']}/")
    owner.computed(f"runs/{sheet.run}/slices/")
    for kind in (Analysis.Kind.ERROR_VECTORS, Analysis.Kind.CORRECT_VECTORS):
        compute_and_save(AnalysisKey(project, kind, [Split.objects.get(run=sheet.run).id]))
    owner.audit(sheet.run, "blackbox", size=2)
    owner.compare(sheet.run, owner.run(files.predictions(30, 7), project)["id"])
    owner.upload(project, files.predictions(30, 6))
    needed = set(stored_files())
    assert len([path for path in needed if path.parent.name == "derived"]) == 6
    replaced = f"files/{Split.objects.earliest('id').folder}/derived/replaced"
    names = ("files/splits/old/a", "tmp/old", replaced, "files/splits/new/a")
    left = [settings.DATA_DIR / name for name in names]
    for path in left:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    age([*needed, *left[:3]], days=2)
    clean_up()
    assert set(stored_files()) == needed | {left[3]}


def test_nothing_is_purged_from_storage_that_another_database_took_over(
    owner, project, sheet, stored_files
):
    claim_storage()
    DatabaseIdentity.objects.update(value="another")
    before = stored_files()
    owner.http.delete(f"projects/{project}/")
    assert "another database" in owner.http.delete(f"deleted/{project}/").json()["detail"]
    assert stored_files() == before
