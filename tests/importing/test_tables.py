"""Files as people save them, and the messages for those that cannot be read."""

import gzip
import io
import json

import pandas as pd
import pytest

from annotations.errors import Refused
from tests.support import files

ROWS = files.examples(6, 2, text=lambda n: f'Café, "crème";\nline {n}', source=lambda n: f"0{n}")
CLEAN = files.to_csv(ROWS)


FRAME = pd.DataFrame(ROWS)


def workbook(**sheets):
    output = io.BytesIO()
    with pd.ExcelWriter(output, engine="openpyxl") as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False, startrow=2, startcol=1)
    return output.getvalue()


SAME_AS_CLEAN = {
    "semicolons": files.to_csv(ROWS, delimiter=";"),
    "tabs": files.to_csv(ROWS, delimiter="\t"),
    "unix line ends": files.to_csv(ROWS, lineterminator="\n"),
    "byte-order mark": CLEAN.decode().encode("utf-8-sig"),
    "utf-16": CLEAN.decode().encode("utf-16"),
    "windows-1252": CLEAN.decode().encode("cp1252"),
    "title": b"Dev results\r\n\r\n" + CLEAN,
    "padded title": b"Dev results,,,,,\r\n,,,,,\r\n" + CLEAN,
    "blank rows": CLEAN + b"\r\n,,,,,\r\n   \r\n",
    "joined shards": files.to_csv(ROWS[:3]) + files.to_csv(ROWS[3:]),
    "other headers": CLEAN.replace(b"label,prediction", b" Actual ,Y-Pred", 1),
    "json lines": "\n".join(map(json.dumps, ROWS)),
    "parquet": files.saved(FRAME, "to_parquet"),
    "gzip": gzip.compress(CLEAN),
    "xlsx": files.saved(FRAME, "to_excel", index=False, engine="openpyxl"),
    "xlsx with a margin and other sheets": workbook(
        Empty=pd.DataFrame(), Notes=FRAME[["text"]], Results=FRAME
    ),
    "ods": files.saved(FRAME, "to_excel", index=False, engine="odf"),
    "json records": json.dumps(ROWS, indent=2),
    "json in a wrapper": json.dumps({"name": "v1", "results": ROWS}),
    "json lists": json.dumps(FRAME.to_dict("list")),
    "json columns": FRAME.set_index("id").to_json(),
    "json by index": FRAME.set_index("id").to_json(orient="index"),
    "json split": FRAME.set_index("id").to_json(orient="split"),
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_each_form_reads_as_the_clean_file(read, form):
    clean = read(CLEAN)
    assert [row["input:text"] for row in clean] == [row["text"] for row in ROWS]
    assert read(SAME_AS_CLEAN[form]) == clean


def test_ids_and_labels_stay_as_written(read):
    rows = read("id,label,prediction\n0042,NA,None\n042,null,nan\n42,01,01\n")
    found = [(row["example"], row["label"], row["prediction"], row["wrong"]) for row in rows]
    assert found == [
        ("0042", "NA", "None", True),
        ("042", "null", "nan", True),
        ("42", "01", "01", False),
    ]


def test_json_ids_past_the_precision_of_a_float_stay_apart(read):
    lines = [{"id": n, "label": 1, "prediction": 1.0} for n in (2**53, 2**53 + 1)]
    rows = read("\n".join(map(json.dumps, lines)))
    assert [(row["example"], row["wrong"]) for row in rows] == [
        ("9007199254740992", False),
        ("9007199254740993", False),
    ]


@pytest.mark.parametrize(
    ("label", "prediction"),
    [("1", "1.0"), ("True", "true"), ("1", "True"), ("Cat", "cat "), ("é", "e\u0301")],
)
def test_another_spelling_of_the_label_is_no_error(read, label, prediction):
    rows = read(f"label,prediction\n{label},{prediction}\nother,{prediction}\n")
    assert [(row["prediction"], row["wrong"]) for row in rows] == [(label, False), (label, True)]


def test_two_spellings_of_a_number_among_the_labels_are_two_classes(read):
    assert [row["wrong"] for row in read("label,prediction\n01,1\n1,1\n")] == [True, False]


def test_letter_case_is_asked_about_when_it_changes_the_errors(read):
    content = "label,prediction\nCardigan,cardigan\ncardigan,cardigan\n"
    with pytest.raises(Refused, match=r"line 2.*case option"):
        read(content)
    assert [row["wrong"] for row in read(content, case="keep")] == [True, False]
    assert [row["wrong"] for row in read(content, case="ignore")] == [False, False]


def test_an_empty_prediction_is_an_error_and_an_empty_label_is_left_out(read):
    rows = read("id,label,prediction\na,cat,\nb,,cat\nc,cat,cat\n")
    assert [(row["example"], row["wrong"]) for row in rows] == [("a", True), ("c", False)]


def test_confidences_as_people_write_them(read):
    written = ["1.00001", "87%", "0,75", "NaN", "Infinity", "", "-0.5"]
    rows = read("label;prediction;confidence\n" + "".join(f"a;a;{each}\n" for each in written))
    assert [row["confidence"] for row in rows] == [1, 0.87, 0.75, None, None, None, -0.5]


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        (",label,prediction\n7,a,a\n9,a,b\n", ["7", "9"]),
        ("file,label,prediction\nx.png,a,a\ny.png,a,b\n", ["x.png", "y.png"]),
        ("label,prediction\na,a\na,b\n", ["1", "2"]),
    ],
)
def test_what_stands_in_for_an_id_column(read, content, ids):
    assert [row["example"] for row in read(content)] == ids


def test_nested_json_is_named_with_dots(read):
    rows = read('{"gold": "a", "intent": {"name": "b", "score": 1}}', prediction="intent.name")
    assert (rows[0]["prediction"], rows[0]["input:intent.score"]) == ("b", "1")


HEADER = "id,label,prediction,text\n"
REFUSED = {
    "": "empty",
    "\n\n": "empty",
    HEADER: "header but no rows",
    HEADER + "1,a,,t\n2,b,,t\n": "“prediction” is empty in every row",
    "output,is_correct\na,1.0\nb,0.5\n": "“0.5” on line 3",
    "%PDF-1.7 stream": "a PDF",
    "PAR1 cut off": "cannot be read as Parquet",
    "id,label,answer\n1,a,b\n": "No prediction column.*id, label, answer",
    "label,gold,prediction\na,a,b\n": "“label” and “gold”.*label option",
    HEADER + 'x,a,b,t\n\ny,a,b,"two\nlines"\nx,a,b,t\n': "“x” is on line 2 and line 6",
    HEADER + "1,a,b,t\n,a,b,t\n": "id on line 3",
    HEADER + "1,a,b,t\n2,a,b,one, two\n3,a,b,t\n": "Line 3 has 5 cells",
    HEADER + "1,a,b,t\n2,a,b,t\n3,a": "Line 4 has 2 cells",
    HEADER + '1,a,b,t\n2,a,b,"open\n3,a,b,t\n': "line 3 has a quote that is not closed",
    HEADER + '1,a,b,"open\n2,a,b,"quoted"\n': "line 2 has a quote that is not closed",
    HEADER + "1,,b,t\n": "empty in every row",
    "label,prediction,split\na,a,dev\na,a,fold3\n": "“fold3” on line 3",
    '{"label": "a", "prediction": "a"}\n\n{"label": ': "Line 3 is not valid JSON",
    '[{"label": "a"}, 7]': "Record 2 must be a JSON object",
    "[\n{},\n{]": "Line 3 is not valid JSON",
    "label,answer,score\na,b,1\n": "No prediction column",
    "label,prediction\n01,1.0\n1,1\n": "“1.0” on line 2 could be several",
}


@pytest.mark.parametrize("content", REFUSED)
def test_a_refusal_names_the_cause_and_the_place(read, content):
    with pytest.raises(Refused, match=REFUSED[content]):
        read(content)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"label": "truth"}, "“truth”, which is not a column"),
        ({"confidence": "text"}, "on line 2 is not a number"),
        ({"eyeball": "2"}, "eyeball option must be a fraction"),
        ({"split": "holdout"}, "one of train"),
    ],
)
def test_a_wrong_option_is_named(read, option, message):
    with pytest.raises(Refused, match=message):
        read(CLEAN, **option)


def test_a_workbook_with_several_sheets_asks_for_one(read):
    content = workbook(dev=FRAME, test=FRAME[:2])
    with pytest.raises(Refused, match="sheet option: dev, test"):
        read(content)
    assert len(read(content, sheet="test")) == 2


def test_numbers_in_a_workbook_read_as_they_show(read):
    frame = pd.DataFrame({"id": [7, 8], "label": [1, 0], "prediction": [True, True]})
    rows = read(files.saved(frame, "to_excel", index=False, engine="openpyxl"))
    assert [(row["example"], row["label"], row["wrong"]) for row in rows] == [
        ("7", "1", False),
        ("8", "0", True),
    ]


@pytest.mark.parametrize(
    "header", ["y_true,y_pred", "Actual,Predicted", "gold,pred", "expected,output"]
)
def test_usual_headers_are_recognised(read, header):
    assert [row["wrong"] for row in read(f"{header}\na,a\na,never a label\n")] == [False, True]


def test_a_split_column_is_known_by_its_values(read):
    rows = read("id,Subset,label,prediction\n0,training,a,a\n1,Validation,a,b\n2,testing,b,a\n")
    assert [row["example"] for row in rows] == ["1"]
