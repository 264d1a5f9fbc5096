import pytest

from tests.support.rest import Sheet


@pytest.mark.first_start
def test_the_demo_has_a_finished_sheet_and_one_to_tag(eyeball):
    rest = eyeball.serve(command="demo").rest()
    *others, project = rest.get("projects/")["results"]
    runs = rest.get(f"projects/{project['id']}/runs/")["results"]
    assert {"train", "train_dev", "dev", "test"} <= runs[0]["splits"].keys()
    to_tag, finished = (Sheet(rest, run["sheet"]) for run in runs)
    assert to_tag.ids(reviewed="false")
    assert all(row["carried_from"] == "v1" for row in to_tag.rows(scope="all", reviewed="true"))
    assert not finished.report()["provisional"]
    assert all(each["count"] for each in finished.report()["categories"])
    assert "Nobody tagged this sheet" in rest.get(finished.path)["note"]
    assert rest.http.get(to_tag.rows()[0]["thumbnail"]).headers["Content-Type"] == "image/png"
    diagnoses = [rest.computed(f"runs/{run}/diagnosis/") for run in range(1, len(others) + 3)]
    assert diagnoses[0]["curve"]["fit"]
    shifted = {each["column"] for each in diagnoses[0]["shifts"]["results"]}
    assert {"image brightness", "image sharpness"} <= shifted
    assert diagnoses[0]["shares"]["results"][0]["difference"]["low"] > 0
    assert {name for each in diagnoses for name, part in each["framing"].items() if part} == {
        "imbalance", "neutral", "labels", "residuals",
    }  # fmt: skip

    eyeball.stop(eyeball.server)
    again = eyeball.serve(command="demo").rest()
    assert again.get(f"projects/{project['id']}/runs/")["results"] == runs
