import pytest

from tests.support import files


@pytest.fixture
def set_threshold(owner, project, visit):
    owner.run(files.predictions(), project, figures="ms=80")

    def send(threshold):
        form = {"reason": "Speed", "satisfice-threshold": threshold}
        form |= {"optimise-metric": "error_rate", "optimise-of": "", "optimise-weight": "1"}
        form |= {"satisfice-metric": "figure", "satisfice-of": "ms", "satisfice-bound": "at_most"}
        answer = visit(owner).post(f"/projects/{project}/objective/", form)
        stored = owner.get(f"projects/{project}/objective/")["satisfice"]
        return answer.text, [limit["threshold"] for limit in stored]

    return send


def test_a_threshold_with_two_readings_is_asked_about(set_threshold):
    page, stored = set_threshold("1,000")
    assert stored == []
    assert "Does “1,000” mean 1000 or 1?" in page
    assert set_threshold("1,000.0")[1] == [1000]


def test_a_threshold_that_is_no_rate_takes_no_percent_sign(set_threshold):
    page, stored = set_threshold("90%")
    assert stored == []
    assert "must be a number" in page


def test_counts_take_thousands_separators_and_rates_a_decimal_comma(owner, sheet, visit):
    form = {"errors-name": "train", "errors-error": "2,5", "errors-examples": "10,000"}
    visit(owner).post(f"/runs/{sheet.run}/diagnose/inputs/", form | {"part": "errors"})
    train = owner.computed(f"runs/{sheet.run}/diagnosis/")["ladder"][0]
    assert (train["examples"], train["error_rate"]["value"]) == (10_000, 0.025)
