"""Edits stay in the browser until Eyeball has saved them or their author has discarded them."""

import json

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    "answer",
    [
        {"status": 404, "body": "404 page not found"},
        {"status": 403, "json": {"detail": "Blocked by the firewall"}},
    ],
    ids=["restarting", "firewall"],
)
def test_edits_wait_out_a_proxys_answer(sheet, open_sheet, answer):
    grid = open_sheet(sheet)
    grid.page.route("**/api/**", lambda route: route.fulfill(**answer))
    grid.press("1", "Enter")
    expect(grid.page.locator("#saving")).to_contain_text("2 changes waiting to be saved")
    grid.page.unroute_all(behavior="wait")
    grid.saved()
    assert (sheet.rows()[0]["tags"], sheet.rows()[0]["reviewed"]) == ([sheet.blurry], True)


def downloaded(page, notice):
    with page.expect_download() as download:
        notice.get_by_role("button", name="Download").click()
    return json.loads(download.value.path().read_text())


def test_edits_refused_after_a_sign_off_are_kept_to_try_again(sheet, admin, open_sheet):
    sheet.review(sheet.ids())
    grid = open_sheet(sheet, "teammate")
    grid.page.on("dialog", lambda dialog: dialog.accept())
    grid.page.context.set_offline(True)
    grid.type("1cIn a tunnel\n")
    admin.post(f"{sheet.path}sign-off/", note="Fix blur")
    grid.page.context.set_offline(False)
    expect(grid.page.get_by_text("Signed off by admin")).to_be_visible()
    notice = grid.page.locator("#problems")
    expect(notice).to_contain_text("2 changes were not saved")
    grid.reload()
    expect(notice).to_contain_text("“In a tunnel”")
    expect(grid.box(0, sheet.blurry)).to_have_text("")
    kept = downloaded(grid.page, notice)
    assert [edit.get("comment") for edit in kept["edits"]] == [None, "In a tunnel"]
    assert kept["categories"][str(sheet.blurry)] == "Blurry"
    with grid.page.expect_response("**/edits/"):
        notice.get_by_role("button", name="Try again").click()
    expect(notice).to_contain_text("2 changes were not saved")

    admin.http.delete(f"{sheet.path}sign-off/").raise_for_status()
    expect(grid.page.locator("#done")).to_be_visible()
    grid.ready()
    assert sheet.rows()[0]["tags"] == []
    notice.get_by_role("button", name="Try again").click()
    grid.saved()
    row = sheet.rows()[0]
    assert (row["tags"], [each["text"] for each in row["comments"]]) == (
        [sheet.blurry],
        ["In a tunnel"],
    )
    grid.reload()
    expect(notice).to_be_hidden()


def test_refused_edits_go_only_when_their_author_confirms_it(sheet, admin, open_sheet):
    grid = open_sheet(sheet, "teammate")
    admin.post(f"projects/{sheet.project}/members/", username="teammate", role="viewer")
    grid.press("1")
    notice = grid.page.locator("#problems")
    grid.page.once("dialog", lambda dialog: dialog.dismiss())
    notice.get_by_role("button", name="Discard").click()
    grid.reload()
    grid.page.once("dialog", lambda dialog: dialog.accept())
    notice.get_by_role("button", name="Discard").click()
    expect(notice).to_be_hidden()
    grid.reload()
    expect(notice).to_be_hidden()


def test_every_page_names_the_sheets_with_unsent_edits(sheet, server, open_sheet):
    controls = sheet.controls()
    grid = open_sheet(controls)
    grid.page.on("dialog", lambda dialog: dialog.accept())
    grid.page.route("**/edits/", lambda route: route.abort())
    grid.press("1")
    notice = grid.page.locator("#unsent")
    for path in (f"/sheets/{sheet.id}/findings/", "/", f"/sheets/{sheet.id}/"):
        grid.page.goto(server.address + path)
        expect(notice).to_contain_text("1 change to the correct examples of")
    grid.page.unroute_all(behavior="wait")
    notice.get_by_role("link").click()
    grid.page.wait_for_url(f"**/sheets/{controls.id}/")
    grid.saved()
    expect(notice).to_be_hidden()
    assert controls.rows()[0]["tags"] == [sheet.blurry]


def test_edits_to_a_deleted_run_can_still_be_downloaded(sheet, admin, server, open_sheet):
    grid, example = open_sheet(sheet), sheet.ids()[0]
    admin.http.delete(f"runs/{sheet.run}/").raise_for_status()
    grid.press("1")
    expect(grid.page.locator("#problems")).to_contain_text("not saved", ignore_case=True)
    grid.page.goto(server.address)
    notice = grid.page.locator("#unsent")
    assert downloaded(grid.page, notice)["edits"] == [
        {"example": example, "category": sheet.blurry, "value": True, "blind": False}
    ]
    grid.page.once("dialog", lambda dialog: dialog.accept())
    notice.get_by_role("button", name="Discard").click()
    expect(notice).to_be_hidden()
