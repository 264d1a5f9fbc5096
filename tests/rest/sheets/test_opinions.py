import pytest
from django.test import Client

from tests.support import files


@pytest.fixture
def blurry(sheet):
    return sheet.category("Blurry")


def ask(sheet, share=1, username="annotator"):
    return sheet.rest.post(f"{sheet.path}opinions/", username=username, share=share)["results"]


def everything_seen_by(person, sheet, blurry):
    """Every answer that could depend on the sheet's marks, less what only counts revisions."""
    queries = [
        "", f"category={blurry}", f"unknown={blurry}", f"ordering=-category.{blurry}",
        "reviewed=true", "verdict=mislabeled", "search=smeared", "comment=smeared", "disputed=true",
        "ordering=-comments", "ordering=-verdict", "ordering=-reviewed", "tagged=true",
    ]  # fmt: skip
    paths = [
        f"{sheet.path}{route}?{query}" for route in ("order/", "export.csv") for query in queries
    ]
    paths += [f"{sheet.path}report/", f"runs/{sheet.run}/export.jsonl"]
    paths += [f"{sheet.path}{route}" for route in ("report.md", f"what-if/?category={blurry}")]
    paths += [f"projects/{sheet.project}/{route}" for route in ("corrections/", "patch.csv")]
    paths += [f"{sheet.path}history/?example={example}" for example in sheet.ids()]
    feed = person.get(f"{sheet.path}changes/", since=0)
    rows = [
        *person.get(f"{sheet.path}rows/")["results"],
        *sorted(feed["rows"], key=lambda row: row["position"]),
    ]
    browser = Client(headers={"Host": "localhost"})
    browser.force_login(person.user)
    return (
        [person.http.get(path).text for path in paths],
        [row | {"revision": None} for row in rows],
        feed["changes"],
        browser.get(f"/sheets/{sheet.id}/").context["start"]["reviewed"],
        [
            browser.get(f"/sheets/{sheet.id}/{page}/").status_code
            for page in ("findings", "review", "labels")
        ],
        browser.get("/").context["projects"][0].report,
        browser.get(f"/sheets/{sheet.id}/opinions/").context["report"],
    )


def test_no_route_shows_the_tags_before_the_answer(sheet, annotator, viewer, blurry):
    sheet.review(sheet.ids())
    ask(sheet)
    before = [everything_seen_by(person, sheet, blurry) for person in (annotator, viewer)]
    last = sheet.ids()[-3:]
    sheet.tag(last, blurry)
    sheet.judge(last, "mislabeled", corrected_label="wolf")
    sheet.edit({"example": last[0], "comment": "Smeared"})
    sheet.edit({"example": last[0], "reviewed": False})
    sheet.report()
    assert everything_seen_by(annotator, sheet, blurry) == before[0]
    assert everything_seen_by(viewer, sheet, blurry) != before[1]
    assert annotator.http.get(f"{sheet.path}report/").status_code == 403
    sheet.rest.post(f"{sheet.path}presence/", position=0, column=f"category.{blurry}")
    assert annotator.get(f"{sheet.path}changes/")["others"][0]["column"] == "position"


def test_opinions_give_alpha_and_a_queue_and_change_no_tag(sheet, annotator, blurry):
    ids, theirs = sheet.ids(), sheet.as_seen_by(annotator)
    sheet.tag(ids[:4], blurry)
    sheet.review(ids)
    assert ask(sheet) == [{"username": "annotator", "asked": 10, "given": 0}]
    theirs.tag(ids[1:5], blurry)
    assert theirs.ids(category=blurry) == ids[1:5]
    assert theirs.send({"example": ids[0], "verdict": "mislabeled"}).status_code == 400
    theirs.review(ids)

    assert theirs.ids(category=blurry) == sheet.ids(category=blurry) == ids[:4]
    # 20 votes, 8 of them yes, and 2 rows split: 1 − 19 × 2 / (8 × 12).
    expected = {"alpha": pytest.approx(1 - 38 / 96), "all_yes": 3, "all_no": 5, "split": 2}
    assert theirs.figures(blurry)["agreement"] == expected
    assert sheet.ids(disputed="true") == [ids[0], ids[4]]

    sheet.tag([ids[4]], blurry)
    sheet.edit({"example": ids[4], "settled": True})
    assert (sheet.report()["disputed"], sheet.figures(blurry)["share"]["value"]) == (1, 0.5)
    assert sheet.figures(blurry)["agreement"] == expected


def test_an_opinion_is_hidden_while_the_rows_review_is_undone(sheet, annotator, blurry):
    first, theirs = sheet.ids()[0], sheet.as_seen_by(annotator)
    sheet.review([first])
    ask(sheet)
    sheet.edit({"example": first, "reviewed": False, "undo": True})
    theirs.tag([first], blurry)
    theirs.review([first])
    row = sheet.row(first)
    assert (row["tags"], row["opinions"], row["reviewed"]) == ([], [], False)
    assert "category" not in str(sheet.rest.get(f"{sheet.path}history/", example=first))
    sheet.review([first])
    assert sheet.row(first)["disputed"]


def test_only_reviewed_rows_that_the_person_has_not_seen_are_drawn(sheet, annotator, blurry):
    ids, theirs = sheet.ids(), sheet.as_seen_by(annotator)
    sheet.tag(ids[:3], blurry)
    sheet.review(ids[:8])
    annotator.post(f"{sheet.path}presence/", position=0, shown=[0, 1])
    theirs.tag(ids[3:5], blurry)
    ask(sheet, 0.2)
    assert len(theirs.ids(blind="true")) == 2
    ask(sheet)
    assert theirs.ids(blind="true") == [ids[2], *ids[5:8]]
    again = sheet.rest.http.post(
        f"{sheet.path}opinions/", json={"username": "annotator", "share": 1}
    )
    assert "Ask someone else" in again.json()["detail"]


def test_a_sheet_that_was_only_opened_can_be_asked_about(sheet, annotator):
    assert (
        "reviewed rows"
        in sheet.rest.http.post(
            f"{sheet.path}opinions/", json={"username": "annotator", "share": 1}
        ).json()["detail"]
    )
    sheet.review(sheet.ids())
    annotator.post(f"{sheet.path}presence/", position=0)
    assert ask(sheet)[0]["asked"] == 10


def test_what_was_seen_or_tagged_on_another_run_counts(sheet, owner, annotator, project, blurry):
    _seen, tagged, *others = sheet.ids()
    sheet.review(sheet.ids())
    annotator.post(f"{sheet.path}presence/", position=0, shown=[0])
    sheet.as_seen_by(annotator).tag([tagged], blurry)
    later = owner.sheet(files.predictions(30, 11), project)
    ask(later)
    assert sorted(later.as_seen_by(annotator).ids(blind="true")) == sorted(others)


def test_a_withdrawn_request_shows_the_tags_again(sheet, annotator, blurry):
    sheet.tag(sheet.ids()[:2], blurry)
    sheet.review(sheet.ids())
    ask(sheet)
    assert ask(sheet, share=0) == []
    assert sheet.as_seen_by(annotator).figures(blurry)["count"] == 2


@pytest.mark.parametrize("ending", ["withdrawn", "given"])
def test_a_blind_edit_is_refused_once_the_opinion_is_not_owed(sheet, annotator, blurry, ending):
    first, theirs = sheet.ids()[0], sheet.as_seen_by(annotator)
    sheet.tag([first], blurry)
    sheet.review([first])
    ask(sheet)
    blind = {"example": first, "blind": True}
    theirs.edit(blind | {"category": blurry, "value": True})
    if ending == "given":
        for _ in range(2):
            theirs.edit(blind | {"reviewed": True}, key="sent twice")
    else:
        ask(sheet, share=0)
    before = sheet.row(first)
    for edit in ({"category": blurry, "value": None}, {"reviewed": False}, {"reviewed": True}):
        assert ending in theirs.send(blind | edit).json()["detail"]
    assert sheet.row(first) == before
    theirs.edit(blind | {"comment": "A comment is no part of an opinion"})


def test_an_ordinary_edit_does_not_become_an_opinion(sheet, annotator, blurry):
    first, theirs = sheet.ids()[0], sheet.as_seen_by(annotator)
    sheet.review([first])
    ask(sheet)
    tick = {"example": first, "blind": False, "category": blurry, "value": True}
    for edit in (tick, {"example": first, "blind": False, "reviewed": True}):
        assert "before you were asked" in theirs.send(edit).json()["detail"]
    assert (theirs.row(first)["blind"], theirs.row(first)["tags"]) == (True, [])
    theirs.review([first], blind=True)
    theirs.edit(tick)
    assert sheet.row(first)["tags"] == [blurry]


def test_nobody_gives_an_opinion_on_a_rule_category(owner, annotator, project):
    sheet = owner.sheet(files.predictions(30, 10, time=lambda n: "night"), project)
    sheet.category("Blurry")
    sheet.category("Night", conditions=[{"column": "time", "op": "=", "value": "night"}])
    sheet.review(sheet.ids())
    ask(sheet)
    sheet.as_seen_by(annotator).review(sheet.ids())
    assert sheet.report()["disputed"] == 0
    browser = Client(headers={"Host": "localhost"})
    browser.force_login(owner.user)
    page = browser.get(f"/sheets/{sheet.id}/opinions/").text
    assert ("Blurry" in page, "Night" in page) == (True, False)


def test_a_request_to_a_deactivated_account_can_be_withdrawn(sheet, annotator):
    sheet.review(sheet.ids())
    ask(sheet)
    annotator.user.is_active = False
    annotator.user.save()
    assert ask(sheet, share=0) == []
