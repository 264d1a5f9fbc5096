"""A double click in the sheet does what one click does."""

from playwright.sync_api import expect

from tests.support import files


def double_click(page, target, between=lambda: None):
    """`between` waits for what the first click does, as a person's pause of 200 ms would."""
    target.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        between()


def test_done_reviews_one_row(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.page.locator("#done").dblclick()
    grid.saved()
    assert [row["position"] for row in sheet.rows(reviewed=True)] == [0]
    grid.ready()
    grid.page.locator("#done").click()
    grid.is_on_row(3)


def test_the_second_click_does_not_fall_through_a_dialog(admin, open_sheet):
    sheet = admin.sheet(files.predictions(300, 220), eyeball="all")
    gallery = open_sheet(sheet, query="?view=gallery")
    page = gallery.page
    double_click(page, page.locator("#draw"))
    double_click(page, page.get_by_role("button", name="Draw", exact=True), gallery.closed)
    expect(page.locator("#counts")).to_have_text("150 rows")
    gallery.press("f")
    double_click(page, page.get_by_role("option", name="Not reviewed"), gallery.closed)
    expect(page.locator("#counts")).to_have_text("150 of 150 rows")
    assert admin.get(sheet.path)["sample"] == 150


def test_a_box_a_tile_and_a_header_change_once(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.box(2, sheet.dark).dblclick()
    grid.press("v", "v")
    grid.tile(4).dblclick()
    expect(grid.tile(4)).to_have_attribute("aria-selected", "true")
    grid.page.locator(".check-line", has_text="Blurry").dblclick()
    grid.saved()
    assert [row["tags"] for row in sheet.rows()[2:5]] == [[sheet.dark], [], [sheet.blurry]]
    grid.press("v")
    header = grid.page.locator(".head", has_text="Label").first
    double_click(grid.page, header, lambda: expect(header).to_have_text("Label↑"))


def test_a_double_click_on_a_comments_cell_still_starts_a_comment(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.cell(1, "comments").dblclick()
    expect(grid.page.locator("#comment")).to_be_focused()
