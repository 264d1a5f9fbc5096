"""The report to hand on: downloading it, and reading it on paper and on a phone."""

from playwright.sync_api import expect

from tests.support import files


def test_the_report_downloads_while_a_teammate_tags(sheet, signed_in):
    page = signed_in(f"/sheets/{sheet.id}/findings/")
    page.get_by_text("Share report").click()
    sheet.review(sheet.ids()[:5])
    expect(page.locator("h1")).to_contain_text("5 of 30 sampled errors")
    link = page.get_by_text("One HTML file")
    expect(link).to_be_visible(timeout=1000)
    sheet.review(sheet.ids()[5:7])
    with page.expect_download() as download:
        link.dblclick()
    assert download.value.suggested_filename == "Zoo-predictions-findings.html"
    assert "7 of 30 sampled errors are reviewed" in download.value.path().read_text()


def test_the_html_report_fits_a4_and_a_phone(admin, browse):
    sheet = admin.sheet(files.predictions(400, 100))
    admin.post(
        f"projects/{sheet.project}/objective/", optimise=[{"metric": "macro_f1"}], reason="Rare"
    )
    names = ["Reflections on wet or polished surfaces", "Unbroken_" * 8]
    categories = [sheet.category(name, effort_days=2.5, idea="More data") for name in names]
    for each, rows in ((sheet, 40), (sheet.controls(), 10)):
        for n, category in enumerate(categories):
            each.tag(each.ids()[n * 20 :][:rows], category)
        each.review(each.ids())
    admin.computed(f"runs/{sheet.run}/diagnosis/")
    sheet.report()
    page = browse()
    page.set_content(admin.when_ready(f"{sheet.path}report.html").text)
    sticking_out = """() => [...document.querySelectorAll(".card :is(td, th, p, svg)")]
        .filter((each) => each.getBoundingClientRect().right >
            each.closest(".card").getBoundingClientRect().right)
        .map((each) => each.textContent.trim())"""
    # A4 is 210 mm wide, which leaves 688 px between margins of 14 mm.
    for media, width in (("print", 688), ("screen", 390), ("screen", 768)):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(sticking_out) == []
