import json

import numpy as np
import pandas as pd
import pytest

from annotations.demo import DATA
from tests.support import files, patterns

NIGHT = {"column": "time", "op": "=", "value": "night"}


def slices(rest, run):
    return rest.computed(f"runs/{run}/slices/")


def nights(errors=60, **more):
    """50 of 300 examples are at night. The first 40 of those are errors."""
    return files.predictions(
        300, errors, time=lambda n: "night" if n < 40 or n >= 290 else "day", **more
    )


def test_a_slice_has_its_counts_and_never_uses_what_the_model_said(owner):
    said = {
        "prob_cat": lambda n: int(n < 60),
        "loss": lambda n: -n,
        "second": lambda n: files.CLASSES[(n + (n < 60)) % 3],
    }
    sheet = owner.sheet(nights(credit_score=lambda n: n % 7, **said))
    found = slices(owner, sheet.run)
    [night] = found["results"]
    assert (night["conditions"], night["examples"], night["errors"]) == ([NIGHT], 50, 40)
    assert night["gain"]["value"] == pytest.approx(0.2 - 20 / 250)
    assert (found["left_out"], "credit_score" in found["searched"]) == (list(said), True)
    assert len(sheet.ids(slice=1)) == 40
    refused = owner.http.post(
        f"projects/{sheet.project}/categories/",
        json={"name": "Lossy", "conditions": [NIGHT | {"column": "loss"}]},
    )
    assert "the model said" in refused.json()["detail"]


def test_a_rule_needs_no_tagging_here_or_in_later_runs(owner, project):
    sheet = owner.sheet(nights(150), project)
    night = sheet.category("Night", conditions=[NIGHT])
    found = sheet.figures(night)
    assert (found["tagged"], found["checked"], found["by_rule"]) == (40, 150, True)
    assert found["gain"]["value"] == pytest.approx(0.5 - 110 / 250)
    assert len(sheet.ids(scope="all", category=night)) == 40
    assert sheet.send({"example": "ex-00100", "category": night, "value": True}).status_code == 400
    sheet.review(sheet.ids())
    assert not sheet.report()["provisional"]
    assert owner.sheet(nights(20), project).figures(night)["share"]["value"] == 1
    assert owner.sheet(files.predictions(300, 20), project).report()["categories"] == []


def test_fsdds_top_slice_is_the_accent(owner, real_data):
    folder = real_data / "fsdd-audio"
    run = owner.run((folder / "v1_dev.csv").read_bytes(), media=(folder / "audio.zip").read_bytes())
    found = slices(owner, run["id"])
    assert found["results"][0]["conditions"] == [
        {"column": "accent", "op": "≠", "value": "USA/neutral"}
    ]
    assert "audio duration" in found["searched"]


def test_blur_and_darkness_are_found_from_the_pixels(owner, project):
    def imported(name):
        return owner.sheet(
            (DATA / name).read_bytes(),
            project,
            media=(DATA / "images.zip").read_bytes(),
            eyeball="all",
        )

    sheet = imported("v1.parquet")
    found = slices(owner, sheet.run)["results"]
    conditions = {(each["column"], each["op"]): each for one in found for each in one["conditions"]}
    assert {("image sharpness", "<"), ("image brightness", "<")} <= conditions.keys()
    known = pd.read_parquet(DATA / "known.parquet").set_index("id").loc[sheet.ids(scope="all")]
    assert patterns.rows_to_find_most(sheet, set(known.index[known["blurry"]]), 0, "Blurry") <= 0.5
    soft = sheet.category("Soft", conditions=found[0]["conditions"])
    assert sheet.figures(soft)["tagged"] == found[0]["errors"]
    assert imported("v2.parquet").figures(soft)["tagged"] > 50


def test_likeness_goes_by_the_users_embedding_before_the_text(owner):
    sheet = owner.sheet(
        files.predictions(
            embedding=lambda n: (
                json.dumps([n % 3 == 0, n % 3 == 1, 0.1]).replace("true", "1").replace("false", "0")
            )
        )
    )
    third = sheet.category("Third")
    assert "first" in owner.refused(f"{sheet.path}rows/", ordering=f"like.{third}")
    sheet.tag(["ex-00003"], third)
    rows = owner.computed(f"{sheet.path}rows/", ordering=f"like.{third}")["results"]
    assert sorted(row["example"][-1] for row in rows[:4]) == [*"0369"]


def test_likeness_of_texts(owner, real_data):
    sheet = owner.sheet((real_data / "banking77/v1_dev.csv").read_bytes(), eyeball="all")
    members = {row["example"] for row in sheet.rows(scope="all") if "transfer" in row["label"]}
    assert patterns.rows_to_find_most(sheet, members, 0, "Transfers") <= 0.5


@pytest.mark.parametrize(("name", "by_confidence"), [("mnist", 0.504), ("cifar10", 0.285)])
def test_suspect_labels_beat_or_match_confidence(owner, real_data, name, by_confidence):
    assert patterns.suspects_precision(owner, real_data / "label-errors", name) >= by_confidence


def test_a_verdict_from_the_queue_counts_only_in_the_sample(owner, project):
    sheet = owner.sheet(files.predictions(300, 150), project)
    outside = sheet.rows(scope="all")[-1]
    sheet.judge([outside["example"]], "mislabeled", corrected_label=outside["prediction"])
    assert outside["example"] not in sheet.ids(scope="all", ordering="suspect", judged="false")
    assert (
        sheet.report()["mislabels"]["count"],
        owner.get(f"projects/{project}/corrections/")["count"],
    ) == (0, 1)


def test_proposals_are_no_tags_until_they_are_accepted(owner, sheet):
    notes = ["blurry", "Very blurry photo", "blurry!", "a fence", "behind a fence", "a toy"]
    sheet.edit(*({"example": f"ex-0000{n}", "comment": text} for n, text in enumerate(notes)))
    path = f"{sheet.path}proposals/"
    blurry, fence = owner.computed(path)["results"]
    assert (blurry["name"], len(blurry["examples"]), sheet.ids(tagged="true")) == ("Blurry", 3, [])
    made = owner.post(path, name="Out of focus", examples=blurry["examples"])["id"]
    owner.post(path, examples=fence["examples"])
    assert (owner.computed(path)["count"], sheet.ids(category=made)) == (0, blurry["examples"])


def test_confusions_count_eyeball_alone(owner):
    run = owner.run(files.predictions(split=lambda n: "eyeball" if n < 7 or n > 20 else "blackbox"))
    found = owner.computed(f"runs/{run['id']}/confusions/")
    assert (found["classes"], found["matrix"]) == (files.CLASSES, [[3, 3, 0], [0, 3, 2], [2, 0, 3]])


def rule(rest, project, column, op, value):
    body = {"name": f"{column} {op} {value}"}
    body["conditions"] = [{"column": column, "op": op, "value": value}]
    return rest.http.post(f"projects/{project}/categories/", json=body)


def test_the_models_result_is_left_out_under_any_name_but_a_rule_can_use_it(owner):
    said = {
        "status": lambda n: "FAIL" if n < 59 else "PASS",
        "quality": lambda n: n / 300,
        "remark": lambda n: f"the answer to {n} was off" if n < 60 else "",
        "p_max": lambda n: n % 50 / 100 + (n >= 60) / 4,
        "sureness": lambda n: round(0.34 + (n * 37 % 66) / 100, 2),
    }
    sheet = owner.sheet(nights(**said))
    found = slices(owner, sheet.run)
    assert [each["conditions"] for each in found["results"]] == [[NIGHT]]
    assert found["left_out"] == list(said)
    exact = ["right from wrong" in found["why_left_out"][name] for name in said]
    assert exact == [True, True, True, False, False]
    made = rule(owner, sheet.project, "status", "=", "FAIL").json()["id"]
    assert sheet.figures(made)["tagged"] == 59


def test_a_residual_is_left_out_under_any_name(owner):
    rng = np.random.default_rng(0)
    label, off = rng.normal(100, 20, 600), rng.normal(0, 4, 600)
    columns = {"diff": off.round(1), "gap": -off, "abs_err": abs(off), "size": label * 2}
    frame = pd.DataFrame({"label": label, "prediction": label + off} | columns)
    run = owner.run(frame.to_csv(index=False).encode(), task="regression", tolerance="5")
    found = slices(owner, run["id"])
    assert (found["count"], found["left_out"]) == (0, ["diff", "gap", "abs_err"])
    assert "difference" in found["why_left_out"]["diff"]


def test_missing_numbers_are_a_slice_and_a_rule(owner):
    def age(n):
        return ("", "inf", "NA")[n % 3] if n < 40 or n >= 280 else 18 + n * 7 % 60

    sheet = owner.sheet(files.predictions(300, 60, age=age))
    [found] = slices(owner, sheet.run)["results"]
    assert (found["name"], found["examples"], found["errors"]) == ("age is empty", 60, 40)
    assert sheet.figures(sheet.category("Ageless", conditions=found["conditions"]))["tagged"] == 40
    assert sheet.figures(rule(owner, sheet.project, "age", "!=", None).json()["id"])["tagged"] == 20


@pytest.mark.parametrize("form", ["csv", "parquet", "zoned"])
def test_dates_are_ordered(owner, form):
    days = np.repeat(np.arange(360), 5)
    wrong = np.where(days >= 300, np.arange(1800) % 5 < 3, np.arange(1800) % 20 == 0)
    frame = pd.DataFrame({"label": "a", "prediction": np.where(wrong, "b", "a")})
    frame["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")
    if form != "csv":
        frame["day"] += pd.to_timedelta(np.arange(1800) * 41.5, "s")
    if form == "zoned":
        frame["day"] = frame["day"].dt.tz_localize("UTC")
    content = frame.to_csv(index=False).encode() if form == "csv" else frame.to_parquet()
    sheet = owner.sheet(content, eyeball="all")
    [found] = slices(owner, sheet.run)["results"]
    assert (found["name"], found["errors"]) == ("day ≥ 2024-10-27", 180)
    assert sheet.figures(sheet.category("Late", conditions=found["conditions"]))["tagged"] == 180
    one_day = rule(owner, sheet.project, "day", "=", "2024-12-24").json()["id"]
    assert sheet.figures(one_day)["tagged"] == 3


def test_compare_counts_a_rule_on_every_eyeball_error(owner, project):
    rows = files.examples(600, 120, time=lambda n: "night" if n < 190 else "day")
    sheet = owner.sheet(files.to_csv(rows), project, eyeball="all")
    sheet.category("Night", conditions=[NIGHT])
    for row in rows[:60]:
        row["prediction"] = row["label"]
    found = owner.compare(sheet.run, owner.run(files.to_csv(rows), project)["id"])["categories"]
    [line] = found["results"]
    assert (line["fixed"], line["rows"], found["provisional"]) == (60, 120, False)
    values = [line[name]["value"] for name in ("promised", "gained", "left")]
    assert values == pytest.approx([0.2, 0.1, 0.1])
    untimed = files.to_csv([{k: v for k, v in row.items() if k != "time"} for row in rows])
    [line] = owner.compare(sheet.run, owner.run(untimed, project)["id"])["categories"]["results"]
    assert (line["fixed"], line["left"]) == (60, None)


def test_rules_that_cannot_work_are_refused_with_the_reason(owner, project):
    sheet = owner.sheet(nights(age=lambda n: n % 9), project)
    for *condition, reason in [
        ("prediction", "=", "cat", "no rule can use it"),
        ("confidence", "<", 0.5, "no rule can use it"),
        ("id", "=", "ex-00001", "no rule can use it"),
        ("nope", "=", "a", "No run"),
        ("time", ">=", 3, "holds no numbers"),
        ("age", ">=", "2024-10-27", "holds no dates"),
        ("age", ">=", "2024-02-30", "A condition is"),
        ("age", "<", None, "A condition is"),
    ]:
        assert reason in rule(owner, project, *condition).json()["detail"]
    night = sheet.category("Night", conditions=[NIGHT])
    changed = owner.http.patch(f"categories/{night}/", json={"conditions": [NIGHT]})
    assert (changed.status_code, "Archive it" in changed.text) == (400, True)
