from playwright.sync_api import expect


def test_the_dialog_shows_the_result_of_each_choice_first(sheet, open_sheet):
    ids = sheet.ids()
    sheet.tag(ids[:8], sheet.blurry)
    sheet.review(ids[:22])
    fuzzy = sheet.category("Fuzzy")
    sheet.tag(ids[22:23], fuzzy)
    sheet.review(ids[22:23])
    grid = open_sheet(sheet)
    grid.press("ArrowRight", "ArrowRight", "e")
    grid.page.get_by_role("button", name="Merge into…").click()
    grid.type("blurry\n")
    dialog = grid.page.locator("#merge-dialog")
    expect(dialog.locator("#merge-same")).to_contain_text("9 of 23 checked rows (39%)")
    expect(dialog.locator("#merge-widened")).to_contain_text("14 rows will need a recheck")
    assert len(sheet.rest.get(sheet.path)["categories"]) == 3
    dialog.get_by_role("button", name="Merge").dblclick()
    expect(grid.total("share", f"category.{sheet.blurry}")).to_have_text("39%9 of 23")


def test_a_category_keeps_its_key_after_a_merge_and_a_reload(sheet, admin, open_sheet):
    fence = sheet.category("Fence")
    grid = open_sheet(sheet)
    admin.post(f"categories/{sheet.blurry}/merge/", into=sheet.dark)
    expect(grid.box(0, sheet.blurry)).to_have_count(0)
    grid.reload()
    grid.press("1", "3", "Enter", "2", "Enter")
    grid.saved()
    assert [row["tags"] for row in sheet.rows()[:2]] == [[fence], [sheet.dark]]


def test_a_tick_cleared_offline_stays_cleared_after_a_merge(sheet, admin, open_sheet):
    grid = open_sheet(sheet)
    grid.page.context.set_offline(True)
    grid.press("1", "1", "Enter", "1", "Enter")
    admin.post(f"categories/{sheet.blurry}/merge/", into=sheet.dark)
    grid.page.context.set_offline(False)
    grid.saved()
    assert [row["tags"] for row in sheet.rows()[:2]] == [[], [sheet.dark]]
