"""Themes, accessibility and a small laptop, on the demo."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import files, services
from tests.support.pages import SheetPage
from tests.support.server import Installation

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
LAPTOP = {"width": 1280, "height": 680}
PAGES = [
    "",
    "account/",
    "projects/1/",
    "projects/1/team/",
    "projects/1/import/",
    "runs/1/",
    "sheets/1/findings/",
    "sheets/1/opinions/",
    "sheets/1/review/",
    "sheets/1/labels/",
    "runs/2/compare/",
    "projects/1/leaderboard/",
    "runs/2/dev-set/",
    *(f"runs/{run}/diagnose/" for run in (1, 3, 4, 6)),
    "runs/6/diagnose/inputs/",
    "trials/1/",
    "runs/1/explore/",
    "audits/1/",
    "nowhere/",
]


@pytest.fixture(scope="module")
def demo(tmp_path_factory, chromium):
    with Installation(tmp_path_factory.mktemp("demo")) as installation:
        rest = installation.serve(command="demo").rest()
        rest.audit(1, "blackbox", size=3)
        rest.post("runs/1/trials/", size=3)
        yield installation


def violations(page):
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run()")["violations"]
    return [
        (page.url, each["id"], node["html"][:150], node["failureSummary"])
        for each in found
        for node in each["nodes"][:2]
    ]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_no_page_view_or_dialog_has_an_axe_violation(demo, browse, theme):
    services.need(AXE.exists(), "axe-core (npm install)")
    page = browse(demo.address, color_scheme=theme, viewport=LAPTOP)
    found = violations(page)
    page.goto(demo.sign_in_link())
    for path in PAGES:
        page.goto(f"{demo.address}/{path}")
        expect(page.locator("#await-job")).to_have_count(0)
        found += violations(page)
    page.goto(f"{demo.address}/sheets/1/")
    sheet = SheetPage(page)
    sheet.type("cSeen\n")
    sheet.press("ArrowUp")
    expect(sheet.total("share", "verdict")).to_contain_text("%")
    for _ in range(3):
        found += violations(page)
        sheet.press("v")
    for key in "?nedtlfozhk":
        sheet.press(key)
        expect(page.locator("dialog[open]")).to_be_visible()
        found += violations(page)
        sheet.press("Escape")
        sheet.closed()
    assert found == []


def test_the_chosen_theme_beats_the_systems_and_stays(demo, browse):
    page = browse(demo.sign_in_link(), color_scheme="light")
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.get_by_label("Account of admin").click()
    page.get_by_role("button", name="Dark").click()
    page.goto(f"{demo.address}/sheets/1/")
    SheetPage(page)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
    expect(page.locator(".ag-root-wrapper")).to_have_css("background-color", "rgb(26, 30, 40)")


def test_the_sheet_fits_a_small_laptop_under_a_strict_policy(demo, browse):
    page = browse(demo.sign_in_link(), viewport=LAPTOP)
    policy = page.goto(f"{demo.address}/sheets/1/").headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    sheet = SheetPage(page)
    for part in (
        sheet.total("ceiling", "verdict"),
        sheet.cell(5, "label"),
        page.locator("#done"),
        page.locator(".hints"),
    ):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.locator(".toolbar").bounding_box()["height"] < 40


def test_empty_and_failed_states_say_what_to_do(admin, sheet, signed_in):
    perfect = admin.sheet(files.predictions(5, 0))
    expect(signed_in(f"/sheets/{perfect.id}/").locator("#nothing")).to_contain_text(
        "no errors to look at"
    )

    page = signed_in(f"/sheets/{sheet.id}/?search=nothing+like+it")
    page.get_by_role("button", name="Clear the filters").click()
    expect(page.locator("#counts")).to_have_text("30 rows")

    page.route("**/rows/*", lambda route: route.abort())
    page.reload()
    expect(page.locator("#nothing")).to_contain_text("Check that Eyeball is running")
    page.unroute_all()
    SheetPage(page)


def test_no_page_scrolls_sideways_on_a_phone(demo, browse):
    page = browse(demo.sign_in_link(), viewport={"width": 390, "height": 800})
    too_wide = {}
    for path in [*PAGES, "sheets/1/"]:
        page.goto(f"{demo.address}/{path}")
        expect(page.locator("#await-job")).to_have_count(0)
        if path == "sheets/1/":
            SheetPage(page)
        if (width := page.evaluate("document.documentElement.scrollWidth")) > 390:
            too_wide[path] = width
    assert too_wide == {}
