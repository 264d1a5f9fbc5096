from playwright.sync_api import expect

from tests.support import files


def reviewed(sheet):
    return [row["position"] for row in sheet.rows() if row["reviewed"]]


def test_moving_on_reviews_a_row_edited_by_hand_but_not_a_bulk_edit(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.press("ArrowDown", "1", "ArrowDown", "ArrowDown", "Shift+ArrowDown", "2", "ArrowDown")
    grid.box(8, sheet.dark).click()
    grid.cell(9, "label").click()
    grid.saved()
    assert reviewed(sheet) == [1, 8]
    assert [row["position"] for row in sheet.rows(category=sheet.dark)] == [3, 4, 8]


def test_a_held_enter_reviews_one_row(sheet, open_sheet):
    grid = open_sheet(sheet)
    for _ in range(5):
        grid.page.keyboard.down("Enter")
    grid.saved()
    assert reviewed(sheet) == [0]


def test_drawing_more_extends_the_sheet(admin, open_sheet):
    sheet = admin.sheet(files.predictions(400, 180))
    grid = open_sheet(sheet)
    grid.press("d", "Enter")
    grid.closed()
    grid.press("Control+ArrowDown")
    grid.is_on_row(150)
    expect(grid.page.locator("#reviewed")).to_have_text("0 of 150 reviewed")


def test_a_taken_category_name_is_explained_in_the_form(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.press("n")
    grid.type("blurry\n")
    expect(grid.page.locator("dialog[open]")).to_contain_text("already a category named “Blurry”")


def test_a_viewer_reads_but_cannot_tag(sheet, open_sheet):
    grid = open_sheet(sheet, "teammate", role="viewer")
    grid.press("1", "Enter")
    grid.is_on_row(2)
    expect(grid.page.locator("#toast")).to_contain_text("You are a viewer")
    assert sheet.rest.get(f"{sheet.path}changes/")["rows"] == []


def test_users_text_stays_text(admin, open_sheet):
    markup = "<img src=x onerror=alert(1)></script>"
    sheet = admin.sheet(
        files.to_csv([{"id": markup, "label": markup, "prediction": "b", markup: markup}]),
        name=markup,
    )
    sheet.edit({"example": markup, "comment": markup})
    sheet.tag([markup], sheet.category(markup, definition=markup))
    sheet.review([markup])
    sheet.report()
    grid = open_sheet(sheet)
    expect(grid.cell(0, "label")).to_have_text(markup)
    expect(grid.page.locator("#row-marks")).to_contain_text(markup)
    expect(grid.page.locator("img[src=x]")).to_have_count(0)
    grid.page.get_by_role("link", name="Findings").click()
    expect(grid.page.locator("h1")).to_contain_text(markup)
    expect(grid.page.locator("img[src=x]")).to_have_count(0)


def test_agreeing_with_a_teammate_does_not_clear_their_tick(sheet, open_sheet):
    grid = open_sheet(sheet)
    sheet.tag(sheet.ids()[:1], sheet.blurry)
    expect(grid.box(0, sheet.blurry)).to_have_text("✓")
    grid.press("1")
    expect(grid.page.locator("#toast")).to_contain_text("A teammate has just ticked that")
    expect(grid.box(0, sheet.blurry)).to_have_text("✓")
    grid.press("1")
    expect(grid.box(0, sheet.blurry)).to_have_text("")
