from playwright.sync_api import expect

from tests.support.pages import SheetPage


def test_a_lead_goes_from_findings_to_controls_and_signs_off(sheet, signed_in, open_sheet):
    ids = sheet.ids()
    sheet.tag(ids[:18], sheet.blurry)
    sheet.tag(ids[15:21], sheet.dark)
    sheet.review(ids)
    page = signed_in(f"/sheets/{sheet.id}/findings/")
    expect(page.locator("h1")).to_contain_text("“Blurry” has the largest ceiling")
    for name in ("Blurry", "Dark"):
        page.get_by_label(f"Solve {name}").check()
    expect(page.locator("#what-if")).to_contain_text("Blurry and Dark removes at most 23.3 points")
    expect(page.locator("#what-if")).to_contain_text("not 26.7: they cover 21 of 30")

    page.get_by_label("Days of effort for Dark").fill("2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="Solve Dark")).to_contain_text("3.3 a day")
    expect(page.get_by_label("Solve Dark")).to_be_checked()
    page.get_by_role("link", name="Rank by points per day").click()
    expect(page.locator(".sources tbody th")).to_have_text(
        ["Dark", "Blurry", "Mislabeled", "No category"]
    )

    page.get_by_role("link", name="9 of 30").click()
    expect(page.locator("#counts")).to_have_text("9 of 30 rows")
    page.go_back()
    page.get_by_role("button", name="Review correct examples").click()
    controls = SheetPage(page)
    controls.press("Shift+PageDown", "Control+a", "1", "r")
    controls.saved()
    page.get_by_role("link", name="Findings").click()
    expect(page.locator("h1")).to_contain_text("“Dark” has the largest clear gain")

    tagger = open_sheet(sheet, "teammate")
    page.get_by_role("link", name="Review", exact=True).click()
    page.get_by_label("What was decided").fill("Brighten first")
    page.get_by_role("button", name="Sign off").click()
    expect(tagger.page.get_by_text("Signed off by admin: Brighten first")).to_be_visible()
    page.get_by_role("button", name="Reopen the sheet").click()
    expect(tagger.page.locator("#comment")).to_be_visible()
