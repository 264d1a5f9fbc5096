"""What a sign-off freezes, and what the pages say about it."""

import pytest

from annotations.models import SignOff
from tests.support import files


@pytest.fixture
def finished(owner, project):
    """A third of dev is wrong, mostly at night, and train is nearly all right."""
    rows = files.examples(300, 100, shift=lambda n: "night" if n < 90 or n > 280 else "day")
    train = [
        row | {"id": f"t-{row['id']}"} for row in files.examples(300, 3, shift=lambda n: "day")
    ]
    parts = [row | {"split": "dev"} for row in rows] + [row | {"split": "train"} for row in train]
    sheet = owner.sheet(files.to_csv(parts), project)
    sheet.blurry = sheet.category("Blurry", definition="Smeared edges")
    sheet.tag(sheet.ids()[:60], sheet.blurry)
    sheet.review(sheet.ids())
    return sheet


def downloads(sheet):
    return [sheet.rest.when_ready(f"{sheet.path}report.{each}").text for each in ("md", "html")]


def set_target(sheet, target):
    sheet.rest.patch(f"projects/{sheet.project}/expectations/", target=target)


@pytest.mark.parametrize("profile", ["ready", "not computed yet"])
def test_the_whole_report_is_frozen(owner, finished, profile):
    set_target(finished, 0.5)
    before = downloads(finished)[0] if profile == "ready" else ""
    owner.post(f"{finished.path}sign-off/", note="Good enough")
    set_target(finished, 0.01)
    frozen = downloads(finished)
    assert all("The model meets the target of 50.0% error" in each for each in frozen)
    assert "Dev differs from train in:" in frozen[0]
    assert frozen[0].startswith(before.partition("**Next step")[0])

    owner.patch(f"categories/{finished.blurry}/", name="Fuzzy", definition="New", effort_days=3)
    owner.run(files.predictions(300, 99), finished.project)
    set_target(finished, 0.02)
    assert downloads(finished) == frozen
    owner.http.delete(f"{finished.path}sign-off/")
    assert "meets the target" not in downloads(finished)[0]


def test_a_sign_off_without_a_diagnosis_freezes_the_first_one_and_dates_it(owner, finished):
    """Version 0.1.0 did not store it."""
    owner.post(f"{finished.path}sign-off/", note="Good enough")
    SignOff.objects.update(diagnosis=None)
    set_target(finished, 0.5)
    frozen = downloads(finished)
    assert all("This diagnosis was added on" in each for each in frozen)
    set_target(finished, 0.01)
    assert downloads(finished) == frozen


def test_pages_say_that_the_report_is_frozen(owner, finished, visit):
    owner.post(f"{finished.path}sign-off/", note="Good enough")
    browser = visit(owner)
    assert "This report is frozen" in browser.get(f"/sheets/{finished.id}/findings/").text
    owner.computed(f"runs/{finished.run}/diagnosis/")
    assert "keeps the diagnosis as it was" in browser.get(f"/runs/{finished.run}/diagnose/").text

    found = owner.computed(f"runs/{finished.run}/slices/")["results"][0]
    made = browser.post(
        f"/sheets/{finished.id}/suggestions/", {"slice": found["name"]}, follow=True
    )
    assert "This run is signed off, so it appears here only once the sheet is reopened" in made.text
    assert "See in Findings" not in made.text


def test_signing_off_an_unfinished_sample_asks_first(owner, sheet, visit):
    sheet.review(sheet.ids()[:4])
    browser, address = visit(owner), f"/sheets/{sheet.id}/review/decide/"
    asked = browser.post(address, {"note": "Ship <it>"})
    assert owner.get(sheet.path)["sign_off"] is None
    assert "Only 4 of 10 sampled errors are reviewed" in asked.text
    assert "Ship &lt;it&gt;</textarea>" in asked.text
    browser.post(address, {"note": "Ship <it>", "unfinished": "yes"})
    assert owner.get(sheet.path)["sign_off"]["note"] == "Ship <it>"


def test_the_note_survives_a_refused_sign_off(owner, annotator, sheet, visit):
    sheet.review(sheet.ids())
    owner.post(f"{sheet.path}opinions/", username="annotator", share=0.5)
    refused = visit(owner).post(
        f"/sheets/{sheet.id}/review/decide/",
        {"note": "A long decision"},
        headers={"Referer": f"http://localhost/sheets/{sheet.id}/review/"},
        follow=True,
    )
    assert "Second opinions are still owed" in refused.text
    assert "A long decision</textarea>" in refused.text


def test_the_first_download_of_an_old_sign_off_is_the_one_that_stays(sheet, owner):
    sheet.review(sheet.ids())
    owner.post(f"{sheet.path}sign-off/", note="Decided")
    owner.work()
    # As version 0.1.0 stored it.
    SignOff.objects.update(diagnosis=None)
    first, second = (owner.when_ready(f"{sheet.path}report.md").text for _ in range(2))
    assert "This diagnosis was added on" in first
    assert first == second
