import io
import json
from functools import partial

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import files

anything = st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1, max_size=12
)
tricky = st.sampled_from(
    ["007", "=1+1", "'=x", "-3", "NA", "1.0", "@a", "a\nb", '"', "_x000D_", "TRUE", "1e5"]
)
texts = (anything | tricky).filter(
    lambda text: text == text.strip() and not {*text} & {*"\r\x1c\x1d\x1e\x1f"}
)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_ids_labels_and_comments_survive_export_and_import(owner, suffix):
    def facts(sheet):
        return {
            row["example"]: (row["label"], [each["text"] for each in row["comments"]])
            for row in sheet.rows()
        }

    @given(st.dictionaries(texts, st.tuples(texts, texts), min_size=1, max_size=3))
    def check(written):
        records = [
            {"id": key, "label": label, "prediction": ""} for key, (label, _) in written.items()
        ]
        sheet = owner.sheet(json.dumps(records).encode(), task="text")
        sheet.edit(*({"example": key, "comment": comment} for key, (_, comment) in written.items()))
        sheet.report()
        exported = sheet.export(suffix)
        again = owner.sheet(exported, task="text", comments="comments")
        assert facts(again) == {
            key: (label, [comment]) for key, (label, comment) in written.items()
        }
        assert sheet.differences(exported).json()["changes"] == []

    check()


def test_the_workbook_looks_like_the_sheet_and_comes_back_edited(owner):
    content = files.predictions(id=lambda n: f"{n:03d}", image=lambda n: "a.png")
    sheet = owner.sheet(content, media=files.zipped({"a.png": files.image()}))
    ids, blurry = sheet.ids(), sheet.category("Blurry")
    sheet.tag(ids[:4], blurry)
    sheet.edit({"example": ids[0], "comment": "=2+3"})
    sheet.review(ids)
    sheet.report()
    book = openpyxl.load_workbook(io.BytesIO(sheet.export("xlsx")))
    rows = book["Sheet"]
    at = {cell.value: cell.column for cell in rows[1]}
    assert (rows.freeze_panes, len(rows._images), rows["A2"].value) == ("B2", 10, ids[0])
    assert (rows.cell(2, at["comments"]).data_type, rows.cell(2, at["confidence"]).data_type) == (
        "s",
        "n",
    )
    assert rows.cell(13, at["Blurry"]).value == 0.4
    assert "Blurry" in book["Findings"]["A1"].value

    rows.cell(2, at["Blurry"], 0)
    rows.cell(3, at["corrected_label"], "wolf")
    rows.cell(4, at["comments"], "Added")
    book.save(edited := io.BytesIO())
    changes = sheet.differences(edited.getvalue()).json()["changes"]
    found = [(each["column"], each["before"], each["after"]) for each in changes]
    assert found == [
        ("Blurry", "yes", "no"),
        ("verdict", "", "mislabeled: wolf"),
        ("comments", "", "Added"),
    ]
    assert sheet.figures(blurry)["count"] == 4
    sheet.edit(*(each["edit"] for each in changes))
    assert sheet.differences(edited.getvalue()).json()["changes"] == []


def test_ids_that_a_spreadsheet_mangled_are_refused(owner):
    sheet = owner.sheet(files.predictions(id=lambda n: f"{n:03d}"))
    assert "“7” on line 2" in sheet.differences(b"id,comments\n7,Seen\n").json()["detail"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_every_format_respects_the_filter(sheet, suffix):
    sheet.report()
    readers = {
        "csv": pd.read_csv,
        "xlsx": partial(pd.read_excel, engine="openpyxl"),
        "parquet": pd.read_parquet,
    }
    read = readers.get(suffix, lambda file: pd.read_json(file, lines=True))
    frame = read(io.BytesIO(sheet.export(suffix, label="cat")))
    assert (
        sorted(frame["id"])
        == sorted(sheet.ids(label="cat"))
        == ["ex-00000", "ex-00003", "ex-00006", "ex-00009"]
    )


def test_parquet_keeps_types(owner):
    frame = pd.DataFrame(
        {
            "label": ["a"],
            "prediction": ["b"],
            "big": [2**60 + 1],
            "ratio": [-0.1],
            "steps": [[1, 2]],
        }
    )
    back = pd.read_parquet(
        io.BytesIO(owner.sheet(files.saved(frame, "to_parquet")).export("parquet"))
    )
    assert (back["big"][0], back["ratio"][0], list(back["steps"][0])) == (2**60 + 1, -0.1, [1, 2])
