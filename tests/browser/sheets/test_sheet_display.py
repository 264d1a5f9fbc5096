"""Right-to-left text, many categories on a small screen, and sounds."""

import io
import wave

import pytest
from playwright.sync_api import expect

from tests.support import files

HEBREW = "שלום iPhone תודה"
# The left edge of each of these words, as drawn inside the element.
LEFT_EDGES = """(element, words) => words.map(word => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && !texts.currentNode.data.includes(word));
    const [range, at] = [new Range(), texts.currentNode.data.indexOf(word)];
    range.setStart(texts.currentNode, at);
    range.setEnd(texts.currentNode, at + word.length);
    return range.getBoundingClientRect().left;
})"""


def reads_right_to_left(locator):
    expect(locator).to_contain_text("iPhone")
    first, second, third = locator.evaluate(LEFT_EDGES, HEBREW.split())
    return first > second > third


def test_right_to_left_text_keeps_its_order(admin, open_sheet):
    rows = [
        {"id": "a", "label": HEBREW, "prediction": "b", "text": f"{HEBREW} רבה לכם מאוד"},
        {"id": "b", "label": "b", "prediction": "b", "text": f"{HEBREW} רבה לכם מאוד"},
    ]
    sheet = admin.sheet(files.to_csv(rows), task="classification")
    sheet.edit({"example": "a", "comment": HEBREW})
    sheet.tag(["a"], sheet.category(HEBREW))
    grid = open_sheet(sheet, viewport={"width": 1900, "height": 900})
    page = grid.page
    for column in ("inputs.text", "label", "comments"):
        assert reads_right_to_left(grid.cell(0, column)), column
    assert reads_right_to_left(page.locator(".check-line").first)
    page.locator("#comment").fill(HEBREW)
    expect(page.locator("#comment")).to_have_css("direction", "rtl")
    page.get_by_role("button", name="Gallery").click()
    for part in (".tile-subject", ".tile-caption", ".chip"):
        assert reads_right_to_left(grid.tile(0).locator(part)), part


def test_a_right_to_left_chat_keeps_its_order_after_the_speakers_name(admin, open_sheet):
    chat = f"User: {HEBREW}\nAssistant: בבקשה"
    grid = open_sheet(admin.sheet(files.predictions(4, 2, text=lambda n: chat)))
    assert reads_right_to_left(grid.cell(0, "inputs.text"))


@pytest.mark.parametrize("view", ["grid", "focus", "gallery"])
def test_twelve_categories_and_their_keys_are_in_view_at_1280_px(admin, open_sheet, view):
    content = files.predictions(40, 20, image=lambda n: "a.png")
    sheet = admin.sheet(content, media=files.zipped({"a.png": files.image()}))
    names = [f"Kind of error number {number}" for number in range(12)]
    last = [sheet.category(name) for name in names][-1]
    grid = open_sheet(sheet, query=f"?view={view}", viewport={"width": 1280, "height": 720})
    for name, key in zip([*names, "Mislabeled"], "123456789TTTM", strict=True):
        line = grid.page.locator("#checklist button", has=grid.page.get_by_text(name, exact=True))
        expect(line).to_be_in_viewport(ratio=1)
        expect(line.locator("kbd")).to_have_text(key)
    expect(grid.page.locator(".picture")).to_be_in_viewport(ratio=1)
    grid.page.locator("#panel").get_by_role("button", name=names[-1]).click()
    grid.press("Enter")
    grid.is_on_row(2)
    grid.saved()
    assert sheet.rows()[0]["tags"] == [last]


@pytest.fixture
def sounds(admin):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as writer:
        writer.setparams((1, 1, 8000, 0, "NONE", ""))
        writer.writeframes(bytes(range(250)) * 32 * 60)
    content = files.predictions(8, 4, clip=lambda n: "a.wav")
    return admin.sheet(content, media=files.zipped({"a.wav": sound.getvalue()}))


def test_a_tile_plays_without_being_picked(sounds, open_sheet):
    gallery = open_sheet(sounds, query="?view=gallery")
    player = gallery.page.locator("#example audio")
    for position in (2, 1):
        gallery.tile(position).get_by_role("button", name="Play").click()
        gallery.is_on_row(position + 1)
        expect(player).to_have_js_property("paused", False)
    expect(gallery.page.locator("#counts")).to_have_text("4 rows")
    gallery.page.get_by_role("button", name="Pause").click()
    expect(player).to_have_js_property("paused", True)
    gallery.tile(1).get_by_role("button", name="Play").click()
    gallery.press("ArrowRight")
    gallery.is_on_row(3)
    expect(player).to_have_js_property("paused", True)
    expect(gallery.page.get_by_role("button", name="Pause")).to_have_count(0)


@pytest.mark.parametrize("stop", ["the key, after the end", "the player", "the checkbox"])
def test_autoplay_stops(sounds, open_sheet, stop):
    grid = open_sheet(sounds)
    player = grid.page.locator("#example audio")
    expect(player).to_have_js_property("duration", 60)
    grid.press("p")
    expect(player).to_have_js_property("paused", False)
    if stop == "the player":
        player.evaluate(
            "audio => new Promise(r => { audio.addEventListener('pause', r); audio.pause(); })"
        )
    elif stop == "the checkbox":
        grid.page.get_by_label("Play each row").uncheck()
    else:
        player.evaluate("audio => { audio.currentTime = 60; }")
        expect(player).to_have_js_property("ended", True)
        grid.press("p")
    grid.press("ArrowDown")
    grid.is_on_row(2)
    assert player.evaluate("audio => audio.paused")
