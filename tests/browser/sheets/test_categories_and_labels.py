from playwright.sync_api import expect


def categories(sheet):
    return {each["name"]: each for each in sheet.rest.get(sheet.path)["categories"]}


def test_past_nine_categories_typing_finds_or_makes_one(sheet, open_sheet):
    tenth = [sheet.category(f"Kind {letter}") for letter in "ABCDEFGH"][-1]
    grid = open_sheet(sheet)
    grid.type("tkind h\ntReflection\n\n")
    grid.is_on_row(2)
    grid.saved()
    made, row = categories(sheet)["Reflection"]["id"], sheet.rows()[0]
    assert row["tags"] == [tenth, made]
    assert made in row["covers"]


def test_a_category_is_made_from_selected_rows_and_then_described(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.press("x", "ArrowDown", "ArrowDown", "x")
    grid.new_category("Fence")
    grid.page.locator(".head", has_text="Fence").wait_for()
    grid.press("Escape", "ArrowRight", "ArrowRight", "e", "Tab")
    for text in ("Bars in front", "Crop them out"):
        grid.type(text)
        grid.press("Tab")
    grid.press("ArrowRight", "Enter")
    grid.closed()
    fence = categories(sheet)["Fence"]
    assert (fence["definition"], fence["idea"], fence["colour"]) == (
        "Bars in front",
        "Crop them out",
        "teal",
    )
    assert [row["position"] for row in sheet.rows(category=fence["id"])] == [0, 2]
    expect(grid.page.locator("#row-marks")).to_contain_text("Fence meansBars in front")


def test_a_category_is_made_from_comments(sheet, open_sheet):
    for at, text in ((0, "Rain"), (4, "Heavy rain here"), (5, "Snow")):
        sheet.edit({"example": sheet.ids()[at], "comment": text})
    grid = open_sheet(sheet)
    grid.page.get_by_role("button", name="Make a category").click()
    grid.press("Enter")
    grid.closed()
    grid.saved()
    assert [row["position"] for row in sheet.rows(category=categories(sheet)["Rain"]["id"])] == [
        0,
        4,
    ]


def test_renaming_to_a_taken_name_offers_a_merge(sheet, open_sheet):
    sheet.tag(sheet.ids()[:2], sheet.blurry)
    grid = open_sheet(sheet)
    grid.press("e")
    grid.type("dark\n")
    expect(grid.page.locator("#picker")).to_contain_text("“Dark” exists. Merge “Blurry” into it?")
    grid.press("Enter")
    expect(grid.page.locator("#merge-dialog")).to_be_visible()
    grid.press("Enter")
    expect(grid.box(1, sheet.dark)).to_have_text("✓")
    assert list(categories(sheet)) == ["Dark"]


def test_a_category_is_split_in_the_gallery(sheet, open_sheet):
    sheet.tag(sheet.ids()[2:7], sheet.blurry)
    sheet.review(sheet.ids())
    grid = open_sheet(sheet)
    grid.press("e")
    grid.page.get_by_role("button", name="Split…").click()
    expect(grid.page.locator(".tile")).to_have_count(5)
    grid.press("Space", "ArrowRight", "Space", "Control+Enter")
    grid.type("Motion\n")
    expect(grid.total("share", f"category.{sheet.blurry}")).to_have_text("10%3 of 30")
    expect(grid.total("share", f"category.{categories(sheet)['Motion']['id']}")).to_have_text(
        "7%2 of 30"
    )


def test_a_category_is_archived_and_brought_back(sheet, open_sheet):
    sheet.tag(sheet.ids()[:1], sheet.blurry)
    grid = open_sheet(sheet)
    grid.press("e")
    grid.page.get_by_role("button", name="Archive", exact=True).click()
    expect(grid.box(0, sheet.blurry)).to_have_count(0)
    grid.press("o")
    grid.page.get_by_role("button", name="Archived categories…").click()
    grid.page.get_by_role("option", name="Blurry").click()
    expect(grid.box(0, sheet.blurry)).to_have_text("✓")


def test_a_late_category_is_settled_in_one_pass(sheet, open_sheet):
    sheet.review(sheet.ids()[:25])
    grid = open_sheet(sheet)
    expect(grid.page.locator("#saturated")).to_be_visible()
    grid.new_category("Fence")
    grid.press("Enter")
    fence = categories(sheet)["Fence"]["id"]
    expect(grid.box(24, fence)).to_have_text("?")
    expect(grid.page.locator("#saturated")).to_be_hidden()
    grid.page.get_by_role("button", name="Recheck 25").click()
    grid.tile(3).click()
    grid.press("ArrowRight", "Space")
    grid.page.get_by_role("button", name="These have it, the rest do not").click()
    expect(grid.total("share", f"category.{fence}")).to_have_text("12%3 of 26")


def test_verdicts_take_one_key_and_the_right_label_one_more(sheet, open_sheet):
    grid = open_sheet(sheet)
    rows = sheet.rows()
    third = ({"cat", "dog", "lynx"} - {rows[3]["label"], rows[3]["prediction"]}).pop()
    grid.press("m", "Enter", "m", "l")
    expect(grid.page.get_by_role("option")).to_contain_text(
        [f"{rows[1]['prediction']}the prediction", "No class fits"]
    )
    grid.type("\n\nlno class\n\nl")
    grid.page.get_by_role("option", name=third).click()
    grid.type("\na\n")
    grid.saved()
    assert [(row["verdict"], row["corrected_label"]) for row in sheet.rows()[:5]] == [
        ("mislabeled", None),
        ("mislabeled", rows[1]["prediction"]),
        ("no_class_fits", None),
        ("mislabeled", third),
        ("ambiguous", None),
    ]
    expect(grid.cell(4, "verdict").get_by_role("img")).to_have_accessible_name(
        "Mislabeled: ambiguous"
    )
