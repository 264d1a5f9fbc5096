from playwright.sync_api import expect

from tests.support import files

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def tagged(sheet, category):
    return [row["position"] for row in sheet.rows(category=category)]


def paste(grid, text):
    grid.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    grid.press("Control+v")


def test_the_keys_move_real_focus(sheet, open_sheet):
    grid = open_sheet(sheet)
    for keys, row, column in [
        (["ArrowDown", "ArrowRight"], 1, f"category.{sheet.dark}"),
        (["End"], 1, "comments"),
        (["Tab"], 2, "position"),
        (["Shift+Tab", "Home"], 1, "position"),
        (["PageDown", "PageDown", "PageDown"], 29, "position"),
        (["Control+Home", "Control+ArrowRight"], 0, "comments"),
    ]:
        grid.press(*keys)
        expect(grid.cell(row, column)).to_be_focused()


def test_ranges_fill_down_undo_and_redo(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.press("Shift+ArrowDown", "Shift+ArrowRight", "Space")
    grid.cell(4, f"category.{sheet.blurry}").hover(position={"x": 5, "y": 5})
    grid.page.mouse.down()
    grid.cell(6, f"category.{sheet.blurry}").hover(position={"x": 5, "y": 5})
    grid.page.mouse.up()
    expect(grid.page.locator("#counts")).to_have_text("30 rows · 3 selected")
    grid.press("Space", *["ArrowRight", "ArrowLeft"], *["Shift+ArrowDown"] * 2, "Control+d")
    grid.saved()
    assert (tagged(sheet, sheet.blurry), tagged(sheet, sheet.dark)) == (
        [0, 1, 4, 5, 6, 7, 8],
        [0, 1],
    )

    grid.press("Control+z", "Control+z", "Control+z", "Control+y")
    grid.saved()
    assert tagged(sheet, sheet.blurry) == tagged(sheet, sheet.dark) == [0, 1]
    assert sheet.report()["reviewed"] == 0


def test_undo_leaves_what_a_teammate_changed_since(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.press("Shift+ArrowDown", "m")
    grid.saved()
    sheet.judge(sheet.ids()[:1], "ambiguous")
    expect(grid.cell(0, "verdict")).to_have_text("~")
    grid.press("Control+z")
    grid.saved()
    assert [row["verdict"] for row in sheet.rows()[:2]] == ["ambiguous", None]


def test_copy_and_paste_with_other_spreadsheets(sheet, open_sheet):
    grid = open_sheet(sheet, **CLIPBOARD)
    paste(grid, 'TRUE\t\tx\t"Two\nlines, ""quoted"""\r\n0\t✓\tambiguous\t=2+3\r\n')
    grid.saved()
    found = [(row["tags"], row["verdict"], row["comments"][0]["text"]) for row in sheet.rows()[:2]]
    assert found == [
        ([sheet.blurry], "mislabeled", 'Two\nlines, "quoted"'),
        ([sheet.dark], "ambiguous", "=2+3"),
    ]

    grid.press("Shift+ArrowDown", "Shift+End", "Control+c")
    copied = grid.page.evaluate("navigator.clipboard.readText()")
    assert copied == '1\t\tmislabeled\t"Two\nlines, ""quoted"""\n0\t1\tambiguous\t\'=2+3'
    revision = sheet.rest.get(sheet.path)["revision"]
    grid.press("Control+v")
    paste(grid, "1\t1\nmaybe\t1")
    expect(grid.page.locator("#toast")).to_contain_text("“maybe” is no yes or no (row 2")
    grid.press("Control+Home")
    paste(grid, f"{sheet.ids()[1]}\t\t\t\t1\t1")
    expect(grid.page.locator("#toast")).to_contain_text("Sort the rows as they were")
    assert sheet.rest.get(sheet.path)["revision"] == revision


def test_a_filter_lives_in_the_url_and_bounds_bulk_edits_and_exports(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.press("/")
    grid.type("number 0001\n")
    expect(grid.page.locator("#counts")).to_have_text("10 of 30 rows")
    grid.press("f")
    grid.type("label: dog\n")
    expect(grid.page.locator("#counts")).to_have_text("4 of 30 rows")
    grid.page.locator(".head", has_text="text").click()
    expect(grid.page.locator(".head", has_text="text")).to_have_text("text↑")
    grid.reload()
    grid.press("Control+a", "1")
    grid.saved()
    expected = ["ex-00010", "ex-00013", "ex-00016", "ex-00019"]
    assert sorted(sheet.ids(category=sheet.blurry)) == expected

    grid.page.get_by_text("Export", exact=True).click()
    with grid.page.expect_download() as download:
        grid.page.get_by_role("link", name="CSV", exact=True).click()
    assert [row["id"] for row in files.from_csv(download.value.path().read_bytes())] == expected


def test_a_click_on_a_total_shows_its_rows(sheet, open_sheet):
    sheet.tag(sheet.ids()[3:6], sheet.dark)
    sheet.review(sheet.ids())
    grid = open_sheet(sheet)
    grid.total("share", f"category.{sheet.dark}").get_by_text("10%").click()
    expect(grid.page.locator("#counts")).to_have_text("3 of 30 rows")
    grid.is_on_row(4)


def test_columns_are_resized_moved_and_hidden_and_stay_so(sheet, open_sheet):
    grid = open_sheet(sheet)
    page = grid.page

    def header(column):
        return page.locator(f'.ag-header-cell[col-id="{column}"]')

    def drag(source, distance):
        box = source.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + distance, y, steps=12)
        page.mouse.up()

    width = header("label").bounding_box()["width"]
    drag(header("label").locator(".ag-header-cell-resize"), 50)
    drag(header(f"category.{sheet.dark}"), -100)
    expect(header(f"category.{sheet.dark}")).to_have_text("1Dark")
    assert "ordering" not in page.url
    grid.press("o")
    page.get_by_role("checkbox", name="Blurry").uncheck()
    page.get_by_label("Move Comments earlier").press("Enter")
    grid.press("Escape")
    grid.reload()
    assert abs(header("label").bounding_box()["width"] - width - 50) <= 2
    assert header("comments").bounding_box()["x"] < header("verdict").bounding_box()["x"]
    expect(header(f"category.{sheet.blurry}")).to_have_count(0)

    grid.press("1", "Enter")
    grid.saved()
    assert (sheet.rows()[0]["tags"], sheet.rows()[0]["covers"]) == ([sheet.dark], [sheet.dark])


def test_all_of_100000_errors_scroll_and_are_marked_as_not_counted(admin, open_sheet):
    sheet = admin.sheet(files.predictions(100_001, 100_000), eyeball="all")
    grid = open_sheet(sheet)
    fetched = []
    grid.page.on("request", lambda request: "/rows/" in request.url and fetched.append(request.url))
    grid.page.get_by_role("button", name="All errors 100,000").click()
    expect(grid.page.locator("#counts")).to_have_text("100,000 rows")
    grid.press("Control+ArrowDown")
    expect(grid.cell(99_999, "position")).to_have_text("100000not counted")
    expect(grid.page.locator("#row-marks")).to_contain_text("Outside the sample")
    assert len(fetched) < 6


def test_letters_in_a_comments_cell_are_text_and_delete_clears_them(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.cell(2, "comments").click()
    grid.type("maybe a typo\n")
    grid.saved()
    row = sheet.rows()[2]
    assert (row["verdict"], row["comments"][0]["text"]) == (None, "maybe a typo")
    grid.press("ArrowUp", "Delete")
    expect(grid.cell(2, "comments")).to_have_text("")


def test_a_number_key_keeps_its_meaning_when_a_category_goes(sheet, admin, open_sheet):
    grid = open_sheet(sheet)
    admin.patch(f"categories/{sheet.blurry}/", archived=True)
    expect(grid.box(0, sheet.blurry)).to_have_count(0)
    grid.press("2")
    expect(grid.box(0, sheet.dark)).to_have_text("✓")
