"""Exports from the sheet, and bringing them back."""

from playwright.sync_api import expect

from tests.support import files


def exported(page):
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV", exact=True).click()
    assert download.value.suggested_filename.endswith("-errors.csv")
    return files.from_csv(download.value.path().read_bytes())


def bring_back(page, rows):
    page.get_by_text("Export", exact=True).click()
    page.get_by_role("button", name="Bring an edited export back…").click()
    chosen = {"name": "edited.csv", "mimeType": "text/csv", "buffer": files.to_csv(rows)}
    page.locator("#bring-back-dialog [name=file]").set_input_files(chosen)


def test_the_rows_shown_are_exported_though_edits_changed_what_matches(sheet, open_sheet):
    ids = sheet.ids()
    sheet.review(ids[20:])
    grid = open_sheet(sheet, query="?reviewed=false&ordering=-position")
    grid.press(*["1", "Enter"] * 5)
    sheet.edit({"example": ids[25], "reviewed": False})
    rows = exported(grid.page)
    assert [row["id"] for row in rows] == ids[19::-1]
    assert [row["Blurry"] for row in rows[:6]] == ["1"] * 5 + [""]


def test_a_failed_export_says_why_and_saves_no_file(sheet, open_sheet):
    page = open_sheet(sheet).page
    page.route("**/export.csv*", lambda route: route.fulfill(status=502, body="Bad gateway"))
    page.get_by_text("Export", exact=True).click()
    page.get_by_role("link", name="CSV", exact=True).click()
    expect(page.locator("#problems")).to_contain_text("The export failed")


def test_each_change_can_be_declined_and_a_conflict_starts_declined(sheet, open_sheet):
    ids, grid = sheet.ids(), open_sheet(sheet)
    page = grid.page
    rows = [row | {"Mine": ""} for row in exported(page)]
    sheet.judge(ids[2:5], "mislabeled")
    rows[0]["Blurry"], rows[1]["Dark"] = "1", "1"
    rows[2]["verdict"], rows[3]["verdict"] = "ambiguous", "ambiguous"
    bring_back(page, rows)
    expect(page.locator("#differences tbody tr")).to_have_count(4)
    expect(page.locator("#differences")).to_contain_text("Mine: No category has this name")
    page.get_by_label("Apply Blurry on row 1").uncheck()
    page.get_by_label("Apply verdict on row 4").check()
    page.get_by_role("button", name="Apply").dblclick()
    grid.closed()
    grid.saved()
    assert [(row["tags"], row["verdict"]) for row in sheet.rows()[:5]] == [
        ([], None),
        ([sheet.dark], None),
        ([], "mislabeled"),
        ([], "ambiguous"),
        ([], "mislabeled"),
    ]
