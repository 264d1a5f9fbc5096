"""An example on which someone owes a second opinion is hidden from them on every sheet."""

import pytest
from django.test import Client

from tests.support import files


@pytest.fixture
def runs(owner, project, annotator):
    """v1 is tagged and carried to v2. The annotator then owes an opinion on every row of v1."""
    first = owner.sheet(project=project, name="v1")
    first.blurry = first.category("Blurry")
    marked = first.ids()[:4]
    first.tag(marked, first.blurry)
    first.judge(marked, "mislabeled", corrected_label="wolf")
    first.edit(*({"example": each, "comment": "Smeared"} for each in marked))
    first.review(first.ids())
    second = owner.sheet(files.predictions(30, 9), project, name="v2")
    assert second.ids(category=first.blurry)
    second.before = owner.get(second.path)["revision"]
    owner.post(f"{first.path}opinions/", username="annotator", share=1)
    return first, second


def browser_of(person):
    browser = Client(headers={"Host": "localhost"})
    browser.force_login(person.user)
    return browser


@pytest.mark.parametrize("signed_off", [False, True])
def test_a_later_sheet_shows_nothing_of_an_owed_example(runs, owner, annotator, signed_off):
    first, second = runs
    if signed_off:
        owner.post(f"{second.path}sign-off/", note="Done")
    theirs, blurry = second.as_seen_by(annotator), first.blurry
    for rows in (theirs.rows(), annotator.get(f"{second.path}changes/")["rows"]):
        marks = [(row["tags"], row["comments"], row["verdict"], row["blind"]) for row in rows]
        assert marks == [([], [], None, True)] * 9
    for query in (
        {"category": blurry}, {"verdict": "mislabeled"}, {"search": "smeared"},
        {"comment": "smeared"}, {"tagged": "true"}, {"reviewed": "true"}, {"carried": "true"},
    ):  # fmt: skip
        assert second.ids(**query)
        assert theirs.ids(**query) == []
    for ordering in (f"-category.{blurry}", "-comments", "-verdict"):
        assert theirs.ids(ordering=ordering) == theirs.ids()

    paths = [f"{second.path}{each}" for each in ("changes/", "export.csv", "export.jsonl")]
    paths += [f"{second.path}history/?example={each}" for each in second.ids()]
    paths += [f"runs/{second.run}/export.csv"]
    for secret in ("Smeared", "wolf"):
        assert all(secret in owner.http.get(path).text for path in paths[:3])
        assert not any(secret in annotator.http.get(path).text for path in paths)
    for route in ("report/", "report.md", f"what-if/?category={blurry}", "proposals/"):
        assert annotator.http.get(f"{second.path}{route}").status_code == 403
    assert annotator.compare(first.run, second.run)["categories"] is None


def test_every_page_hides_the_marks_and_leads_to_the_owed_rows(runs, owner, annotator):
    first, second = runs
    second.report()
    browser = browser_of(annotator)
    pages = [f"/sheets/{second.id}/{each}/" for each in ("findings", "review", "labels")]
    pages += [f"/runs/{second.run}/{each}/" for each in ("compare", "explore", "diagnose")]
    for path in [*pages, f"/projects/{first.project}/"]:
        browser.get(path)
        owner.work()
        text = browser.get(path, follow=True).text
        assert not any(secret in text for secret in ("Smeared", "wolf", "Blurry")), path
        assert f'href="/sheets/{first.id}/?blind=true"' in text, path


def test_an_open_tab_of_the_later_sheet_hears_when_rows_are_hidden_and_shown(runs, annotator):
    first, second = runs
    hidden = annotator.get(f"{second.path}changes/", since=second.before)
    assert [row["owed_on"] for row in hidden["rows"]] == [first.id] * 9
    first.as_seen_by(annotator).review(first.ids())
    shown = annotator.get(f"{second.path}changes/", since=hidden["revision"])["rows"]
    assert {row["example"] for row in shown if row["tags"]} == {*second.ids(category=first.blurry)}
    assert second.as_seen_by(annotator).report()["reviewed"] == 9


def test_an_owed_example_cannot_be_edited_blindly_on_another_sheet(runs, annotator):
    first, second = runs
    tagged = second.ids(category=first.blurry)
    refused = second.as_seen_by(annotator).send(
        {"example": tagged[0], "category": first.blurry, "value": None}
    )
    assert "on the sheet of v1" in refused.json()["detail"]
    assert second.ids(category=first.blurry) == tagged
