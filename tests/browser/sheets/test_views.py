import io
import json
import wave

import pytest
from playwright.sync_api import expect

from tests.support import files


@pytest.fixture
def pictures(admin):
    media = files.zipped({f"{n}.png": files.image(colour=(n * 4, 80, 120)) for n in range(60)})
    sheet = admin.sheet(
        files.predictions(60, 30, text=lambda n: "", image=lambda n: f"{n}.png"), media=media
    )
    sheet.blurry, sheet.dark = sheet.category("Blurry"), sheet.category("Dark")
    return sheet


@pytest.mark.parametrize("view", ["grid", "focus", "gallery"])
def test_two_tags_and_a_comment_take_four_keys_in_every_view(pictures, open_sheet, view):
    page = open_sheet(pictures, query=f"?view={view}")
    page.press("1", "2", "c")
    page.type("Rainy")
    page.press("Enter")
    page.is_on_row(2)
    page.ready()
    page.saved()
    row = pictures.rows()[0]
    assert (row["tags"], row["comments"][0]["text"], row["reviewed"]) == (
        [pictures.blurry, pictures.dark],
        "Rainy",
        True,
    )


def test_focus_is_large_preloads_zooms_and_shows_both_classes(pictures, open_sheet):
    focus = open_sheet(pictures)
    page, (first, second, *_) = focus.page, pictures.rows()
    focus.press("v")
    assert "view=focus" in page.url
    assert page.locator("#focus .picture").bounding_box()["height"] > 500
    for name in (first["label"], first["prediction"]):
        references = page.locator("#focus .references", has_text=f"Correct examples of {name}")
        expect(references.locator("img")).to_have_count(5)
        expect(references.locator("img").last).to_have_js_property("naturalWidth", 28)
    assert page.evaluate("url => performance.getEntriesByName(url).length", second["image"])

    focus.press("z")
    width = page.locator(".enlarged").bounding_box()["width"]
    focus.press("+")
    assert page.locator(".enlarged").bounding_box()["width"] > 1.9 * width
    focus.press("Escape", "ArrowRight")
    focus.is_on_row(2)


def test_the_gallery_tags_picked_tiles(pictures, open_sheet):
    gallery = open_sheet(pictures, query="?view=gallery")
    gallery.press("Space", "ArrowRight", "ArrowRight", "Space")
    gallery.tile(9).click()
    gallery.press("2")
    gallery.tile(5).click()
    gallery.press("1")
    gallery.saved()
    assert [row["position"] for row in pictures.rows(category=pictures.blurry)] == [5]
    assert [row["position"] for row in pictures.rows(category=pictures.dark)] == [0, 2, 9]
    expect(gallery.tile(9)).to_contain_text("Dark")
    assert pictures.report()["reviewed"] == 0


def test_a_key_plays_the_sound_and_then_each_next_one(admin, open_sheet):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as writer:
        writer.setparams((1, 1, 8000, 0, "NONE", ""))
        writer.writeframes(bytes(range(250)) * 32 * 60)
    content = files.predictions(4, 2, clip=lambda n: "a.wav")
    grid = open_sheet(admin.sheet(content, media=files.zipped({"a.wav": sound.getvalue()})))
    player = grid.page.locator("#example audio")
    expect(player).to_have_js_property("duration", 60)
    for key, paused in (("p", False), ("Enter", False), ("p", True), ("ArrowUp", True)):
        grid.press(key)
        expect(player).to_have_js_property("paused", paused)


def test_chats_differences_and_probabilities_are_set_for_reading(admin, open_sheet):
    record = {
        "messages": [
            {"role": "user", "content": "Where is my parcel today?"},
            {"role": "assistant", "content": "Let me look"},
        ],
        "label": "It comes on Monday at noon",
        "prediction": "It comes on Friday at noon",
        "probabilities": {"late": 0.2, "lost": 0.7, "other": 0.1},
    }
    page = open_sheet(admin.sheet(json.dumps(record).encode()), query="?view=focus").page
    expect(page.locator("#focus .turn")).to_have_text(
        ["userWhere is my parcel today?", "assistantLet me look"]
    )
    expect(page.locator("#focus :is(del, ins)")).to_have_text(["Monday", "Friday"])
    expect(page.locator("#focus .probability")).to_have_text(["lost0.70", "late0.20", "other0.10"])


def test_the_keys_are_listed(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.press("?")
    expect(grid.page.locator("dialog[open]")).to_contain_text("Fill down")
    grid.press("Escape")
    grid.closed()
