import pytest
from sklearn.metrics import f1_score

from tests.support import files


@pytest.fixture
def choose(owner, project):
    def post(*optimise, satisfice=(), reason="It fits the product"):
        body = {"optimise": optimise, "satisfice": satisfice, "reason": reason}
        return owner.http.post(f"projects/{project}/objective/", json=body)

    return post


@pytest.fixture
def board(owner, project):
    return lambda: owner.computed(f"projects/{project}/leaderboard/")


def ranks(board):
    return {line["name"]: line["rank"] for line in board["results"]}


def test_the_best_run_that_meets_every_threshold_leads(owner, project, choose, board):
    runs = {
        name: owner.run(files.predictions(90, errors), project, name=name, figures=figures)["id"]
        for name, errors, figures in (
            ("big", 3, "ms=900, mb=1,5"),
            ("small", 30, "ms=9"),
            ("new", 28, ""),
        )
    }
    assert ranks(board()) == {"big": 1, "new": 2, "small": 3}
    assert owner.get(f"runs/{runs['big']}/")["figures"] == {"ms": 900, "mb": 1.5}
    quick = {"metric": "figure", "of": "ms", "bound": "at_most", "threshold": 100}
    choose({"metric": "macro_f1"}, satisfice=[quick], reason="It must run on a phone")
    assert [line["out"] for line in board()["results"]] == [
        [], ["Its ms is 900, and must be at most 100."], ["It came with no figure named “ms”."],
    ]  # fmt: skip
    owner.patch(f"runs/{runs['new']}/figures/", figures={"ms": 100})
    assert ranks(board()) == {"new": 1, "small": 2, "big": None}
    assert "too close to call" in board()["headline"]
    choose(
        {"metric": "error_rate"},
        satisfice=[{"metric": "recall", "of": "CAT", "bound": "at_least", "threshold": 0.8}],
    )
    assert board()["results"][1]["out"] == [
        "Its recall of “cat” is 66.67%, and must be at least 80%."
    ]
    log = owner.get(f"projects/{project}/objective/")["log"]
    assert (log[1]["objective"], log[1]["reason"]) == (
        "macro F1, with ms at most 100",
        "It must run on a phone",
    )


@pytest.mark.parametrize(
    ("terms", "more", "message"),
    [
        ([{"metric": "macro_f1"}], {"reason": " "}, "Give the reason"),
        ([], {}, "Choose 1 to"),
        ([{"metric": "mae"}], {}, "MAE is for regression"),
        ([{"metric": "recall"}], {}, "Recall needs its class"),
        ([{"metric": "recall", "of": "owl"}], {}, "cat, dog, lynx"),
        ([{"metric": "weighted_error", "of": "text"}], {}, "not a column of numbers"),
        ([{"metric": "macro_f1", "weight": 0}], {}, "above 0"),
        (
            [{"metric": "error_rate"}],
            {"satisfice": [{"metric": "macro_f1", "bound": "at_least", "threshold": 90}]},
            "from 0 to 1",
        ),
    ],
)
def test_an_objective_that_cannot_hold_is_refused(sheet, choose, terms, more, message):
    assert message in choose(*terms, **more).json()["detail"]


def test_runs_that_cannot_be_set_beside_the_newest_say_why(owner, project, board):
    assert board()["results"] == []
    owner.run(files.predictions(3, 3), project, name="errors")
    owner.run(files.predictions(28, 9), project, name="most")
    owner.run(files.predictions(30, 10), project, name="all")
    owner.run(files.predictions(10, 0), project, name="tiny")
    assert (ranks(board()), board()["examples"]) == (
        {"most": 1, "all": 2, "errors": None, "tiny": None},
        28,
    )


def test_findings_give_ceilings_in_the_metric(owner, project, choose):
    sheet = owner.sheet(files.predictions(cost=lambda n: 10 if n < 2 else 1), project)
    sheet.tag(["ex-00000", "ex-00005"], costly := sheet.category("Costly"))
    sheet.review(sheet.ids())
    assert sheet.report()["metric"] is None
    choose({"metric": "weighted_error", "of": "cost"})
    metric = sheet.report()["metric"]
    assert metric["score"]["value"] == pytest.approx(28 / 48)
    assert {each["id"]: each["ceiling"]["value"] for each in metric["ceilings"]} == pytest.approx(
        {costly: 11 / 48, 0: 0}
    )
    assert "| 22.9 (" in owner.when_ready(f"{sheet.path}report.md").text


def test_regression_is_ranked_by_rmse(owner, project, choose, board):
    for name, said in (("steady", (1, 3, 4)), ("wild", (1, 2, 6))):
        rows = [{"id": n, "label": n + 1, "prediction": said[n]} for n in range(3)]
        owner.run(files.to_csv(rows), project, name=name, tolerance="0.5")
    assert ranks(board()) == {"wild": 1, "steady": 2}
    choose({"metric": "rmse"})
    assert [line["score"]["value"] for line in board()["results"]] == pytest.approx(
        [(2 / 3) ** 0.5, 3**0.5]
    )


def test_a_vote_of_three_runs_that_err_apart(owner, project, board):
    for first in (0, 10, 20):
        rows = files.examples(90, 0)
        for row in [*rows[first : first + 10], rows[-1]]:
            row["prediction"] = "owl"
        owner.run(files.to_csv(rows), project)
    found = board()["ensemble"]
    assert (found["vote_error"]["value"], found["shared"]["value"]) == (1 / 90, 1 / 31)
    assert found["answer"][0].startswith("Yes.")


def test_bankings_macro_f1_and_its_dev_set(owner, project, choose, board, real_data):
    for name in ("v1_dev", "v2_dev", "v2_train", "v2_test"):
        content = (real_data / f"banking77/{name}.csv").read_bytes()
        run = owner.run(content, project, name=name[:2], split=name[3:])["id"]
    choose({"metric": "macro_f1"})
    rows = files.from_csv((real_data / "banking77/v2_dev.csv").read_bytes())
    expected = f1_score(
        *([row[name] for row in rows] for name in ("label", "prediction")), average="macro"
    )
    assert board()["results"][0]["score"]["value"] == pytest.approx(expected)
    found = owner.computed(f"runs/{run}/dev-set/")
    assert (found["overlap"]["count"], found["class_mix"]["differs"]) == (2, False)
    assert found["size"]["disagreement"] == 230 / 1540


def test_one_column_can_weight_both_the_metric_and_a_threshold(owner, project, choose, board):
    owner.run(files.predictions(30, 10, cost=lambda n: 2), project)
    weighted = {"metric": "weighted_error", "of": "cost"}
    choose(weighted, satisfice=[weighted | {"bound": "at_most", "threshold": 0.5}])
    [line] = board()["results"]
    assert [line["score"]["value"], *line["satisficing"]] == pytest.approx([1 / 3, 1 / 3])
