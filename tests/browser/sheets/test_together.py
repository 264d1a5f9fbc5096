import re

import pytest
from playwright.sync_api import expect

from tests.support.rest import wait_for


def test_two_people_see_each_other_and_never_get_the_same_row(sheet, open_sheet):
    first = open_sheet(sheet)
    second = open_sheet(sheet, "teammate")
    second.is_on_row(4)
    expect(first.page.get_by_role("button", name="Go to teammate")).to_be_visible()
    expect(first.cell(3, f"category.{sheet.blurry}")).to_have_attribute("data-person", "teammate")
    for _ in range(10):
        for person, key in ((first, "1"), (second, "2")):
            person.press(key, "Enter")
            person.saved()
    tags = [row["tags"] for row in sheet.rows(reviewed="true")]
    assert sorted(tags) == [[sheet.blurry]] * 10 + [[sheet.dark]] * 10

    second.page.goto("about:blank")
    expect(first.page.get_by_role("button", name="Go to teammate")).to_have_count(0)


@pytest.mark.parametrize(("slow", "request_"), [(0, "changes/*"), (1, "edits/")])
def test_a_row_that_a_teammate_just_finished_is_not_offered(sheet, open_sheet, slow, request_):
    first = open_sheet(sheet)
    second = open_sheet(sheet, "teammate")
    expect(first.page.get_by_role("button", name="Go to teammate")).to_be_visible()
    (first, second)[slow].page.route(f"**/{request_}", lambda route: route.abort())
    second.press("Enter", "Enter")
    second.is_on_row(6)

    def server_knows():
        # Routes are handled only while Playwright waits.
        second.page.wait_for_timeout(20)
        return sheet.rest.get(f"{sheet.path}changes/")["others"][0]["position"] == 5

    wait_for(server_knows)
    if request_ != "edits/":
        second.saved()
    for row in (2, 3):
        with first.page.expect_response("**/presence/"):
            first.press("Enter")
        first.is_on_row(row)
    first.press("Enter")
    expect(first.page.locator("#example h2")).to_have_text(re.compile(r"Row [7-9]"))


def test_comments_are_answered_and_edited_and_the_row_has_a_history(sheet, open_sheet):
    first = open_sheet(sheet)
    first.press("1", "c")
    first.type("Fog?")
    first.press("Escape")
    second = open_sheet(sheet, "teammate")
    second.press("Control+Home")
    panel = second.page.locator("#row-marks")
    panel.get_by_role("button", name="Answer").click()
    second.type("Rain, I think\n")
    expect(panel.get_by_role("button", name="Edit")).to_have_count(1)

    expect(first.page.locator(".comment.reply")).to_contain_text("teammateRain, I think")
    first.page.locator("#row-marks").get_by_role("button", name="Edit").click()
    first.type(" Or mist\n")
    expect(panel.locator(".comment").first).to_contain_text("adminFog? Or mist")
    second.press("h")
    entries = ["Fog? Or mist", "Rain, I think", "Wrote “Fog?”", "Ticked Blurry"]
    expect(second.page.locator("#history .field")).to_contain_text(entries)


def test_focus_and_half_typed_text_survive_a_teammates_edits(sheet, open_sheet):
    first, second = open_sheet(sheet), open_sheet(sheet, "teammate")
    first.press("c")
    first.type("Half a")
    second.press("Control+Home", "2", "c")
    second.type("Mine\n")
    second.new_category("Fence")
    expect(first.page.locator(".head", has_text="Fence")).to_be_visible()
    expect(first.cell(0, "comments")).to_have_text("Mine")
    first.type(" thought")
    first.press("Escape")
    expect(second.cell(0, "comments")).to_have_text("Mine · Half a thought")

    second.new_category("Glass")
    expect(first.page.locator(".head", has_text="Glass")).to_be_visible()
    expect(first.cell(0, f"category.{sheet.blurry}")).to_be_focused()


def test_blind_second_opinions_are_asked_given_and_settled(sheet, admin, server, open_sheet):
    sheet.tag(sheet.ids(), sheet.blurry)
    sheet.review(sheet.ids())
    server.people["second"] = server.rest("second")
    admin.post(f"projects/{sheet.project}/members/", username="second", role="annotator")
    owner = open_sheet(sheet)
    owner.page.get_by_role("link", name="Review", exact=True).click()
    owner.page.get_by_role("link", name="Second opinions", exact=True).click()
    owner.page.get_by_label("Share of the sample").select_option("10%")
    owner.page.get_by_role("button", name="Ask").click()
    expect(owner.page.get_by_text("second has given 0 of 3")).to_be_visible()

    second = open_sheet(sheet, "second")
    expect(second.page.locator("#task")).to_contain_text("a second opinion on 3 rows")
    expect(second.page.locator("#grid .box.yes")).to_have_count(0)
    second.press("2", "ArrowDown", "ArrowUp", "Control+z", "Control+a", "r", "Escape")
    second.press("1", "Enter", "ArrowUp", "2", "ArrowDown", "1", "Enter", "2", "Enter")
    expect(second.page.locator("#task")).to_contain_text("no second opinions left to give")
    expect(second.total("share", f"category.{sheet.blurry}")).to_have_text("100%30 of 30")

    expect(owner.page.get_by_role("row", name="Blurry").get_by_role("cell")).to_have_text(
        ["0.00", "2", "1", "0"]
    )
    owner.page.get_by_role("link", name="Settle 1 disagreement").click()
    owner.ready()
    expect(owner.page.locator("#row-marks")).to_contain_text("second: Darkadmin: Blurry")
    owner.press("2", "Enter")
    expect(owner.page.locator("#task")).to_contain_text("Every disagreement is settled")
    assert sheet.figures(sheet.dark)["count"] == 1
