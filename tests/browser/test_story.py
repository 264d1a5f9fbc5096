"""The main job from an empty folder, by keyboard alone, with two accounts."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import files
from tests.support.pages import SheetPage
from tests.support.rest import Sheet

pytestmark = pytest.mark.first_start
# Python runs this first, in the server and in its worker.
NOTE_SOCKETS = """
import sys

def note(event, arguments):
    if event.startswith("socket.") and event not in ("socket.__new__", "socket.gethostname"):
        with open(__file__ + ".log", "a") as log:
            print(event, *arguments, file=log)

sys.addaudithook(note)
"""


def tab_to(page, name):
    """Press Tab until the focus is on the control with this text, then Enter."""
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent.trim()") == name:
            return page.keyboard.press("Enter")
    raise AssertionError(f"The keyboard never reached “{name}”")


def invite_and_join(owner, browse):
    owner.press("Escape")
    tab_to(owner.page, "Team")
    owner.page.wait_for_url("**/team/")
    tab_to(owner.page, "Make an invitation link")
    page = browse(owner.page.locator("#secret").input_value())
    expect(page.get_by_label("Choose a username")).to_be_focused()
    page.keyboard.type("teammate")
    page.keyboard.press("Tab")
    page.keyboard.type("a long passphrase\n")
    return SheetPage(page)


def tell_the_story(eyeball, browse, port=0):
    (eyeball.cwd / "images").mkdir()
    for n in range(100):
        (eyeball.cwd / f"images/{n}.png").write_bytes(files.image(colour=(n * 2, 90, 160)))
    content = files.predictions(1000, 100, image=lambda n: f"images/{n % 100}.png")
    (eyeball.cwd / "predictions.csv").write_bytes(content)
    owner = SheetPage(browse(eyeball.serve("predictions.csv", port=port).link))
    expect(owner.page.locator("#example img")).to_have_js_property("naturalWidth", 28)

    # Rows 1 to 50: 40 are blurry, and the last 4 have a wrong label.
    owner.new_category("Blurry")
    owner.press("c")
    owner.type("Rainy day\n")
    owner.press(*["1", "Enter"] * 39, *["Enter"] * 6, *["m", "Enter"] * 4)
    owner.is_on_row(51)
    owner.saved()

    # Rows 51 to 100: 21 are blurry, 8 show a dog, and 2 have a wrong label.
    teammate = invite_and_join(owner, browse)
    teammate.is_on_row(51)
    teammate.new_category("Dog")
    teammate.press("c")
    teammate.type("A husky\n")
    teammate.press(*["2", "Enter"] * 7, *["1", "Enter"] * 21, *["m", "Enter"] * 2)
    tab_to(owner.page, "Sheet")
    owner.ready()
    owner.press("Control+Home", *["ArrowDown"] * 51)
    expect(owner.box(51, 2)).to_have_text("✓")
    expect(owner.cell(50, "comments")).to_have_text("A husky")

    # They share the last 19: three are kept for the owner, and the teammate is given the rest.
    teammate.press(*["Enter"] * 16)
    expect(owner.page.locator("#reviewed")).to_have_text("97 of 100 reviewed")
    teammate.press("f")
    teammate.type("not reviewed\n")
    expect(teammate.page.locator("#counts")).to_have_text("3 of 100 rows")
    teammate.press("Control+a", "r", "f", "Enter")
    expect(teammate.page.locator("#counts")).to_have_text("100 rows")

    # The first 50 were reviewed before Dog existed.
    expect(owner.total("share", "category.2")).to_contain_text("Recheck 50")
    owner.press("f")
    owner.type("recheck dog\n")
    expect(owner.page.locator("#task")).to_contain_text("Which of these 50 rows have “Dog”?")
    owner.press("Control+Enter")
    for person in (owner, teammate):
        for column, share, ceiling in (
            ("category.1", 61, "6.1"),
            ("category.2", 8, "0.8"),
            ("verdict", 6, "0.6"),
        ):
            expect(person.total("share", column)).to_have_text(f"{share}%{share} of 100")
            expect(person.total("ceiling", column)).to_have_text(ceiling)

    teammate.press("Escape")
    tab_to(teammate.page, "Export")
    with teammate.page.expect_download() as download:
        tab_to(teammate.page, "CSV")
    rows = files.from_csv(download.value.path().read_bytes())
    assert [sum(int(row[name]) for row in rows) for name in ("Blurry", "Dog", "reviewed")] == [
        61,
        8,
        100,
    ]
    assert [row["verdict"] for row in rows].count("mislabeled") == 6
    assert [row["comments"] for row in rows if row["comments"]] == ["Rainy day", "A husky"]
    assert rows == files.from_csv(Sheet(eyeball.rest(), 1).export())

    owner.press("Escape", "Escape")
    tab_to(owner.page, "Findings")
    findings = owner.page.locator("#live")
    expect(findings).to_contain_text("“Blurry” has the largest ceiling")
    expect(findings.locator(".sources tbody tr")).to_contain_text(
        ["61 of 100", "8 of 100", "6 of 100"]
    )
    expect(findings).to_contain_text("10.0% error = 0.6% wrong labels + 9.4% other causes")


@pytest.mark.fast
def test_the_whole_story(eyeball, browse):
    tell_the_story(eyeball, browse)


def test_behind_nginx_with_tls_under_a_path_and_with_no_outside_request(
    eyeball, browse, behind_nginx
):
    (eyeball.folder / "sitecustomize.py").write_text(NOTE_SOCKETS)
    eyeball.environment["PYTHONPATH"] = str(eyeball.folder)
    asked = []

    def watched(url):
        page = browse(ignore_https_errors=True)
        page.on("request", lambda sent: asked.append(sent.url))
        page.goto(url)
        assert {(each["secure"], each["path"]) for each in page.context.cookies()} == {
            (True, "/eyeball/")
        }
        return page

    tell_the_story(eyeball, watched, behind_nginx)
    public = eyeball.environment["EYEBALL_PUBLIC_URL"]
    assert [url for url in asked if not url.startswith(f"{public}/")] == []
    events = (eyeball.folder / "sitecustomize.py.log").read_text().splitlines()
    assert any(each.startswith("socket.bind") for each in events)
    # Waitress looks up its own address, which takes no request.
    harmless = re.compile(r"socket\.(bind|get(addr|name)info\W+(127\.0\.0\.1|0\.0\.0\.0)\b)")
    assert [each for each in events if not harmless.match(each)] == []
    assert "no issues" in eyeball.output("check", "--deploy", "--fail-level", "WARNING")
