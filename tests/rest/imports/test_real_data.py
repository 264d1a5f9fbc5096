import numpy as np
import pandas as pd
import pytest

from annotations.stats.error_rates import error_rate
from annotations.stats.findings.report import ReportInputs, errors_report
from tests.support import files
from tests.support.samples import reviewed_sample


@pytest.mark.parametrize(
    ("name", "options", "examples", "errors"),
    [
        ("banking77/v1_dev.csv", {}, 1540, 327),
        ("fashion-mnist/v1_dev.csv", {}, 4000, 791),
        ("fsdd-audio/v1_dev.csv", {}, 300, 85),
        ("imagenet-x/predictions_resnet50.csv", {"case": "keep"}, 46_110, 11_680),
        ("found-files/compas_for_aequitas.csv", {"prediction": "score"}, 7214, 2498),
        ("found-files/rasa_intent_errors.json", {"prediction": "intent_prediction.name"}, None, 24),
        (
            "found-files/multistep_arithmetic.jsonl",
            {"label": "target", "prediction": "answer"},
            300,
            255,
        ),
    ],
)
def test_errors_are_counted_right(owner, real_data, name, options, examples, errors):
    dev = owner.run((real_data / name).read_bytes(), **options)["splits"]["dev"]
    assert (dev["examples"], dev["errors"]) == (examples, errors)


def test_two_interleaved_models_come_in_with_their_categories(owner, project, real_data):
    content = (real_data / "found-files/nl2bash_error_analysis.csv").read_bytes()
    sheet = owner.sheet(
        content, project, correct="correct command", tags="Error Category", sampled="random"
    )
    runs = owner.get(f"projects/{project}/runs/")["results"]
    assert {run["name"]: run["splits"]["dev"]["errors"] for run in runs} == {
        "tellina": 71,
        "partial.token-copynet": 69,
    }
    assert (sheet.report()["reviewed"], sheet.report()["categories"][0]["name"]) == (
        71,
        "sparse training data",
    )


def test_a_file_without_predictions_lists_its_columns(owner, real_data):
    refusal = owner.refusal((real_data / "found-files/mmlu_redux_anatomy.csv").read_bytes())
    assert "No prediction column" in refusal
    assert "question, choices, answer" in refusal


def test_mnists_wrong_labels(owner, real_data):
    sheet = owner.sheet((real_data / "label-errors/mnist_predictions.csv").read_bytes())
    names = {
        "label_ok": "ok",
        "correctable": "mislabeled",
        "neither": "no_class_fits",
        "non_agreement": "ambiguous",
    }
    ids = sheet.ids()
    crowd = files.from_csv((real_data / "label-errors/mnist_verdicts.csv").read_bytes())
    for row in (row for row in crowd if row["id"] in ids):
        sheet.judge([row["id"]], names[row["verdict"]], corrected_label=row["corrected_label"])
    sheet.review(ids)
    found = sheet.report()["mislabels"]
    values = [found[name]["value"] for name in ("ceiling", "confirmed", "ambiguous")]
    assert values == pytest.approx([0.0013, 0.0010, 2 / 87])
    path = f"projects/{sheet.project}/corrections/"
    owner.post(
        path, proposals=[each["proposal"] for each in owner.get(path)["results"]], approved=True
    )
    assert owner.corrected(sheet.run)["dev"]["errors"] == 77


@pytest.fixture(scope="module")
def imagenet(real_data):
    """A column of ticks for each factor, by the data set's own annotators, and who is wrong."""
    folder = real_data / "imagenet-x"
    predictions = pd.read_csv(folder / "predictions_resnet50.csv", index_col="id")
    factors = pd.read_csv(folder / "human_tags.csv", index_col="id")["factors"].str.get_dummies(";")
    return factors.loc[predictions.index].astype(bool), predictions["label"] != predictions[
        "prediction"
    ]


def test_imagenet_x_gains_through_rest(owner, real_data, imagenet):
    factors, _ = imagenet
    content = (real_data / "imagenet-x/predictions_resnet50.csv").read_bytes()
    sheet = owner.sheet(content, case="keep", eyeball="all")
    categories = {name: sheet.category(name) for name in ("pose", "color", "subcategory")}
    for each in (sheet, sheet.controls()):
        owner.post(f"{each.path}draw/", size=3000)
        ids = [example for offset in range(0, 3000, 1000) for example in each.ids(offset=offset)]
        for name, category in categories.items():
            each.tag([example for example in ids if factors.at[example, name]], category)
        each.review(ids)
    gains = {each["name"]: each["gain"]["value"] for each in sheet.report()["categories"]}
    assert list(gains)[-1] == "pose"
    assert (gains["color"], gains["subcategory"]) == pytest.approx((0.034, 0.033), abs=0.012)


def test_imagenet_x_controls_find_a_real_lever(imagenet):
    factors, wrong = imagenet
    categories = [(n + 1, name, None) for n, name in enumerate(factors.columns)]
    setting = ReportInputs(categories, error_rate(int(wrong.sum()), len(wrong)))
    parts = [factors[wrong].to_numpy(), factors[~wrong].to_numpy()]
    rng, tops, named = np.random.default_rng(0), [], 0
    for _ in range(200):
        errors, controls = (reviewed_sample(rng.choice(part, 100, replace=False)) for part in parts)
        report = errors_report(errors, controls, setting)
        tops.append(report.categories[0].name)
        contenders = {factors.columns[each - 1] for each in report.levers.contenders}
        named += bool(contenders & {"color", "subcategory"})
    found = sum(top in ("color", "subcategory") for top in tops)
    print(f"A real lever came first in {found} of 200 draws, and was a contender in {named}")
    assert found >= 170
    assert named >= 180
