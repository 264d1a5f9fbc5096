from playwright.sync_api import expect

from tests.support import files
from tests.support.pages import SheetPage


def test_from_a_new_run_to_its_tagged_regressions(sheet, admin, signed_in):
    sheet.tag(sheet.ids(), sheet.blurry)
    sheet.review(sheet.ids())
    rows = files.examples(90, 32)
    for row in rows[:20]:
        row["prediction"] = row["label"]
    second = admin.sheet(files.to_csv(rows), sheet.project, name="v2")
    page = signed_in(f"/sheets/{second.id}/")
    expect(page.locator("#reviewed")).to_have_text("10 of 12 reviewed")
    expect(page.locator("#grid").get_by_text("carried")).to_have_count(10)
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("it fixes 20 and breaks 2")
    page.get_by_role("link", name="Broken").click()
    broken = SheetPage(page)
    expect(page.locator("#counts")).to_have_text("2 of 12 rows")
    expect(broken.cell(0, "other")).to_have_text(broken.cell(0, "label").inner_text())
    broken.press("2", "Enter", "2", "Enter")
    broken.saved()
    assert second.figures(sheet.dark)["share"]["value"] == 2 / 12


def test_an_owner_chooses_the_metric_and_a_refused_form_keeps_its_text(sheet, signed_in):
    page = signed_in(f"/runs/{sheet.run}/")
    page.get_by_label("One on each line").fill("latency = 120\nsize = 3")
    page.get_by_role("button", name="Save figures").click()
    page.goto(page.url.replace(f"runs/{sheet.run}", f"projects/{sheet.project}/leaderboard"))
    page.get_by_text("Change the metric").click()
    page.get_by_label("Metric", exact=True).select_option("recall")
    page.get_by_placeholder("class").fill("owl")
    page.get_by_role("button", name="Add a threshold").click()
    page.get_by_label("Metric", exact=True).last.select_option("figure")
    page.get_by_placeholder("name, such as").fill("latency")
    page.get_by_label("Threshold", exact=True).fill("100")
    page.get_by_label("Why the change?").fill("Cats matter most")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert").first).to_contain_text(
        "No eyeball example has the class “owl”"
    )
    page.get_by_placeholder("class").fill("cat")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#board")).to_contain_text("Its latency is 120, and must be at most 100.")
    expect(page.get_by_text("“Cats matter most”")).to_be_visible()
    page.get_by_role("link", name="Findings").click()
    expect(page.get_by_role("columnheader", name="Ceiling in recall of “cat”")).to_be_visible()
