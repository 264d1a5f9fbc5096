"""A key or a checkbox acts on what is on screen."""

import pytest
from playwright.sync_api import expect


def tagged(sheet, category):
    return [row["position"] for row in sheet.rows(category=category)]


def line(page, name):
    return page.page.locator(".check-line", has_text=name)


@pytest.mark.parametrize("view", ["Focus", "Grid"])
def test_a_tile_clicked_earlier_is_not_tagged_from_another_view(sheet, open_sheet, view):
    page = open_sheet(sheet, query="?view=gallery")
    page.tile(3).click()
    page.page.get_by_role("button", name=view).click()
    page.press("ArrowDown", "1", "m")
    page.saved()
    assert tagged(sheet, sheet.blurry) == [4]
    assert [row["position"] for row in sheet.rows(verdict="mislabeled")] == [4]


def test_focus_acts_only_on_the_row_that_it_shows(sheet, open_sheet):
    page = open_sheet(sheet)
    page.press("Shift+ArrowDown", "Shift+ArrowDown", "v", "1")
    page.press("Shift+ArrowDown", "x", "Control+a", "ArrowDown")
    line(page, "Dark").click()
    page.saved()
    assert (tagged(sheet, sheet.blurry), tagged(sheet, sheet.dark)) == ([2], [4])


def test_picked_tiles_outlast_a_look_in_focus_but_not_a_move_there(sheet, open_sheet):
    page = open_sheet(sheet, query="?view=gallery")
    page.tile(1).click()
    page.tile(3).click()
    page.press("Shift+V", "v")
    expect(page.page.locator("#counts")).to_have_text("30 rows · 2 selected")
    page.press("Shift+V", "ArrowDown", "v", "1")
    page.saved()
    assert tagged(sheet, sheet.blurry) == [4]


def test_moving_on_from_tagged_tiles_drops_them(sheet, open_sheet):
    page = open_sheet(sheet, query="?view=gallery")
    page.tile(1).click()
    page.press("1", "ArrowRight", "2")
    page.saved()
    assert (tagged(sheet, sheet.blurry), tagged(sheet, sheet.dark)) == ([1], [2])


def test_every_tile_that_looks_selected_is_tagged(sheet, open_sheet):
    page = open_sheet(sheet, query="?view=gallery")
    page.press("Space", "ArrowRight", "ArrowRight", "Shift+ArrowRight")
    expect(page.page.locator(".tile[aria-selected=true]")).to_have_count(3)
    page.press("1")
    page.saved()
    assert tagged(sheet, sheet.blurry) == [0, 2, 3]


def test_the_panels_checkboxes_say_which_rows_they_tick(sheet, open_sheet):
    page = open_sheet(sheet, query="?view=gallery")
    page.tile(1).click()
    page.press("ArrowRight")
    page.is_on_row(3)
    line(page, "Blurry").click()
    page.saved()
    assert tagged(sheet, sheet.blurry) == [2]

    page.tile(5).click()
    page.tile(2).click()
    expect(page.page.locator("#checklist")).to_contain_text("The 3 selected rows")
    expect(line(page, "Blurry")).to_have_attribute("aria-pressed", "mixed")
    line(page, "Dark").click()
    page.saved()
    assert tagged(sheet, sheet.dark) == [1, 2, 5]
