"""Media that comes after the import."""

import io
import re

import pytest
from PIL import Image

from tests.support import files


def picture(n, blue=0):
    return files.image(colour=(n, 0, blue))


def pictures(numbers, blue=0):
    return {f"{n}.png": picture(n, blue) for n in numbers}


def add_media(owner, run, members, **fields):
    sent = {"media": ("photos.zip", files.zipped(members))}
    answer = owner.http.post(f"runs/{run}/media/", files=sent, data=fields)
    assert answer.status_code == 202, answer.text
    return owner.finished(answer.json()["job"])


def colour_at(rest, url):
    if url is None:
        return None
    content = rest.http.get(f"http://localhost{url}" if url[0] == "/" else url).content
    return Image.open(io.BytesIO(content)).getpixel((0, 0))


def colours(sheet, size="image"):
    return {int(row["example"][3:]): colour_at(sheet.rest, row[size]) for row in sheet.rows()}


def notes(sheet):
    return " ".join(sheet.rest.get(f"runs/{sheet.run}/")["notes"])


def with_paths(count=12, errors=6, **columns):
    return files.predictions(count, errors, image=lambda n: f"{n}.png", **columns)


def test_media_is_added_and_replaced_and_the_tags_stay(owner, project):
    sheet = owner.sheet(with_paths(), project)
    sheet.tag(order := sheet.ids()[:2], blurry := sheet.category("Blurry"))
    before = sheet.ids()
    assert "No files came" in notes(sheet)

    assert add_media(owner, sheet.run, pictures(range(1, 12)))["state"] == "done"
    assert colours(sheet) == {0: None} | {n: (n, 0, 0) for n in range(1, 6)}
    assert "No files came" not in notes(sheet)
    assert "is missing: 0.png." in notes(sheet)
    address = sheet.row("ex-00001")["thumbnail"]

    add_media(owner, sheet.run, pictures([0, 1], blue=99) | {"2.png": b"not an image"})
    expected = {n: (n, 0, 99 if n < 2 else 0) for n in range(6)}
    assert colours(sheet) == colours(sheet, "thumbnail") == expected
    assert colours(sheet.controls()) == {n: (n, 0, 0) for n in range(6, 12)}
    assert "missing" not in notes(sheet)
    # Browsers cache media by its address.
    assert sheet.row("ex-00001")["thumbnail"] != address
    assert (sheet.ids(), sheet.ids(category=blurry)) == (before, order)


def test_sealed_examples_get_their_media_and_it_stays_sealed(owner, project):
    content = with_paths(12, 12, split=lambda n: ["eyeball", "blackbox", "test"][n % 3])
    sheet = owner.sheet(content, project)
    add_media(owner, sheet.run, pictures(range(11)))
    assert colours(sheet) == {n: (n, 0, 0) for n in (0, 3, 6, 9)}
    assert "11.png" not in notes(sheet)
    assert owner.http.get(f"{sheet.path}media/", params={"example": "ex-00001"}).status_code == 404

    # A zip that is numbered differently would put blackbox and test pictures on open rows.
    add_media(owner, sheet.run, {"0.png": picture(1), "3.png": picture(2), "6.png": picture(99)})
    assert colours(sheet) == {0: (0, 0, 0), 3: (3, 0, 0), 6: (99, 0, 0), 9: (9, 0, 0)}


def test_another_run_cannot_be_given_the_pictures_of_sealed_examples(owner, project):
    content = with_paths(split=lambda n: ["eyeball", "blackbox"][n % 2])
    first = owner.sheet(content, project, name="v1", media=files.zipped(pictures(range(12))))
    second = owner.sheet(content, project, name="v2")
    add_media(owner, second.run, pictures(range(12)) | {"0.png": picture(1)})
    assert colours(second) == colours(first) | {0: None}
    assert "add this zip again): 0.png" in notes(second)


def test_rules_and_blind_labelling_follow_the_new_media(owner, project):
    sheet = owner.sheet(with_paths(), project, media=files.zipped(pictures(range(12))))
    wide = sheet.category("Wide", conditions=[{"column": "image width", "op": "≥", "value": 50}])
    trial = owner.post(f"runs/{sheet.run}/trials/")["id"]

    def in_trial():
        items = owner.get(f"trials/{trial}/items/")["results"]
        return [colour_at(owner, item["image"]) for item in items]

    before = in_trial()
    sheet.report()
    assert sheet.ids(category=wide) == []
    add_media(owner, sheet.run, {"0.png": files.image((300, 20), (0, 0, 0))})
    sheet.report()
    assert sheet.ids(category=wide) == ["ex-00000"]
    assert in_trial() == before


def test_one_split_can_be_chosen(owner, project):
    sheet = owner.sheet(with_paths(split=lambda n: ["dev", "train"][n % 2]), project)
    add_media(owner, sheet.run, pictures(range(12)), split="train")
    assert set(colours(sheet).values()) == {None}


@pytest.mark.parametrize(
    ("content", "message"),
    [(with_paths(), "none of the files that the column “image”"), (None, "No column")],
)
def test_a_zip_that_fits_nothing_changes_nothing(owner, project, stored_files, content, message):
    run = owner.run(content, project)
    before = stored_files()
    assert message in add_media(owner, run["id"], {"other.png": picture(1)})["error"]
    assert owner.get(f"runs/{run['id']}/") == run
    assert [path for path in stored_files() if "hashes" not in path.name] == before


def test_a_signed_off_sheet_keeps_its_media(owner, project):
    sheet = owner.sheet(with_paths(), project)
    sheet.review(sheet.ids())
    sheet.report()
    owner.post(f"{sheet.path}sign-off/", note="Done")
    answer = owner.http.post(
        f"runs/{sheet.run}/media/", files={"media": files.zipped(pictures([0]))}
    )
    assert "signed off" in answer.json()["detail"]


def audit_colours(owner, audit):
    items = owner.get(f"audits/{audit}/items/")["results"]
    return {int(item["example"][3:]): colour_at(owner, item["image"]) for item in items}


@pytest.mark.parametrize("had_media", [True, False])
@pytest.mark.parametrize("folders", [("", ""), ("dev/", "test/")])
def test_a_file_that_two_splits_name_needs_the_split(owner, project, had_media, folders):
    content = files.predictions(
        12,
        11,
        split=lambda n: ["eyeball", "test"][n // 6],
        image=lambda n: f"{folders[n // 6]}{n % 6}.png",
    )
    sheet = owner.sheet(content, project)
    if had_media:
        add_media(owner, sheet.run, pictures(range(6), blue=1), split="dev")
        add_media(owner, sheet.run, pictures(range(6), blue=2), split="test")
    in_dev = colours(sheet)
    in_test = {n + 6: (n, 0, 2) if had_media else None for n in range(6)}

    error = add_media(owner, sheet.run, pictures(range(6), blue=3))["error"]
    assert "6 of the zip's files" in error
    assert "dev and test" in error
    assert "Choose the split" in error
    assert colours(sheet) == in_dev

    add_media(owner, sheet.run, pictures(range(6), blue=3), split="dev")
    assert colours(sheet) == {n: (n, 0, 3) for n in range(6)}
    assert audit_colours(owner, owner.audit(sheet.run, "test")) == in_test


def half_sealed(owner, project, members):
    content = with_paths(12, 11, split=lambda n: ["eyeball", "blackbox"][n % 2])
    return owner.sheet(content, project, media=files.zipped(members))


SHIFTED = {f"{n}.png": picture((n + 1) % 12) for n in range(12)}


def test_the_right_zip_replaces_one_that_was_numbered_wrongly(owner, project):
    sheet = half_sealed(owner, project, SHIFTED)
    add_media(owner, sheet.run, pictures(range(12)))
    assert colours(sheet) == {n: (n, 0, 0) for n in range(0, 12, 2)}
    assert "Not " not in notes(sheet)


def test_a_note_counts_the_files_that_were_not_replaced(owner, project):
    sheet = half_sealed(owner, project, pictures(range(12)))
    before = colours(sheet)
    sealed_ones = {f"{n}.png": picture(n + 1) for n in range(0, 12, 2)}
    add_media(owner, sheet.run, pictures(range(12)) | sealed_ones)
    assert colours(sheet) == before
    assert "Not replaced, as the new file is that of a blackbox or test example" in notes(sheet)
    assert "(6 in all)" in notes(sheet)

    add_media(owner, sheet.run, {"0.png": picture(99), "2.png": b"not an image"})
    assert re.findall("Not replaced.*", notes(sheet))[0].endswith(": 2.png.")
    assert "blackbox or test example" not in notes(sheet)


def test_a_file_that_an_open_and_a_sealed_example_share_is_shown(owner, project):
    content = files.predictions(
        6, 6, split=lambda n: ["eyeball", "blackbox"][n % 2], image=lambda n: f"{n // 2}.png"
    )
    sheet = owner.sheet(content, project)
    add_media(owner, sheet.run, pictures(range(3)))
    assert colours(sheet) == {n: (n // 2, 0, 0) for n in (0, 2, 4)}


def test_an_audit_gets_the_new_media_until_it_is_applied(owner, project):
    sheet = half_sealed(owner, project, pictures([0, 1, 3, 5], blue=1))
    applied, unfinished = (owner.audit(sheet.run, "blackbox", size=size) for size in (2, 4))
    for audit, position in ((applied, 0), (applied, 1), (unfinished, 0)):
        owner.post(f"audits/{audit}/items/", position=position, verdict="ok")
    owner.post(f"audits/{applied}/", applied=True)
    as_applied = audit_colours(owner, applied)

    add_media(owner, sheet.run, pictures(range(12)))
    others = {*range(1, 12, 2)} - {*as_applied}
    assert audit_colours(owner, unfinished) == {n: (n, 0, 0) for n in others}
    assert audit_colours(owner, applied) == as_applied
    assert owner.get(f"audits/{unfinished}/")["answered"] == 1


def test_an_export_from_before_the_new_media_can_be_brought_back(owner, project):
    sheet = owner.sheet(with_paths(), project)
    sheet.tag(sheet.ids()[:1], sheet.category("Blurry"))
    rows = files.from_csv(sheet.export())
    add_media(owner, sheet.run, pictures(range(12)))
    rows[0]["Blurry"] = "0"
    found = sheet.differences(files.to_csv(rows)).json()
    assert (len(found["changes"]), found["uncertain"]) == (1, [])


def test_the_note_on_missing_files_says_how_to_add_them(owner):
    content = files.predictions(4, 2, image=lambda n: f"{n}.png")
    run = owner.run(content, media=files.zipped({"0.png": files.image()}))
    assert any("3.png. An owner can add a zip of them" in note for note in run["notes"])
