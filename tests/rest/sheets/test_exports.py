import json

from hypothesis import given
from hypothesis import strategies as st

from tests.support import files


def lines(content):
    return [json.loads(line) for line in content.splitlines()]


def test_a_category_is_1_0_or_empty(sheet):
    blurry = sheet.category("Blurry")
    sheet.tag(["ex-00000"], blurry)
    sheet.review(["ex-00000", "ex-00001"])
    sheet.category("Late")
    rows = files.from_csv(sheet.export(ordering="example"))
    assert [(row["Blurry"], row["Late"]) for row in rows[:3]] == [("1", ""), ("0", ""), ("", "")]
    assert [row["id"] for row in lines(sheet.export("jsonl", category=blurry))] == ["ex-00000"]


def test_a_run_exports_every_eyeball_example(sheet, owner):
    sheet.tag(["ex-00001"], blurry := sheet.category("Blurry"))
    sheet.controls().tag(["ex-00020"], blurry)
    rows = lines(owner.http.get(f"runs/{sheet.run}/export.jsonl").content)
    assert len(rows) == 30
    assert [row["id"] for row in rows if row["Blurry"]] == ["ex-00001", "ex-00020"]


def test_no_column_overwrites_another(owner):
    sheet = owner.sheet(
        files.predictions(2, 1, comments=lambda n: "theirs", source=lambda n: "web")
    )
    sheet.tag(["ex-00000"], sheet.category("source"))
    sheet.edit({"example": "ex-00000", "comment": "ours"})
    [row] = lines(sheet.export("jsonl"))
    found = [row[name] for name in ("comments", "comments (input)", "source", "source (category)")]
    assert found == ["ours", "theirs", "web", 1]


def test_text_is_never_a_formula_and_numbers_stay_numbers(owner):
    sheet = owner.sheet(b"id,label,prediction,confidence,=sum\n-7,@home,b,-0.5,+cmd\n")
    sheet.edit({"example": "-7", "comment": "=2+3"})
    [row] = files.from_csv(sheet.export())
    found = [row[name] for name in ("id", "label", "confidence", "'=sum", "comments")]
    assert found == ["-7", "'@home", "-0.5", "'+cmd", "'=2+3"]
    assert lines(sheet.export("jsonl"))[0]["comments"] == "=2+3"


def test_any_ids_and_texts_come_back_as_they_went_in(owner):
    texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1)

    @given(st.dictionaries(texts, texts, min_size=1, max_size=4))
    def check(written):
        rows = [
            {"id": key, "label": "a", "prediction": "b", "text": text}
            for key, text in written.items()
        ]
        sheet = owner.sheet(files.to_csv(rows))
        sheet.review(list(written))
        assert {row["id"]: row["text"] for row in lines(sheet.export("jsonl"))} == written

    check()


def test_chosen_rows_are_exported_in_their_order(sheet):
    def export(positions):
        return sheet.rest.http.post(f"{sheet.path}export.jsonl", json={"positions": positions})

    ids = sheet.ids()
    assert [row["id"] for row in lines(export([7, 0, 3]).content)] == [ids[7], ids[0], ids[3]]
    assert (export([]).status_code, export([]).content) == (200, b"")
    assert [export(bad).status_code for bad in ([10], [-1], [1, 1], [2**70], "1")] == [400] * 5


def test_only_an_export_that_can_be_brought_back_has_the_state_column(owner, project):
    sheet = owner.sheet(project=project)
    of_run = files.from_csv(owner.http.get(f"runs/{sheet.run}/export.csv").content)
    assert [*of_run[0], "export_state"] == [*files.from_csv(sheet.export())[0]]
