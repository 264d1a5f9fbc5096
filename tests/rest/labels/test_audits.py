import pytest

from annotations.models import Event
from tests.support import files

ROWS = files.examples(60, 30, split=lambda n: ["eyeball", "blackbox", "test", "test"][n % 4])


@pytest.fixture
def run(owner, project):
    tells = [
        row
        | {
            "prob_cat": n / 60,
            "dog": n / 70,
            "second": row["prediction"],
            "bucket": n < 30,
            "outcome": ["TP", "TN", "FP", "FN"][2 * (n < 30) + n % 2],
            "explanation": f"I took this for a {row['prediction']}",
            "age": n % 7,
        }
        for n, row in enumerate(ROWS)
    ]
    return owner.run(files.to_csv(tells), project)["id"]


def items(owner, audit):
    return owner.get(f"audits/{audit}/items/")["results"]


def test_an_audit_is_logged_and_shows_nothing_of_the_model(owner, run):
    first, second = (items(owner, owner.audit(run, "blackbox", size=10)) for _ in range(2))
    assert {name for item in first for name in item["inputs"]} == {"text"}
    assert not {"prediction", "confidence", "wrong"} & first[0].keys()
    ids = [item["example"] for item in first + second]
    assert sorted(ids) == [row["id"] for row in ROWS if row["split"] == "blackbox"] != ids
    assert Event.objects.first().what == "opened a label audit of 10 blackbox examples"


def test_corrections_apply_all_together_and_the_answers_are_then_final(owner, run):
    audit = owner.audit(run, "test")
    predicted = {row["id"]: row["prediction"] for row in ROWS if row["prediction"] != row["label"]}
    *most, last = sorted(items(owner, audit), key=lambda item: item["example"])

    def answer(item, **fields):
        return owner.http.post(
            f"audits/{audit}/items/", json={"position": item["position"], "verdict": "ok"} | fields
        )

    for item in most[5:]:
        answer(item)
    for item in most[:5]:
        answer(item, verdict="mislabeled", corrected_label=predicted[item["example"]], why="Seen")
    assert owner.get(f"audits/{audit}/")["wrong_share"] is None
    assert owner.http.post(f"audits/{audit}/", json={"applied": True}).status_code == 400
    assert answer(last).json()["wrong_share"]["value"] == 5 / 30

    owner.post(f"audits/{audit}/", applied=True)
    assert owner.corrected(run)["test"]["errors"] is None
    assert owner.post(f"runs/{run}/reveal/")["splits"]["test"]["errors"] == 14
    assert owner.corrected(run)["test"]["errors"] == 9
    assert len(files.from_csv(owner.http.get(f"audits/{audit}/patch.csv").content)) == 5

    owner.post(f"audits/{audit}/", applied=False)
    assert owner.corrected(run)["test"]["errors"] == 14
    assert answer(last, verdict="ambiguous").status_code == 400


def test_there_is_nothing_to_audit_without_a_sealed_part(owner, sheet):
    for part in ("blackbox", "test"):
        assert owner.http.post(f"runs/{sheet.run}/audits/", json={"part": part}).status_code == 400


def test_a_lone_correction_does_not_tell_what_the_model_said(owner, run):
    audit = owner.audit(run, "blackbox", size=1)
    [item] = items(owner, audit)
    predicted = next(row["prediction"] for row in ROWS if row["id"] == item["example"])
    telling = "wolf" if predicted == item["label"] else predicted
    answer = {"verdict": "mislabeled", "corrected_label": telling, "new_class": True}
    owner.post(f"audits/{audit}/items/", position=0, **answer)
    owner.post(f"audits/{audit}/", applied=True)
    assert owner.corrected(run) == owner.get(f"runs/{run}/")["splits"]


def shown_columns(owner, run, kind, **body):
    """The columns that an audit, or examples to label blind, show."""
    if kind == "audits":
        opened = owner.audit(run, "blackbox", **body)
    else:
        opened = owner.post(f"runs/{run}/trials/", **body)["id"]
    return {
        name for item in owner.get(f"{kind}/{opened}/items/")["results"] for name in item["inputs"]
    }


@pytest.mark.parametrize("kind", ["audits", "trials"])
def test_only_the_main_text_shows_unless_the_owner_names_columns(owner, run, kind):
    assert shown_columns(owner, run, kind, size=5) == {"text"}
    assert shown_columns(owner, run, kind, columns=["age", "text"]) == {"text", "age"}
    refused = owner.http.post(f"runs/{run}/{kind}/", json={"part": "test", "columns": ["label"]})
    assert refused.status_code == 400


@pytest.mark.parametrize("kind", ["audits", "trials"])
def test_beside_media_no_text_shows_unasked(owner, kind):
    rows = [row | {"image": f"{row['id']}.png"} for row in ROWS]
    media = files.zipped(
        {row["image"]: files.image(colour=(n, 0, 0)) for n, row in enumerate(rows)}
    )
    assert shown_columns(owner, owner.run(files.to_csv(rows), media=media)["id"], kind) == set()


@pytest.mark.parametrize("kind", ["audits", "trials"])
def test_with_no_main_text_the_owner_is_asked_for_columns(owner, kind):
    rows = [{name.replace("text", "remark"): value for name, value in row.items()} for row in ROWS]
    run = owner.run(files.to_csv(rows))["id"]
    body = {"part": "test"} if kind == "audits" else {}
    refused = owner.http.post(f"runs/{run}/{kind}/", json=body)
    assert refused.status_code == 400
    assert "Choose the columns to show" in refused.json()["detail"]
    assert "“remark”" in refused.json()["detail"]


def test_applying_names_the_examples_that_are_unfinished(owner, run):
    path = f"audits/{owner.audit(run, 'test', size=5)}/"
    for position, verdict in enumerate(["ok", "mislabeled", "ambiguous", "mislabeled"]):
        owner.post(f"{path}items/", position=position, verdict=verdict)
    refusal = owner.http.post(path, json={"applied": True}).json()["detail"]
    assert "No verdict: example 5." in refusal
    assert "with no right label: examples 2, 4." in refusal
    owner.post(f"{path}items/", position=4, verdict="ok")
    assert owner.http.post(path, json={"applied": True}).status_code == 400
    assert not owner.get(path)["closed"]


def test_with_two_classes_mislabeled_implies_the_other(owner):
    rows = [
        row | {"label": "yes", "prediction": ["yes", "no"][n % 3 > 0]} for n, row in enumerate(ROWS)
    ]
    rows[0]["label"] = rows[2]["label"] = "no"
    audit = owner.audit(owner.run(files.to_csv(rows))["id"], "blackbox", size=2)
    for position in range(2):
        owner.post(f"audits/{audit}/items/", position=position, verdict="mislabeled")
    assert owner.post(f"audits/{audit}/", applied=True)["applied"] == 2
    assert [each["corrected_label"] for each in items(owner, audit)] == ["no", "no"]


def test_only_an_audit_that_failed_can_be_removed(owner, run):
    whole = owner.audit(run, "blackbox")
    failed = owner.post(f"runs/{run}/audits/", part="blackbox")
    assert owner.http.delete(f"audits/{failed['id']}/").status_code == 400
    assert owner.finished(failed["job"])["state"] == "failed"
    assert owner.http.delete(f"audits/{whole}/").status_code == 400
    assert owner.http.delete(f"audits/{failed['id']}/").status_code == 204
    assert owner.http.get(f"audits/{failed['id']}/").status_code == 404
