import io

import pytest
from PIL import Image

from tests.support import files


def numbers(ids):
    return [int(example[3:]) for example in ids]


def test_filters(sheet):
    blurry = sheet.category("Blurry")
    sheet.tag(["ex-00001", "ex-00003"], blurry)
    sheet.review(["ex-00003", "ex-00005"])
    sheet.judge(["ex-00005"], "ambiguous")
    sheet.edit({"example": "ex-00007", "comment": "ÉCLAIR (50%)"})
    late = sheet.category("Late")
    for asked, expected in [
        ({"category": blurry}, [1, 3]),
        ({"category": blurry, "label": "cat"}, [3]),
        ({"prediction": "cat"}, [2, 5, 8]),
        ({"reviewed": "true"}, [3, 5]),
        ({"unknown": late}, [3, 5]),
        ({"verdict": "ok"}, [3]),
        ({"search": "NUMBER 00004"}, [4]),
        ({"search": "éclair (5"}, [7]),
        ({"search": ".*"}, []),
    ]:
        assert numbers(sheet.ids(ordering="example", **asked)) == expected, asked


def test_ordering(owner):
    sheet = owner.sheet(files.predictions(12, 4, age=lambda n: ["10", "9", "", "100"][n % 4]))
    assert numbers(sheet.ids(ordering="inputs.age")) == [1, 0, 3, 2]
    assert numbers(sheet.ids(ordering="-inputs.age")) == [3, 0, 1, 2]
    assert numbers(sheet.ids(ordering="-confidence")) == [3, 1, 2, 0]
    sheet.tag(["ex-00002"], blurry := sheet.category("Blurry"))
    assert sheet.ids(ordering=f"-category.{blurry}")[0] == "ex-00002"


@pytest.mark.parametrize(
    "query",
    ["ordering=sheet__project__salt", "limit=1001", "scope=blackbox", "category=0", "positions=10"],
)
def test_a_bad_query_is_refused(sheet, query):
    assert sheet.rest.http.get(f"{sheet.path}rows/?{query}").status_code == 400


def test_paging_and_the_sample_flag(owner):
    sheet = owner.sheet(files.predictions(300, 120))
    page = owner.get(f"{sheet.path}rows/", scope="all", offset=99, limit=2)
    assert (page["count"], [row["in_sample"] for row in page["results"]]) == (120, [True, False])
    assert sheet.rows(positions="99,100") == page["results"]


def test_images_are_served_by_example_and_bad_ones_are_listed(owner):
    media = {"top/0.png": files.image((600, 300), "red"), "top/1.png": b"<html>"}
    sheet = owner.sheet(
        files.predictions(4, 3, image=lambda n: f"{n}.png"), media=files.zipped(media)
    )
    good, corrupt, missing = sheet.rows(ordering="example")
    sizes = [
        Image.open(io.BytesIO(owner.http.get(good[url]).content)).size
        for url in ("image", "thumbnail")
    ]
    assert sizes == [(600, 300), (256, 128)]
    assert (corrupt["image"], missing["image"]) == (None, None)
    notes = " ".join(owner.get(f"runs/{sheet.run}/")["notes"])
    assert "not a readable image: 1.png" in notes
    assert "missing: 2.png, 3.png" in notes


def test_audio_can_be_sought(owner):
    content = files.predictions(2, 1, clip=lambda n: f"{n}.wav")
    [row] = owner.sheet(content, media=files.zipped({"0.wav": b"0123456789"})).rows()
    part = owner.http.get(row["audio"], headers={"Range": "bytes=6-"})
    assert (part.status_code, part.content, part.headers["Content-Range"]) == (
        206,
        b"6789",
        "bytes 6-9/10",
    )
    assert part.headers["Content-Type"] == "audio/wav"
