"""What an owner changes while a teammate's sheet is open."""

from playwright.sync_api import expect

from tests.support import files


def test_a_new_rule_category_takes_no_number_key(admin, open_sheet):
    sheet = admin.sheet(files.predictions(90, 30, time=lambda n: "night"))
    sheet.category("Blurry")
    grid = open_sheet(sheet, "teammate")
    with grid.page.expect_event("load"):
        sheet.category("Night", conditions=[{"column": "time", "op": "=", "value": "night"}])
    grid.ready()
    grid.new_category("Dark")
    dark = admin.get(sheet.path)["categories"][-1]["id"]
    expect(grid.box(0, dark)).to_be_visible()
    assert grid.page.locator('#grid [col-id^="category."] kbd').all_inner_texts() == ["1", "2"]


def test_a_removed_member_is_told_and_their_tab_stops_asking(sheet, admin, open_sheet, signed_in):
    grid = open_sheet(sheet.controls(), "leaver")
    team = signed_in(f"/projects/{sheet.project}/team/")
    team.on("dialog", lambda dialog: dialog.accept())
    team.get_by_role("row", name="leaver").get_by_role("button", name="Remove").click()
    expect(grid.page.locator("#saving")).not_to_contain_text("saved")
    asked = []
    grid.page.on("request", lambda sent: asked.append(sent.url))
    grid.press("1", "ArrowDown")
    expect(grid.page.locator("#problems")).to_contain_text("not saved")
    grid.page.wait_for_timeout(2000)
    assert [url for url in asked if "/changes/" in url or "/presence/" in url] == []
    expect(grid.page.locator("#gone")).to_contain_text("removed from the project")
    assert grid.page.locator("h1").text_content().startswith("Correct examples of ")

    admin.post(f"projects/{sheet.project}/members/", username="leaver", role="annotator")
    grid.page.get_by_role("button", name="Try again").click()
    grid.saved()
    expect(grid.page.locator("#gone")).to_be_hidden()
