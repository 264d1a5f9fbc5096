from playwright.sync_api import expect

from tests.support import files
from tests.support.pages import SheetPage


def test_an_owner_gives_the_inputs_and_the_team_chooses_stages(sheet, signed_in):
    page = signed_in(f"/runs/{sheet.run}/diagnose/")
    expect(page.get_by_role("heading", level=1)).to_contain_text("without the error on train")
    page.get_by_role("link", name="type in the error").click()
    page.locator("#errors").get_by_label("Error, %").first.fill("1,5")
    page.locator("#errors").get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(
        "The problem is variance (31.8 points)"
    )

    page.get_by_role("link", name="the pipeline's stages").click()
    form = page.locator("#stages")
    for name, needs in (("Detect", "Classify"), ("Classify", "Detect")):
        form.get_by_role("button", name="Add a stage").click()
        page.keyboard.type(name)
        form.get_by_label("Needs these stages").last.fill(needs)
    form.get_by_role("button", name="Save").click()
    expect(form.get_by_role("alert")).to_contain_text("in a circle")
    form.get_by_label("Needs these stages").first.fill("")
    form.get_by_role("button", name="Save").click()

    page.get_by_role("link", name="Sheet", exact=True).click()
    grid = SheetPage(page)
    detect, classify = (each["id"] for each in sheet.rest.get(sheet.path)["categories"][2:])
    grid.press("3", "4")
    expect(grid.box(0, detect)).to_have_text("")
    expect(grid.total("share", f"category.{classify}")).to_have_text("100%1 of 1")
    grid.press("Control+z")
    grid.saved()
    assert sheet.rows()[0]["tags"] == [detect]


def test_a_member_labels_blind_by_keyboard(sheet, signed_in):
    page = signed_in(f"/runs/{sheet.run}/diagnose/")
    page.get_by_label("Examples for members to label blind").fill("4")
    page.get_by_role("button", name="Draw").click()
    page.get_by_role("link", name="Label 4 examples").click()
    for number in range(1, 5):
        expect(page.get_by_role("heading", level=1)).to_have_text(f"Example {number} of 4")
        expect(page.get_by_label("Its label")).to_be_focused()
        shown = int(page.get_by_text("A photo from the zoo").inner_text()[-5:])
        page.keyboard.type(f"{files.CLASSES[(shown + (number == 1)) % 3]}\n")
    expect(page.get_by_role("row", name="admin")).to_contain_text("25.0%")
