"""An edited export offers what was changed in the file, and takes back nothing done since."""

import csv
import io
import json

import openpyxl
import pandas as pd
import pytest

from tests.support import files


def exported(sheet, **params):
    return files.from_csv(sheet.export(**params))


def as_of_0_1_0(rows):
    return [{name: row[name] for name in row if name != "export_state"} for row in rows]


def brought_back(sheet, rows):
    return sheet.differences(files.to_csv(rows)).raise_for_status().json()


def listed(changes):
    return [(each["position"], each["column"], each["after"]) for each in changes]


def ignored(answer):
    return {each["column"]: each["reason"] for each in answer["ignored"]}


def with_cell(content, suffix, row, column, value):
    output = io.BytesIO()
    if suffix == "xlsx":
        book = openpyxl.load_workbook(io.BytesIO(content))
        names = [cell.value for cell in book["Sheet"][1]]
        book["Sheet"].cell(row + 2, names.index(column) + 1, value)
        book.save(output)
        return output.getvalue()
    read, write, options = {
        "csv": (pd.read_csv, "to_csv", {"index": False, "quoting": csv.QUOTE_ALL}),
        "parquet": (pd.read_parquet, "to_parquet", {}),
        "jsonl": (
            lambda file: pd.read_json(file, lines=True),
            "to_json",
            {"orient": "records", "lines": True},
        ),
    }[suffix]
    frame = read(io.BytesIO(content))
    frame.loc[row, column] = value
    getattr(frame[::-1].reset_index(drop=True), write)(output, **options)
    return output.getvalue()


@pytest.fixture
def tagged(sheet):
    sheet.blurry, ids = sheet.category("Blurry"), sheet.ids()
    sheet.tag(ids[:2], sheet.blurry)
    sheet.review(ids[:4])
    sheet.judge(ids[3:4], "ambiguous")
    sheet.edit(
        {"example": ids[0], "comment": "Old words", "comment_id": "a"},
        {"example": ids[1], "comment": "Two\nlines", "comment_id": "b"},
    )
    sheet.report()
    return sheet


def work_goes_on(sheet):
    ids = sheet.ids()
    sheet.judge(ids[:3], "mislabeled", corrected_label="wolf")
    sheet.judge(ids[3:4], None)
    sheet.tag(ids[:1], sheet.blurry, False)
    sheet.tag(ids[2:3], sheet.blurry)
    sheet.edit(
        {"example": ids[0], "comment": "New words", "comment_id": "a"},
        {"example": ids[1], "comment": "", "comment_id": "b"},
        {"example": ids[3], "reviewed": False},
    )


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_only_the_cell_changed_in_the_file_is_offered(tagged, suffix):
    content = with_cell(tagged.export(suffix), suffix, 5, "Blurry", 1)
    work_goes_on(tagged)
    answer = tagged.differences(content).json()
    assert listed(answer["changes"]) == [(5, "Blurry", "yes")]
    assert (answer["changes"][0]["conflict"], answer["uncertain"]) == (False, [])
    tagged.edit(answer["changes"][0]["edit"])
    assert tagged.differences(content).json()["changes"] == []


def test_a_file_of_0_1_0_takes_nothing_back(tagged):
    rows = as_of_0_1_0(exported(tagged))
    work_goes_on(tagged)
    rows[5] |= {"Blurry": "x", "verdict": "ambiguous", "comments": "From Excel"}
    answer = brought_back(tagged, rows)
    assert listed(answer["changes"]) == [
        (5, "Blurry", "yes"),
        (5, "verdict", "ambiguous"),
        (5, "comments", "From Excel"),
    ]
    assert listed(answer["uncertain"]) == [
        (0, "Blurry", "yes"),
        (2, "Blurry", "no"),
        (3, "Blurry", "no"),
        (3, "verdict", "ambiguous"),
        (3, "reviewed", "yes"),
    ]


def test_a_cell_changed_on_both_sides_is_a_conflict(tagged):
    rows = exported(tagged)
    work_goes_on(tagged)
    rows[0]["verdict"], rows[1]["verdict"], rows[2]["corrected_label"] = (
        "ambiguous",
        "mislabeled",
        "fox",
    )
    changes = brought_back(tagged, rows)["changes"]
    assert [(each["before"], each["after"], each["conflict"]) for each in changes] == [
        ("mislabeled: wolf", "ambiguous", True),
        ("mislabeled: wolf", "mislabeled: fox", True),
    ]


def test_what_is_cleared_in_the_file_is_offered(tagged):
    tagged.judge(tagged.ids()[2:3], "mislabeled", corrected_label="wolf")
    rows = exported(tagged)
    rows[0]["Blurry"], rows[1]["Blurry"], rows[2]["verdict"], rows[3]["reviewed"] = "0", "", "", "0"
    answer = brought_back(tagged, rows)
    assert listed(answer["changes"]) == [
        (0, "Blurry", "no"),
        (2, "verdict", ""),
        (3, "reviewed", "no"),
    ]
    assert listed(answer["uncertain"]) == [(1, "Blurry", "no")]


def test_a_renamed_category_is_followed_even_when_another_takes_its_name(tagged, owner):
    rows = exported(tagged)
    owner.patch(f"categories/{tagged.blurry}/", name="Out of focus")
    tagged.category("Blurry")
    rows[5]["Blurry"] = "1"
    [change] = brought_back(tagged, rows)["changes"]
    assert (change["column"], change["edit"]["category"]) == ("Out of focus", tagged.blurry)


def test_a_file_of_0_1_0_follows_a_rename_unless_the_name_is_used_again(tagged, owner):
    rows = as_of_0_1_0(exported(tagged))
    owner.patch(f"categories/{tagged.blurry}/", name="Out of focus")
    rows[5]["Blurry"] = "1"
    assert listed(brought_back(tagged, rows)["changes"]) == [(5, "Out of focus", "yes")]
    tagged.category("Blurry")
    answer = brought_back(tagged, rows)
    assert answer["changes"] == []
    assert "Several categories" in ignored(answer)["Blurry"]


def test_every_ignored_column_is_named_with_its_reason(tagged, owner):
    dark, dim = tagged.category("Dark"), tagged.category("Dim")
    rows = exported(tagged)
    owner.patch(f"categories/{dark}/", archived=True)
    owner.post(f"categories/{dim}/merge/", into=tagged.blurry)
    tagged.category("Late")
    rows = [row | {"Late": "", "Mine": "1", "Dark": "1", "Dim": "1"} for row in rows]
    rows[5]["Late"] = "1"
    answer = brought_back(tagged, rows)
    assert listed(answer["changes"]) == [(5, "Late", "yes")]
    reasons = ignored(answer)
    used = {"id", "Blurry", "Late", "verdict", "corrected_label", "comments", "reviewed"}
    assert set(reasons) == set(rows[0]) - used - {"export_state"}
    assert "archived" in reasons["Dark"]
    assert "merged into “Blurry”" in reasons["Dim"]
    assert "No category has this name" in reasons["Mine"]
    assert "cannot be edited" in reasons["label"]


def test_a_record_from_another_row_or_run_is_not_trusted(tagged, owner):
    rows = exported(tagged)
    work_goes_on(tagged)
    rows[0]["export_state"], rows[5]["export_state"] = rows[5]["export_state"], "nonsense"
    assert brought_back(tagged, rows)["changes"] == []

    other = owner.sheet(files.predictions(), project=owner.project("Another"))
    blurry = other.category("Blurry")
    changes = brought_back(other, exported(tagged, category=tagged.blurry))["changes"]
    assert {each["edit"]["category"] for each in changes if "category" in each["edit"]} == {blurry}


def test_the_record_is_no_input_when_an_export_is_imported(tagged, owner):
    again = owner.sheet(tagged.export(), project=owner.project("Another"))
    assert "export_state" not in json.dumps(again.rows())


def test_an_export_of_another_sheet_is_named_as_such(sheet, owner):
    later = owner.sheet(files.predictions(30, 5), sheet.project)
    assert "an export of another sheet" in later.differences(sheet.export()).json()["detail"]
