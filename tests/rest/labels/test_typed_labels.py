"""A label that a person types means the same in a sheet, an audit and blind labelling."""

import json

import pytest

from annotations.models import Correction, Verdict
from tests.support import files


def rows_of(pairs, part):
    return files.to_csv(
        [
            {"id": f"{side}-{n}", "text": f"{side} example {n}", "split": side}
            | {"label": label, "prediction": prediction}
            for side in ("eyeball", part)
            for n, (label, prediction) in enumerate(pairs)
        ]
    )


CAT_AND_DOG = json.dumps(["cat", "dog"])
# Five errors with one right label, which people type in their own way, and a correct example.
CASES = {
    "class": ([("Coat", "Shirt")] * 5 + [("Bag", "Bag")], {}, " shirt", "Shirt"),
    "numbered class": ([("3", "1")] * 5 + [("2", "2")], {}, "1.0", "1"),
    "labels": ([('["cat"]', CAT_AND_DOG)] * 5 + [(CAT_AND_DOG,) * 2], {}, "Dog; cat", CAT_AND_DOG),
    "list": (
        [('["cat"]', CAT_AND_DOG)] * 5 + [(CAT_AND_DOG,) * 2],
        {},
        '["dog", "cat"]',
        CAT_AND_DOG,
    ),
    "number": ([("100", "10.2")] * 5 + [("3", "3")], {"tolerance": "1"}, "10,50", "10.5"),
    "text": (
        [("Lyon", "paris")] * 5 + [("Rome", "Rome")],
        {"task": "text", "case": "ignore"},
        "Paris ",
        "Paris",
    ),
}
each_case = pytest.mark.parametrize(
    ("pairs", "options", "typed", "meant"), CASES.values(), ids=CASES
)


def approve_all(owner, project):
    path = f"projects/{project}/corrections/"
    waiting = [each["proposal"] for each in owner.get(path)["results"] if each["proposal"]]
    owner.post(path, proposals=waiting, approved=True)


@each_case
def test_a_sheet_reads_the_label_that_was_meant(owner, project, pairs, options, typed, meant):
    sheet = owner.sheet(rows_of(pairs, "blackbox"), project, **options)
    sheet.judge(["eyeball-0", "eyeball-1"], "mislabeled", corrected_label=typed)
    assert sheet.row("eyeball-0")["corrected_label"] == meant
    assert sorted(sheet.ids(confirmed="true")) == ["eyeball-0", "eyeball-1"]
    approve_all(owner, project)
    assert owner.corrected(sheet.run)["eyeball"]["errors"] == 3


@each_case
def test_an_audit_reads_the_label_that_was_meant(owner, project, pairs, options, typed, meant):
    run = owner.run(rows_of(pairs, "blackbox"), project, **options)["id"]
    path = f"audits/{owner.audit(run, 'blackbox')}/"
    for item in owner.get(f"{path}items/")["results"]:
        answer = {"verdict": "mislabeled", "corrected_label": typed}
        answer = {"verdict": "ok"} if item["example"] == "blackbox-5" else answer
        owner.post(f"{path}items/", position=item["position"], **answer)
    owner.post(path, applied=True)
    patch = owner.http.get(f"{path}patch.csv").content
    assert {each["new_label"] for each in files.from_csv(patch)} == {meant}
    assert owner.corrected(run)["blackbox"]["errors"] == 0


@each_case
def test_blind_labelling_reads_the_label_that_was_meant(owner, pairs, options, typed, meant):
    run = owner.run(rows_of(pairs, "blackbox"), **options)["id"]
    path = f"trials/{owner.post(f'runs/{run}/trials/')['id']}/items/"
    owner.post(path, position=0, answer=typed)
    assert owner.get(path)["results"][0]["answer"] == meant


def test_words_are_no_label_for_a_regression(owner):
    sheet = owner.sheet(rows_of([("100", "50"), ("3", "3")], "blackbox"), tolerance="1")
    answer = {"verdict": "mislabeled", "corrected_label": "about fifty"}
    audit = owner.audit(sheet.run, "blackbox")
    for refused in (
        sheet.send({"example": "eyeball-0"} | answer),
        owner.http.post(f"audits/{audit}/items/", json={"position": 0} | answer),
    ):
        assert refused.json()["detail"] == "A label must be a number, not “about fifty”."


def test_another_spelling_of_the_old_label_is_no_correction(sheet):
    refused = sheet.send({"example": "ex-00000", "verdict": "mislabeled", "corrected_label": "CAT"})
    assert refused.json()["detail"] == "“cat” is that example's label already."


def test_an_audit_takes_a_new_class_only_when_it_is_confirmed(owner):
    run = owner.run(rows_of(CASES["class"][0], "test"))["id"]
    path = f"audits/{owner.audit(run, 'test')}/items/"
    answer = {"verdict": "mislabeled", "corrected_label": "Shrit"}
    refused = owner.http.post(path, json={"position": 0} | answer)
    assert "“Shrit” is not one of the classes" in refused.json()["detail"]
    owner.post(path, position=0, new_class=True, **answer)
    # It is a class of this audit from then on.
    owner.post(path, position=1, verdict="mislabeled", corrected_label="shrit")
    assert [each["corrected_label"] for each in owner.get(path)["results"][:2]] == ["Shrit"] * 2


def test_a_proposal_says_that_its_class_is_new(sheet, owner, project):
    sheet.judge(["ex-00000"], "mislabeled", corrected_label="Dog")
    sheet.judge(["ex-00003"], "mislabeled", corrected_label="dgo")
    listed = owner.get(f"projects/{project}/corrections/")["results"]
    assert [(each["new_label"], each["new_class"]) for each in listed] == [
        ("dog", False),
        ("dgo", True),
    ]


@pytest.mark.parametrize(
    ("case", "stored", "errors"), [("class", "shirt", 4), ("number", "about fifty", 5)]
)
def test_a_label_that_was_stored_as_typed_is_scored_by_its_meaning(
    owner, project, case, stored, errors
):
    pairs, options, typed, _ = CASES[case]
    sheet = owner.sheet(rows_of(pairs, "blackbox"), project, **options)
    sheet.judge(["eyeball-0"], "mislabeled", corrected_label=typed)
    Verdict.objects.update(corrected_label=stored)
    approve_all(owner, project)
    assert Correction.objects.get().new_label == stored
    assert owner.corrected(sheet.run)["eyeball"]["errors"] == errors


def test_a_file_that_judges_itself_gets_no_corrected_rate(owner, project):
    content = b"label,prediction,ok\nLyon,It is Paris,no\nRome,It is Rome,yes\n"
    sheet = owner.sheet(content, project, correct="ok")
    sheet.judge(["1"], "mislabeled", corrected_label="Paris")
    approve_all(owner, project)
    assert owner.corrected(sheet.run)["dev"] == {"examples": 2, "errors": None, "error_rate": None}


def test_a_regression_that_judges_itself_needs_no_tolerance_to_be_corrected(owner):
    rows = [{"id": n, "label": 1, "prediction": 2, "correct": int(n > 1)} for n in range(4)]
    sheet = owner.sheet(files.to_csv(rows), task="regression", correct="correct", eyeball="all")
    sheet.judge(["0"], "mislabeled", corrected_label="2")
    assert sheet.ids(confirmed="true") == ["0"]


def test_a_list_of_answers_is_scored_alike_whatever_else_is_corrected(owner, project):
    pairs = [('["a", "b"]', "x"), ('["c"]', "z"), ('["d"]', "d")]
    sheet = owner.sheet(rows_of(pairs, "blackbox"), project, task="text")
    sheet.judge(["eyeball-0"], "mislabeled", corrected_label='["x", "y"]')
    assert sheet.ids(confirmed="true") == ["eyeball-0"]
    sheet.judge(["eyeball-1"], "mislabeled", corrected_label="w")
    assert sheet.ids(confirmed="true") == ["eyeball-0"]
