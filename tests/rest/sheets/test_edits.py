import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotations.models import User
from tests.support import files

FIRST, SECOND = "ex-00001", "ex-00002"


def test_two_people_on_one_row_lose_nothing(sheet, annotator):
    blurry, dark = sheet.category("Blurry"), sheet.category("Dark")
    for who, category in ((sheet, blurry), (sheet.as_seen_by(annotator), dark)):
        who.edit(
            {"example": FIRST, "category": category, "value": True},
            {"example": FIRST, "comment": "Seen"},
        )
    row = sheet.row(FIRST)
    assert row["tags"] == [blurry, dark]
    assert [comment["author"] for comment in row["comments"]] == ["owner", "annotator"]


@pytest.mark.parametrize(
    "bad",
    [
        {"example": "ex-00029", "reviewed": True},
        {"example": "", "reviewed": True},
        {"example": SECOND, "category": 10**20, "value": True},
        {"example": SECOND, "category": 1},
        {"example": SECOND, "verdict": "odd"},
        {"example": SECOND, "verdict": "ok", "corrected_label": "cat"},
        {"example": SECOND, "verdict": "mislabeled", "corrected_label": "lynx"},
        {"example": SECOND, "reviewed": True, "comment": "Two changes"},
        {"example": SECOND},
        "text",
    ],
)
def test_a_batch_with_a_bad_edit_changes_nothing(sheet, bad):
    before = sheet.rows()
    answer = sheet.send({"example": FIRST, "reviewed": True}, bad)
    assert (answer.status_code, type(answer.json()["detail"])) == (400, str)
    assert sheet.rows() == before


def test_a_category_of_another_project_is_refused(sheet, owner):
    foreign = owner.sheet().category("Foreign")
    assert sheet.send({"example": FIRST, "category": foreign, "value": True}).status_code == 400


def test_a_retry_with_the_same_key_is_harmless(sheet):
    revisions = [sheet.edit({"example": FIRST, "comment": "Once"}, key="k") for _ in range(2)]
    assert revisions[0] == revisions[1]
    assert sheet.send({"example": FIRST, "comment": "Another"}, key="k").status_code == 400
    assert len(sheet.row(FIRST)["comments"]) == 1


def test_an_edit_that_changes_nothing_keeps_the_author_and_the_revision(sheet, annotator):
    revision = sheet.tag([FIRST], blurry := sheet.category("Blurry"))
    assert sheet.as_seen_by(annotator).tag([FIRST], blurry) == revision


def test_only_its_author_changes_a_comment(sheet, annotator):
    sheet.edit({"example": FIRST, "comment": "Fog", "comment_id": "c"})
    theirs = sheet.as_seen_by(annotator)
    assert theirs.send({"example": FIRST, "comment": "No", "comment_id": "c"}).status_code == 403
    theirs.edit({"example": FIRST, "comment": "Rain?", "reply_to": "c"})
    sheet.edit({"example": FIRST, "comment": "Mist", "comment_id": "c"})
    found = [(each["text"], each["reply_to"]) for each in sheet.row(FIRST)["comments"]]
    assert found == [("Mist", None), ("Rain?", "c")]


def test_a_verdict_holds_in_every_run_with_that_label(sheet, owner, project):
    rows = files.examples()
    rows[2]["label"] = "dog"
    later = owner.sheet(files.to_csv(rows), project)
    later.review([FIRST, SECOND])
    assert later.report()["mislabels"]["count"] == 0
    sheet.judge([FIRST, SECOND], "mislabeled")
    assert later.ids(verdict="mislabeled") == [FIRST]
    assert later.report()["mislabels"]["count"] == 1


def test_work_outlives_its_authors_account(sheet, annotator):
    blurry = sheet.category("Blurry")
    sheet.as_seen_by(annotator).tag([FIRST], blurry)
    sheet.as_seen_by(annotator).review([FIRST, SECOND])
    User.objects.filter(username="annotator").update(is_active=False)
    assert annotator.http.get(sheet.path).status_code == 401
    assert sheet.figures(blurry)["share"]["value"] == 0.5


def test_queries_do_not_grow_with_the_rows(owner):
    sheet = owner.sheet(files.predictions(300, 100))
    blurry, ids = sheet.category("Blurry"), sheet.ids()

    def queries(examples):
        with CaptureQueriesContext(connection) as captured:
            sheet.tag(examples, blurry)
            sheet.rows(limit=len(examples) + 1)
        return len(captured)

    queries(ids[:1])
    assert 0 < queries(ids[1:3]) == queries(ids[3:60])
