"""Diagnose draws no conclusion that its inputs do not support."""

import pytest

from tests.support import files


def diagnosis(rest, run):
    return rest.computed(f"runs/{run}/diagnosis/")


def with_curve(owner, run, errors, sizes=(1000, 2000, 4000, 8000)):
    points = [{"size": size, "dev_error": each} for size, each in zip(sizes, errors, strict=True)]
    owner.post(f"runs/{run}/curve/", points=points)
    return diagnosis(owner, run)["curve"]


def test_an_overfitted_run_is_judged_on_blackbox(owner, project):
    rows = files.examples(2000, 200, split=lambda n: ("eyeball", "blackbox")[n % 2])
    owner.run(files.to_csv(rows), project, figures="train_size=100")
    for row in rows[::2]:
        row["prediction"] = row["label"]
    run = owner.run(files.to_csv(rows), project, figures="train_size=200")["id"]
    owner.patch(f"projects/{project}/expectations/", target=0.06)
    found = diagnosis(owner, run)
    dev = found["ladder"][2]
    assert (found["status"], dev["error_rate"]["value"], dev["examples"]) == (
        "undetermined",
        0.1,
        1000,
    )
    assert [point["dev_error"] for point in found["curve"]["points"]] == [0.1, 0.1]
    assert with_curve(owner, run, [0.2, 0.1, 0.07, 0.05])["reaches"] == "unknown"


def test_there_is_no_target_until_one_is_given(owner, project):
    sheet = owner.sheet(files.predictions(1000, 5), project)
    owner.patch(f"runs/{sheet.run}/errors/", errors={"train": {"error": 0.001, "examples": 1000}})
    curve = with_curve(owner, sheet.run, [0.04, 0.02, 0.01, 0.005])
    assert (curve["reaches"], curve["fit"]["needed"]) == ("unknown", None)
    found = diagnosis(owner, sheet.run)
    assert (found["target"], found["status"]) == (None, "undetermined")
    assert "target" not in found["headline"]
    sheet.report()
    assert "No target is set" in owner.when_ready(f"{sheet.path}report.html").text

    levels = [{"name": "Expert", "error": 0.02}]
    owner.patch(f"projects/{project}/expectations/", human_levels=levels)
    assert diagnosis(owner, sheet.run)["target"] == pytest.approx(0.03)


@pytest.mark.parametrize("target", [None, 0.1])
@pytest.mark.parametrize(
    ("errors", "words"),
    [
        ([0.2, 0.2, 0.201, 0.202], "It has levelled off"),
        ([0.4, 0.202, 0.201, 0.2], "It has levelled off"),
        ([0.6, 0.7, 0.75, 0.8], "Dev error rises"),
    ],
)
def test_a_flat_curve_has_levelled_off(owner, project, target, errors, words):
    run = owner.run(files.predictions(1000, 200), project)["id"]
    owner.patch(f"projects/{project}/expectations/", target=target)
    assert words in with_curve(owner, run, errors)["answer"]


def test_an_uncounted_gap_inside_devs_interval_is_no_finding(owner, project):
    run = owner.run(files.predictions(1000, 60), project)["id"]
    levels = [{"name": "Expert", "error": 0.05}]
    owner.patch(f"projects/{project}/expectations/", human_levels=levels, target=0.05)
    typed = {"train": {"error": 0.05}, "train_dev": {"error": 0.055}}
    owner.patch(f"runs/{run}/errors/", errors=typed)
    found = diagnosis(owner, run)
    assert (found["status"], found["problems"]) == ("undetermined", [])
    counted = {name: each | {"examples": 100_000} for name, each in typed.items()}
    owner.patch(f"runs/{run}/errors/", errors=counted)
    assert diagnosis(owner, run)["problems"] == ["variance"]


def test_a_small_gap_with_no_counts_at_all_asks_for_them(owner, project):
    run = owner.run(files.predictions(1000, 50), project, split="test")["id"]
    levels = [{"name": "Expert", "error": 0.05}]
    owner.patch(f"projects/{project}/expectations/", human_levels=levels, target=0.05)
    owner.patch(f"runs/{run}/errors/", errors={"train": {"error": 0.05}, "dev": {"error": 0.055}})
    found = diagnosis(owner, run)
    assert found["problems"] == []
    assert "give the number of examples in dev" in found["headline"]
