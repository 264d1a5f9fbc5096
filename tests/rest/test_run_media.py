"""Media that comes after the import."""

import io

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
    assert "blackbox or test example: 0.png" in notes(second)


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
