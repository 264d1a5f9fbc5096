"""The column that holds a stage's "Result if it is perfect", and renaming stages."""

import pytest

from tests.support import files

STAGES = [{"name": "Detect", "if_perfect": "after"}, {"name": "Classify", "needs": ["Detect"]}]


def boxes(n):
    return f"[{n}, 4, 20, 31]"


@pytest.fixture
def define(owner, project):
    return lambda stages: owner.http.patch(f"projects/{project}/pipeline/", json={"stages": stages})


@pytest.mark.parametrize(
    ("columns", "options", "shown"),
    [
        ({}, {}, ", 4, 20, 31]”"),
        ({}, {"task": "text"}, ", 4, 20, 31]”"),
        ({"correct": lambda n: int(n >= 10)}, {"correct": "correct"}, "yes or no"),
        (
            {"label": lambda n: n + 0.5, "prediction": lambda n: n + 0.5 + 9 * (n < 10)},
            {"task": "regression", "tolerance": "1"},
            "a number",
        ),
        (
            {"label": lambda n: n % 3, "prediction": lambda n: (n + (n < 10)) % 3}
            | {"after": lambda n: n % 4 * 90},
            {},
            "“270”",
        ),
    ],
)
def test_a_column_that_holds_no_results_is_refused(owner, project, define, columns, options, shown):
    owner.run(files.predictions(**{"after": boxes} | columns), project, **options)
    answer = define(STAGES)
    assert answer.status_code == 400
    assert shown in answer.json()["detail"]
    assert owner.get(f"projects/{project}/pipeline/")["stages"] == []


def test_boxes_in_a_later_run_blame_no_stage(owner, project, define, visit):
    define(STAGES).raise_for_status()
    sheet = owner.sheet(files.predictions(after=boxes), project)
    [group] = sheet.report()["groups"]
    assert [each["share"] for each in group["categories"]] == [None, None]
    owner.computed(f"runs/{sheet.run}/diagnosis/")
    assert ", 4, 20, 31]”" in visit(owner).get(f"/runs/{sheet.run}/diagnose/").text


def test_the_page_leads_to_the_errors_that_still_need_a_stage(owner, project, define, visit):
    def after(n):
        return "" if n % 7 == 0 else files.CLASSES[(n + n % 2) % 3]

    sheet = owner.sheet(files.predictions(42, 14, after=after), project)
    detect = define(STAGES).json()["stages"][0]["id"]
    sheet.report()
    owner.computed(f"runs/{sheet.run}/diagnosis/")
    page = visit(owner).get(f"/runs/{sheet.run}/diagnose/").text
    assert "0 of 0" not in page
    assert "2 of the 14 sampled errors still need a stage" in page
    empty = ["ex-00000", "ex-00007"]
    first, second = sorted(sheet.row(each)["position"] for each in empty)
    assert f'?position={first}&amp;position={second}"' in page

    sheet.tag(empty, detect)
    sheet.report()
    assert "8 of 14" in visit(owner).get(f"/runs/{sheet.run}/diagnose/").text


def test_a_stage_that_another_needs_can_be_renamed(sheet, define):
    detect, classify = define([{"name": "Detect"}, STAGES[1]]).json()["stages"]
    renamed = define([detect | {"name": "Locate"}, classify]).raise_for_status().json()["stages"]
    assert [(each["id"], each["needs"]) for each in renamed] == [
        (detect["id"], []),
        (classify["id"], ["Locate"]),
    ]
