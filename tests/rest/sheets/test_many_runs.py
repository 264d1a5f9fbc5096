"""Marks reach later runs without a tag paying for each of them."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support import files


def runs_of(owner, count):
    project = owner.project(f"Of {count}")
    return [owner.sheet(files.predictions(30 + n, 10), project) for n in range(count)]


def queries_for_a_tag(owner, runs, tagged):
    """The request and every job that follows from it, once each sheet holds carried marks."""
    sheets = runs_of(owner, runs)
    blurry = sheets[0].category("Blurry")
    sheets[0].review(sheets[0].ids())
    for sheet in sheets:
        assert sheet.report()["reviewed"] == 10
    owner.work()
    with CaptureQueriesContext(connection) as queries:
        sheets[tagged].tag(["ex-00001"], blurry)
        owner.work()
    count = len(queries)
    assert all(sheet.row("ex-00001")["tags"] == [blurry] for sheet in sheets[tagged:])
    return count


def test_a_tag_in_the_first_run_costs_the_same_with_more_runs(owner):
    assert queries_for_a_tag(owner, 3, tagged=0) == queries_for_a_tag(owner, 7, tagged=0)


def test_a_tag_in_the_last_run_costs_the_same_with_more_runs(owner):
    assert queries_for_a_tag(owner, 2, tagged=-1) == queries_for_a_tag(owner, 5, tagged=-1)


def test_a_sheet_is_up_to_date_however_it_is_first_read(owner):
    first, exported, signed, compared, last = runs_of(owner, 5)
    first.tag(["ex-00001"], blurry := first.category("Blurry"))
    first.review(first.ids())
    assert [row["id"] for row in files.from_csv(exported.export()) if row["Blurry"] == "1"] == [
        "ex-00001"
    ]
    owner.post(f"{signed.path}sign-off/", note="Done")
    assert signed.figures(blurry)["count"] == 1
    whole_run = files.from_csv(owner.http.get(f"runs/{compared.run}/export.csv").content)
    assert [row["id"] for row in whole_run if row["Blurry"] == "1"] == ["ex-00001"]
    assert last.figures(blurry)["count"] == 1


def test_an_outdated_copy_never_wins_over_its_original(owner):
    first, second, third, _ = runs_of(owner, 4)
    first.tag(["ex-00001"], first.category("Blurry"))
    first.review(["ex-00001"])
    assert second.row("ex-00001")["reviewed"]
    first.edit({"example": "ex-00001", "reviewed": False})
    assert not third.row("ex-00001")["reviewed"]


def test_deleting_a_run_leaves_its_marks_on_sheets_that_nobody_has_opened(owner):
    first, second, third = runs_of(owner, 3)
    first.tag(["ex-00001"], blurry := first.category("Blurry"))
    owner.http.delete(f"runs/{first.run}/").raise_for_status()
    fourth = owner.sheet(files.predictions(40, 10), first.project)
    assert [each.row("ex-00001")["tags"] for each in (second, third, fourth)] == [[blurry]] * 3


def test_a_run_that_is_brought_back_catches_up_and_passes_its_marks_on(owner):
    first, second = runs_of(owner, 2)
    blurry = first.category("Blurry")
    second.tag(["ex-00002"], blurry)
    owner.http.delete(f"runs/{second.run}/").raise_for_status()
    first.tag(["ex-00001"], blurry)
    third = owner.sheet(files.predictions(40, 10), first.project)
    owner.post(f"deleted/{owner.get('deleted/')['results'][0]['id']}/")
    for sheet in (second, third):
        assert sorted(sheet.ids(category=blurry)) == ["ex-00001", "ex-00002"]
