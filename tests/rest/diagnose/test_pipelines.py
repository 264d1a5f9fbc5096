import pytest

from annotations.demo import make_digits
from tests.support import files

STAGES = [
    {"name": "read", "needs": ["turn"]},
    {"name": "turn", "output": "angle", "if_perfect": "if_upright"},
]


def shares(sheet):
    [group] = sheet.report()["groups"]
    return {each["name"]: each["share"] and each["share"]["value"] for each in group["categories"]}


@pytest.fixture
def define(owner, project):
    return lambda **body: owner.http.patch(f"projects/{project}/pipeline/", json=body)


@pytest.mark.parametrize("damaged", ["turn", "read"])
def test_the_damaged_stage_of_a_real_pipeline_is_blamed(owner, project, define, damaged):
    sheet = owner.sheet(files.saved(make_digits.pipeline(damaged), "to_csv", index=False), project)
    assert [each["name"] for each in define(stages=STAGES).json()["stages"]] == ["turn", "read"]
    assert shares(sheet)[damaged] > 0.75
    [part] = owner.computed(f"runs/{sheet.run}/diagnosis/")["parts"]
    assert part["answer"].startswith(f"“{damaged}” is at fault")
    assert sum(each["ceiling"]["value"] for each in part["categories"]) == pytest.approx(
        sheet.report()["error_rate"]["value"]
    )
    assert part["answer"] in owner.when_ready(f"{sheet.path}report.html").text


@pytest.mark.parametrize(("width", "blamed"), [(1, "Search"), (1000, "Scoring function")])
def test_a_narrow_beam_is_blamed_on_the_search(owner, project, define, width, blamed):
    content = files.saved(make_digits.beam_search(width, 120), "to_parquet")
    sheet = owner.sheet(content, project, task="text")
    define(search={"reference": "reference_score", "returned": "returned_score"})
    assert shares(sheet)[blamed] > 0.75
    define(search=None)
    assert sheet.report()["groups"] == []


def test_one_stage_is_chosen_by_hand_where_no_result_was_imported(owner, project, define):
    columns = {"angle": lambda n: "90", "if_upright": lambda n: {0: "CAT", 1: "lynx"}.get(n, "")}
    sheet = owner.sheet(files.predictions(9, 4, **columns), project)
    sheet.tag(["ex-00000"], blurry := sheet.category("Blurry"))
    sheet.review(sheet.ids())
    turn, read = (each["id"] for each in define(stages=STAGES).json()["stages"])
    assert [sheet.row(f"ex-0000{n}")["tags"] for n in range(3)] == [[blurry, turn], [read], []]
    assert (sheet.report()["provisional"], sheet.report()["groups"][0]["reviewed"]) == (False, 2)
    assert sheet.send({"example": "ex-00000", "category": read, "value": True}).status_code == 400
    sheet.tag(["ex-00002", "ex-00003"], read)
    sheet.tag(["ex-00002"], turn)
    assert (shares(sheet), sheet.ids(category=turn, ordering="example")) == (
        {"turn": 0.5, "read": 0.5},
        ["ex-00000", "ex-00002"],
    )
    assert sorted(row["read"] for row in files.from_csv(sheet.export())) == ["0", "0", "1", "1"]
    assert [each["name"] for each in owner.get(sheet.controls().path)["categories"]] == ["Blurry"]

    define(stages=[{"name": "Rotate", "id": turn}, {"name": "read"}])
    assert shares(sheet) == {"Rotate": 0.5, "read": 0.5}
    assert owner.http.post(f"categories/{turn}/merge/", json={"into": blurry}).status_code == 400


@pytest.mark.parametrize(
    ("stages", "message"),
    [
        ([{"name": "a", "needs": ["b"]}, {"name": "b", "needs": ["A"]}], "in a circle: a → b → a"),
        ([{"name": "a", "needs": ["c"]}, {"name": "b"}], "“c”, which is not a stage"),
        ([{"name": "a"}, {"name": "A"}], "same name"),
        ([{"name": "a", "output": "nope"}, {"name": "b"}], "No run has a column “nope”"),
        ([{"name": "a"}], "2 to 20"),
    ],
)
def test_a_pipeline_that_cannot_be_is_refused(sheet, define, stages, message):
    assert message in define(stages=stages).json()["detail"]


def test_good_stages_and_a_bad_whole_are_a_flawed_pipeline(owner, project, sheet, define):
    define(stages=[{"name": name, "human_error": 0.02} for name in "ab"])
    owner.patch(
        f"projects/{project}/expectations/", human_levels=[{"name": "Expert", "error": 0.03}]
    )
    for error, flawed in ((None, None), ({"error": 0.025}, True), ({"error": 0.2}, False)):
        owner.patch(f"runs/{sheet.run}/errors/", errors={"a": {"error": 0.01}, "b": error})
        assert owner.computed(f"runs/{sheet.run}/diagnosis/")["pipeline"]["flawed"] is flawed


def test_a_rule_for_the_first_stage_alone_leaves_the_others_open(owner, project, define):
    sheet = owner.sheet(
        files.predictions(after_a=lambda n: files.CLASSES[n % 3] if n < 2 else "owl"), project
    )
    define(stages=[{"name": "a", "if_perfect": "after_a"}, {"name": "b"}, {"name": "c"}])
    assert shares(sheet) == {"a": 0.2, "b": None, "c": None}
