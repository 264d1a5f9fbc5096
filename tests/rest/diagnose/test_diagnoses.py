import pytest

from tests.support import files
from tests.support.rest import Sheet


def diagnosis(rest, run):
    rest.work()
    return rest.computed(f"runs/{run}/diagnosis/")


@pytest.mark.parametrize(
    ("name", "problems"),
    [
        ("fsdd-audio/v1", ["data_mismatch"]),
        ("banking77/v1", ["avoidable_bias", "variance"]),
        ("banking77/v2", ["variance"]),
    ],
)
def test_real_runs_from_their_files_alone(owner, project, real_data, name, problems):
    for split in ("dev", "train", "train_dev"):
        content = (real_data / f"{name}_{split}.csv").read_bytes()
        run = owner.run(content, project, name=name[-2:], split=split)["id"]
    found = diagnosis(owner, run)
    assert (found["status"], found["problems"]) == ("diagnosed", problems)
    assert sorted(each["gap"] for each in found["remedies"]) == problems
    shifted = {each["column"]: each["values"][0] for each in found["shifts"]["results"]}
    if name.startswith("fsdd"):
        assert (set(shifted), shifted["accent"]["value"]) == ({"speaker", "accent"}, "USA/neutral")
        return
    table = {"file": (real_data / "banking77/learning_curve.csv").read_bytes()}
    owner.http.post(f"runs/{run}/curve/", files=table).raise_for_status()
    owner.patch(f"projects/{project}/expectations/", target=0.085)
    curve = diagnosis(owner, run)["curve"]
    assert (len(curve["points"]), curve["reaches"]) == (6, {"v1": "no", "v2": "yes"}[name[-2:]])


def test_typed_errors_and_human_levels(owner, project, sheet):
    assert diagnosis(owner, sheet.run)["needs"] == "train"
    owner.patch(f"runs/{sheet.run}/errors/", errors={"train": {"error": 0.3, "examples": 5000}})
    assert diagnosis(owner, sheet.run)["problems"] == ["avoidable_bias"]
    levels = [{"name": "Typical", "error": 0.45}, {"name": "Team", "error": 0.4}]
    owner.patch(f"projects/{project}/expectations/", human_levels=levels)
    found = diagnosis(owner, sheet.run)
    assert (found["optimal"]["name"], found["status"], found["passes_human"]) == (
        "Team",
        "meets_target",
        True,
    )
    for errors in ({"dev": {"error": 0.1}}, {"train": {"error": 5}}, {"blackbox": {"error": 0.1}}):
        assert (
            owner.http.patch(f"runs/{sheet.run}/errors/", json={"errors": errors}).status_code
            == 400
        )


def test_test_stays_out_until_it_is_revealed(owner, project):
    owner.run(files.predictions(900, 1), project, name="v1")
    run = owner.run(files.predictions(900, 300), project, name="v1", split="test")["id"]
    owner.patch(f"projects/{project}/expectations/", target=0.01)
    found = diagnosis(owner, run)
    assert (
        found["status"],
        found["gaps"]["dev_overfitting"],
        found["ladder"][3]["error_rate"],
    ) == ("meets_target", None, None)
    owner.post(f"runs/{run}/reveal/")
    assert diagnosis(owner, run)["problems"] == ["dev_overfitting"]


def test_shares_of_train_dev_stand_beside_devs(owner, project):
    dev = owner.sheet(files.predictions(), project, name="v1")
    owner.run(files.predictions(40, 20), project, name="v1", split="train_dev")
    other = Sheet(
        owner, owner.post(f"runs/{dev.run}/sheets/", kind="errors", split="train_dev")["id"]
    )
    noisy = dev.category("Noisy")
    for sheet, tagged in ((dev, 8), (other, 2)):
        sheet.tag(sheet.ids()[:tagged], noisy)
        sheet.review(sheet.ids())
    [line] = diagnosis(owner, dev.run)["shares"]["results"]
    assert [each["value"] for each in (*line["shares"], line["difference"])] == pytest.approx(
        [0.1, 0.8, 0.7]
    )


def test_a_curve_from_runs_that_state_their_size(owner, project):
    for size, errors, curve in (
        (100, 80, 1),
        (200, 58, 1),
        (200, 54, 1),
        (400, 40, 1),
        (400, 9, 2),
        (800, 28, 1),
    ):
        run = owner.run(
            files.predictions(200, errors), project, figures=f"train_size={size},curve={curve}"
        )
    owner.patch(f"projects/{project}/expectations/", target=0.1)
    curve = diagnosis(owner, run["id"])["curve"]
    assert [point["dev_error"] for point in curve["points"]] == pytest.approx(
        [0.4, 0.28, 0.2, 0.14]
    )
    assert curve["fit"]["needed"] == pytest.approx(1600, rel=0.1)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (b"n,accuracy\n1,0.5\n", "train_size, dev_error"),
        (b"size,dev_error\n100,25\n", "such as 0.05"),
        (b"size,dev_error\nmany,0.2\n", "“many” on line 2"),
        (b"model,size,dev_error\na,1,0.2\nb,1,0.1\n", "none is named"),
    ],
)
def test_a_curve_that_cannot_be_read_says_why(owner, sheet, table, message):
    assert (
        message
        in owner.http.post(f"runs/{sheet.run}/curve/", files={"file": table}).json()["detail"]
    )


def test_imbalance_and_a_resampled_dev(owner, project):
    rows = [
        {
            "id": n,
            "label": "fraud" if n < 100 else "fine",
            "prediction": "fraud" if 40 <= n < 110 else "fine",
        }
        for n in range(1000)
    ]
    run = owner.run(files.to_csv(rows), project)["id"]
    found = diagnosis(owner, run)["framing"]
    assert [name for name, part in found.items() if part] == ["imbalance"]
    fraud = found["imbalance"]["results"][1]
    assert (found["imbalance"]["baseline"]["value"], fraud["recall"]["value"], fraud["weight"]) == (
        0.1,
        0.6,
        5,
    )
    for share, resampled in ((0.1, False), (0.01, True)):
        owner.patch(f"projects/{project}/expectations/", class_mix={"Fraud": share})
        real = diagnosis(owner, run)["framing"]["imbalance"]["real_mix"]
        assert (real["resampled"], real["error_rate"]) == (
            resampled,
            pytest.approx(share * 0.4 + (1 - share) / 90),
        )


def test_the_best_threshold_leaves_unknown_labels_out(owner):
    content = b"""id,label_a,label_b,prob_a,prob_b
1,1,0,.3,.1
2,1,1,.4,.9
3,0,0,.1,.2
4,?,1,.35,.8
5,?,0,.36,.1
"""
    a, b = diagnosis(owner, owner.run(content)["id"])["framing"]["labels"]
    assert (a["missed"], a["threshold"], b["missed"]) == (2, {"score": 0.2, "errors": 0}, 0)


def test_people_label_blind_and_give_a_human_level(owner, annotator, member, project):
    columns = {"file": lambda n: f"{files.CLASSES[n % 3]}_{n}.txt", "prob_cat": lambda n: 0.5}
    sheet = owner.sheet(files.predictions(**columns), project)
    sheet.review(sheet.ids()[:2])
    path = f"trials/{owner.post(f'runs/{sheet.run}/trials/', size=500)['id']}/items/"
    items = annotator.get(path)["results"]
    assert {name for each in items for name in each["inputs"]} == {"text"}
    assert annotator.http.post(path, json={"position": 0, "answer": "owl"}).status_code == 400
    for person, unsure in (
        (owner, {0}),
        (annotator, {0, 1, 2}),
        (member("third", "annotator"), {3, 4}),
    ):
        for each in items:
            label = files.CLASSES[int(each["inputs"]["text"][-5:]) % 3]
            person.post(
                path,
                position=each["position"],
                answer="" if each["position"] in unsure else label.upper(),
            )
    assert owner.http.post(path, json={"position": 0, "answer": "cat"}).status_code == 400
    levels = diagnosis(owner, sheet.run)["human_levels"]
    assert {
        each["name"]: (round(30 * each["error_rate"]["value"]), each["seen"]) for each in levels
    } == {
        "owner": (1, 2),
        "annotator": (3, 0),
        "third": (2, 0),
        "A vote of 3": (1, 2),
    }
