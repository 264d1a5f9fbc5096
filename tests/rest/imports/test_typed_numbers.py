import re
from pathlib import Path

import pytest

from annotations.errors import Refused
from annotations.importing.options import parse_options
from tests.support import files


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tolerance": "1,000"}, "mean 1000 or 1"),
        ({"threshold": "2,500"}, "mean 2500 or 2.5"),
        ({"threshold": "cat=0,3,dog=0,6"}, "decimal points"),
        ({"figures": "ms=1,000,mb=2"}, "mean 1000 or 1"),
    ],
)
def test_an_option_with_two_readings_is_refused(options, message):
    with pytest.raises(Refused, match=message):
        parse_options(options)


def test_options_take_numbers_as_forms_do():
    given = {"error_rate": "12,5%", "dev_size": "1.000.000", "figures": "size=1,000,000,ms=2,5"}
    found = parse_options(given | {"threshold": "1=0,2=1,0.5"})
    assert (found.error_rate, found.dev_size) == (0.125, 1_000_000)
    assert found.figures == {"size": 1_000_000, "ms": 2.5}
    assert found.threshold == {"1": 0, "2": 1, "": 0.5}


def test_effort_is_read_as_it_was_typed(owner, sheet):
    path = f"categories/{sheet.category('Blurry')}/"
    assert owner.patch(path, effort_days="1,5")["effort_days"] == 1.5
    assert owner.patch(path, effort_days=2)["effort_days"] == 2
    assert "mean 1500 or 1.5" in owner.http.patch(path, json={"effort_days": "1,500"}).text


def test_the_sample_size_is_read_as_it_was_typed(owner, project):
    sheet = owner.sheet(files.predictions(1200, 1200), project, eyeball="all")
    assert owner.post(f"{sheet.path}draw/", size="1,000")["sample"] == 1000


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "runs/{run}/trials/", {"size": "1.000"}),
        ("POST", "runs/{run}/audits/", {"part": "blackbox", "size": "1.000"}),
        ("POST", "runs/{run}/curve/", {"points": [{"size": "1.000", "dev_error": 0.1}]}),
        ("PATCH", "runs/{run}/errors/", {"errors": {"train": {"error": 0, "examples": "1.000"}}}),
        ("PATCH", "runs/{run}/figures/", {"figures": {"ms": "1,000"}}),
        ("PATCH", "projects/{project}/expectations/", {"target": "1,000"}),
        (
            "POST",
            "projects/{project}/objective/",
            {"reason": "Speed", "optimise": [{"metric": "error_rate"}]}
            | {"satisfice": [{"metric": "figure", "bound": "at_most", "threshold": "1,000"}]},
        ),
    ],
)
def test_rest_asks_about_a_number_with_two_readings(owner, sheet, method, path, body):
    answer = owner.http.request(method, path.format(**vars(sheet)), json=body)
    assert "mean 1000 or 1" in answer.text


def test_a_learning_curves_sizes_are_read_as_counts(owner, sheet):
    table = "size;dev_error\n1’000;0.3\n1e4;0.2\n1.000.000;0.1\n".encode()
    owner.http.post(f"runs/{sheet.run}/curve/", files={"file": table}).raise_for_status()
    points = owner.computed(f"runs/{sheet.run}/diagnosis/")["curve"]["points"]
    assert [each["size"] for each in points] == [1000, 10_000, 1_000_000]


def test_no_form_has_a_number_field():
    """Chromium drops the comma from such a field, so a typed 1,5 is sent as 15."""
    sources = [*Path("templates").rglob("*.html"), *Path("static/js").rglob("*.js")]
    number_field = re.compile(r'\btype(=|: )"number"')
    assert sources
    assert [str(each) for each in sources if number_field.search(each.read_text("utf-8"))] == []
