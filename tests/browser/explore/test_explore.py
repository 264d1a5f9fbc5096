from playwright.sync_api import expect

from tests.support import files
from tests.support.pages import SheetPage


def test_from_suggestions_to_categories(admin, signed_in):
    texts = ("A lynx in the deep snow", "A dog on a sunny beach")
    columns = {
        "time": lambda n: "night" if n < 20 else "day",
        "text": lambda n: f"{texts[n % 2]} {n}",
    }
    sheet = admin.sheet(files.predictions(200, 30, **columns))
    sheet.edit(*({"example": f"ex-0000{n}", "comment": "snow"} for n in (0, 2)))
    page = signed_in(f"/runs/{sheet.run}/explore/")
    page.get_by_role("row", name="time = night").get_by_role("button").click()
    page.get_by_label("Name of the proposed category").fill("Snowy")
    page.get_by_role("button", name="Accept").click()
    page.get_by_title("cat taken for dog").click()
    grid = SheetPage(page)
    expect(page.locator("#counts")).to_have_text("10 of 30 rows")

    page.get_by_role("button", name="Label: cat").click()
    page.get_by_role("button", name="Prediction: dog").click()
    expect(page.locator("#counts")).to_have_text("30 rows")
    grid.press("k")
    grid.type("Snowy\n")
    expect(page.get_by_role("button", name="Most like Snowy first")).to_be_visible()
    expect(grid.cell(8, "inputs.text")).to_contain_text("snow")
    page.get_by_role("link", name="Findings").click()
    expect(page.get_by_role("row", name="time = night")).to_contain_text(
        "A rule, on all of eyeball"
    )


def test_making_a_category_restores_an_archived_one(admin, signed_in):
    columns = {
        "time": lambda n: "night" if n < 20 else "day",
        "status": lambda n: "FAIL" if n < 30 else "PASS",
        "loss": lambda n: n % 7,
    }
    sheet = admin.sheet(files.predictions(200, 30, **columns))
    night = sheet.category("Night", conditions=[{"column": "time", "op": "=", "value": "night"}])
    admin.patch(f"categories/{night}/", archived=True)
    page = signed_in(f"/runs/{sheet.run}/explore/")
    expect(page.locator("#giveaways")).to_contain_text("status")
    page.get_by_role("button", name="Make a category").click()
    expect(page.get_by_role("link", name="See in Findings")).to_be_visible()
    listed = admin.get(f"projects/{sheet.project}/categories/")["results"]
    assert [each["id"] for each in listed] == [night]


def test_a_bare_file_is_offered_nothing_that_it_cannot_have(admin, signed_in):
    sheet = admin.sheet(b"label,prediction\n" + b"a,a\nb,b\n" * 20 + b"a,b\nb,a\n")
    page = signed_in(f"/runs/{sheet.run}/explore/")
    expect(page.get_by_text("Searched: label.")).to_be_visible()
    expect(page.get_by_text("More like these")).to_have_count(0)
    page = signed_in(f"/sheets/{sheet.id}/")
    expect(page.locator("#counts")).to_have_text("2 rows")
    SheetPage(page).press("k")
    expect(page.locator("#toast")).to_contain_text("no inputs")
    tiny = admin.sheet(b"label,prediction\na,a\nb,b\na,b\n")
    page = signed_in(f"/runs/{tiny.run}/explore/")
    expect(page.get_by_role("heading", level=1)).to_contain_text("too few examples")
