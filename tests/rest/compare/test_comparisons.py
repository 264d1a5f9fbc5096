import random

import pytest

from annotations.models import Analysis
from tests.support import files
from tests.support.rest import Sheet


def counts(found):
    return found["fixed"], found["broken"], found["both_wrong"]


def changes(found):
    return {name: each["count"] for name, each in found["changes"].items() if each["count"]}


@pytest.fixture
def run(owner, project):
    return lambda rows, **options: owner.run(files.to_csv(rows), project, **options)["id"]


@pytest.mark.parametrize(
    ("name", "expected"), [("banking77", (206, 24, 121)), ("fashion-mnist", (439, 116, 352))]
)
def test_real_runs_in_any_order(owner, run, real_data, name, expected):
    old, new = (files.from_csv((real_data / name / f"v{n}_dev.csv").read_bytes()) for n in (1, 2))
    first, second = run(old), run(new)
    random.Random(0).shuffle(new)
    for other in (second, run(new)):
        found = owner.compare(first, other)
        assert (counts(found), changes(found), found["verdict"]) == (expected, {}, "better")
        assert found["difference"]["value"] == pytest.approx((expected[1] - expected[0]) / len(new))
        sides = zip(counts(found["eyeball"]), counts(found["blackbox"]), strict=True)
        assert tuple(map(sum, sides)) == expected
    back = owner.compare(second, first)
    assert (back["broken"], back["fixed"], back["verdict"]) == (*expected[:2], "worse")
    assert name != "banking77" or found["p_value"] == pytest.approx(2.93e-37, rel=0.01)


def test_both_are_scored_on_the_newer_labels(owner, run):
    new = files.examples(32, 6)[1:]
    new[0]["label"] = new[0]["prediction"]
    new[19]["label"] = new[19]["prediction"] = "fox"
    new[20]["text"] = "A mended caption"
    new[21] |= {"text": "Something else", "label": "owl"}
    first, second = run(files.examples()), run(new)
    found = owner.compare(first, second)
    assert changes(found) == {
        "added": 2,
        "dropped": 1,
        "relabelled": 2,
        "other_input": 1,
        "replaced": 1,
    }
    assert (counts(found), found["examples"]) == ((5, 0, 4), 28)
    assert counts(owner.compare(second, first)) == (0, 5, 4)
    assert found["changes"]["relabelled"]["listed"][1] == {
        "example": "ex-00020", "old_label": "lynx", "label": "fox",
    }  # fmt: skip


def test_ids_given_after_a_shuffle_are_not_joined(owner, run):
    rows = files.examples()
    renumbered = [
        row | {"id": old["id"]} for row, old in zip(rows[3:] + rows[:3], rows, strict=True)
    ]
    first = run(rows)
    assert "different inputs" in owner.refused(f"runs/{first}/compare/{run(renumbered)}/")
    strangers = [row | {"id": f"new-{row['id']}"} for row in rows]
    other = run(strangers, split="dev")
    assert "no example id in common" in owner.refused(f"runs/{first}/compare/{other}/")
    assert "two different" in owner.refused(f"runs/{first}/compare/{first}/")
    assert "one project" in owner.refused(f"runs/{first}/compare/{owner.run()['id']}/")


@pytest.mark.parametrize(
    ("old", "new", "options", "expected"),
    [
        ("1,1.0\n2,3\n3,3", "1.0,1\n2.0,2\n3.0,1", [{}, {}], (1, 1, 0)),
        ("Cat,Cat\nDog,Cat", "cat,cat\ndog,dog", [{}, {}], (1, 0, 0)),
        (
            "1,1.7\n2,2.1\n5,9",
            "1.0,1.2\n2,3\n5,9",
            [{"tolerance": 1}, {"tolerance": 0.5}],
            (1, 1, 1),
        ),
        ("A;b,b;A\nb,A", "a;b,a\nb,b", [{"task": "multilabel"}] * 2, (1, 1, 0)),
        ("Yes,yes\nNo,No", "Yes,Yes\nNo,no", [{"task": "text"}] * 2, (1, 1, 0)),
    ],
)
def test_spelling_is_no_relabelling_and_the_newer_rule_judges(
    owner, project, old, new, options, expected
):
    def imported(lines, options):
        rows = "\n".join(f"{n},{line}" for n, line in enumerate(lines.splitlines()))
        return owner.run(f"id,label,prediction\n{rows}\n".encode(), project, **options)["id"]

    found = owner.compare(*map(imported, (old, new), options))
    assert (counts(found), changes(found)) == (expected, {})


def test_files_of_errors_only_need_the_users_word(owner, run):
    rows = files.examples(30, 12)
    first, second, whole = run(rows[:10]), run(rows[7:12], dev_size=30), run(files.examples(30, 3))
    assert "same-dev" in owner.refused(f"runs/{first}/compare/{second}/")
    found = owner.compare(first, second, same_dev=True)
    assert (counts(found), found["difference"]["value"]) == ((7, 2, 3), pytest.approx(-5 / 30))
    assert counts(owner.compare(second, whole, same_dev=True)) == (5, 3, 0)
    part = run(rows[:4], error_rate="0.3")
    assert "only some" in owner.refused(f"runs/{first}/compare/{part}/", same_dev=True)


def test_promised_beside_gained_and_the_regressions_to_tag(owner, annotator, project, sheet, run):
    blurry = sheet.category("Blurry")
    sheet.tag([f"ex-0000{n}" for n in range(5)], blurry)
    sheet.review(sheet.ids())
    new = files.examples(30, 12)
    for row in new[:4]:
        row["prediction"] = row["label"]
    second = run(new)
    found = owner.compare(sheet.run, second)
    [line] = found["categories"]["results"]
    values = [line[name]["value"] for name in ("promised", "gained", "share_fixed")]
    assert values == pytest.approx([5 / 30, 4 / 30, 0.8])
    assert found["categories"]["all"]["share_fixed"]["value"] == 0.4
    assert (line["left"], found["reversal"]["answer"]) == (None, "no")

    later = Sheet(owner, found["other"]["sheet"])
    broken = later.rows(against=sheet.run, other_right="true", ordering="example")
    said = [(row["example"], row["prediction"], row["other_prediction"]) for row in broken]
    assert said == [("ex-00010", "lynx", "dog"), ("ex-00011", "cat", "lynx")]
    later.tag(["ex-00010"], blurry)
    later.review(["ex-00010", "ex-00011"])
    sheet.judge(["ex-00000"], "mislabeled")
    found = owner.compare(sheet.run, second)
    assert found["categories"]["results"][0]["left"]["value"] == pytest.approx(2 / 30)
    assert found["reversal"]["answer"] == "yes"

    owner.post(f"{sheet.path}opinions/", username="annotator", share=0.5)
    assert annotator.compare(sheet.run, second)["categories"] is None


def test_correcting_one_of_two_equal_models_makes_neither_the_winner(owner, project, run):
    """60 labels are wrong. Each model sees through 30 of them, and repeats the other 30."""

    def model(sees):
        return [
            {
                "id": n,
                "label": "dog" if n < 60 else "cat",
                "prediction": "dog" if n < 60 and n % 2 != sees else "cat",
            }
            for n in range(300)
        ]

    def approve():
        path = f"projects/{project}/corrections/"
        waiting = [each["proposal"] for each in owner.get(path)["results"] if each["proposal"]]
        owner.post(path, proposals=waiting, approved=True)

    def state():
        found, board = owner.compare(*runs), owner.computed(f"projects/{project}/leaderboard/")
        assert board["labels"] == found["labels"]
        return (
            found["labels"],
            found["verdict"],
            counts(found),
            [each["rank"] for each in board["results"]],
        )

    runs = [run(model(0)), run(model(1))]
    first, second = (Sheet(owner, owner.get(f"runs/{each}/")["sheet"]) for each in runs)
    first.judge(first.ids(), "mislabeled")
    approve()
    assert owner.corrected(runs[0])["dev"]["errors"] == 0
    assert state() == ("withheld", "unclear", (30, 30, 0), [1, 1])
    second.judge(second.ids()[:29], "mislabeled")
    second.review(second.ids())
    assert state()[0] == "withheld"
    approve()
    assert state() == ("corrected", "unclear", (29, 31, 0), [1, 2])


def test_blackbox_decides_once_a_run_is_overfitted(owner, project, run):
    rows = files.examples(1000, 400, split=lambda n: ("eyeball", "blackbox")[n % 2])
    patched = [
        row | {"prediction": row["label"]} if row["split"] == "eyeball" else row for row in rows
    ]
    found = owner.compare(run(rows), second := run(patched))
    assert (found["fixed"], found["decided_on"], found["verdict"]) == (200, "blackbox", "unclear")
    assert owner.computed(f"runs/{second}/dev-set/")["overfitting"]["alarm"]
    board = owner.computed(f"projects/{project}/leaderboard/")["results"]
    assert [(line["rank"], line["overfitted"]) for line in board] == [(1, True), (1, False)]


def test_an_example_that_either_run_seals_is_not_set_beside_the_other(owner, run):
    first = run(files.examples(200, 100), eyeball="0.2")
    second = run(files.examples(200, 150), eyeball="0.9")
    found = owner.compare(first, second)
    seen = files.from_csv(owner.http.get(f"runs/{first}/export.csv").content)
    rows = Sheet(owner, found["other"]["sheet"]).rows(scope="all", against=first)
    told = {
        row["example"]
        for row in rows
        if (row["other_prediction"], row["other_right"]) != (None, None)
    }
    assert told == {row["id"] for row in seen if row["id"] < "ex-00150"}


def test_other_class_names_are_no_relabelling(owner, run):
    rows = files.examples()
    coded = [
        row | {name: files.CLASSES.index(row[name]) for name in ("label", "prediction")}
        for row in rows
    ]
    assert "30 of the 30 ids" in owner.refused(f"runs/{run(rows)}/compare/{run(coded)}/")


def test_moved_ids_are_seen_through_a_renamed_column(owner, run):
    rows = files.examples()
    moved = [
        row | {"message": other["text"]}
        for row, other in zip(rows, rows[3:] + rows[:3], strict=True)
    ]
    for row in moved:
        del row["text"]
    assert "different inputs" in owner.refused(f"runs/{run(rows)}/compare/{run(moved)}/")


def test_test_examples_do_not_slip_into_a_later_dev(owner, project, run):
    # Ids that are row numbers may be reused, so with other inputs they are other examples.
    rows = files.examples(60, id=lambda n: n)
    run(rows[:30], name="v1")
    run(rows[30:], name="v1", split="test")
    assert "5 of these examples" in owner.refusal(files.to_csv(rows[:35]), project)
    run([row | {"text": f"Fresh {row['id']}"} for row in rows[:35]])


def test_a_correction_to_a_new_class_is_scored_as_on_the_labels_page(owner, project, run):
    """No label has the class, and each run spells it in its own way."""
    rows = files.examples(30, 0)
    runs = [
        run([rows[0] | {"prediction": spelling}, *rows[1:]], eyeball="all")
        for spelling in ("wolf", "Wolf")
    ]
    sheet = Sheet(owner, owner.get(f"runs/{runs[0]}/")["sheet"])
    sheet.judge(sheet.ids(), "mislabeled", corrected_label="wolf")
    path = f"projects/{project}/corrections/"
    owner.post(path, proposals=[owner.get(path)["results"][0]["proposal"]], approved=True)
    assert [owner.corrected(each)["dev"]["errors"] for each in runs] == [0, 0]
    comparison = owner.compare(*runs)
    assert (comparison["labels"], counts(comparison)) == ("corrected", (0, 0, 0))


def test_a_comparison_stored_in_an_earlier_shape_is_computed_again(owner, run):
    first, second = run(files.examples()), run(files.examples(30, 12))
    sheet = Sheet(owner, owner.compare(first, second)["other"]["sheet"])
    expected = sheet.rows(against=first)
    stored = Analysis.objects.get(kind=Analysis.Kind.COMPARISON)
    stored.basis, stored.figures = "earlier", {"from": {}, "runs": stored.figures["runs"]}
    stored.save()
    assert owner.http.get(f"sheets/{sheet.id}/rows/?against={first}").status_code == 202
    owner.work()
    assert sheet.rows(against=first) == expected
