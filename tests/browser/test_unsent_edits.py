"""Edits stay in the browser until Eyeball has saved them or their author has discarded them."""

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
