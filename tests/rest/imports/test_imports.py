import json

import pytest

from tests.support import files


def test_a_run_reports_each_split(owner):
    run = owner.run(files.predictions(2000, 400), name="v1")
    dev, eyeball, blackbox = (run["splits"][name] for name in ("dev", "eyeball", "blackbox"))
    assert (run["name"], dev["examples"], dev["errors"]) == ("v1", 2000, 400)
    assert dev["error_rate"]["value"] == 0.2
    assert eyeball["errors"] + blackbox["errors"] == 400
    assert eyeball["examples"] == pytest.approx(1000, abs=130)
    sheet = owner.get(f"sheets/{run['sheet']}/")
    assert (sheet["size"], sheet["sample"]) == (eyeball["errors"], 100)


def test_the_same_bytes_give_the_same_run_and_keep_its_tags(owner, project, sheet):
    sheet.tag(["ex-00001"], blurry := sheet.category("Blurry"))
    assert owner.run(project=project)["id"] == sheet.run
    assert sheet.ids(category=blurry) == ["ex-00001"]


def test_other_bytes_under_the_same_file_name_are_another_run(owner, project, sheet):
    assert owner.run(files.predictions(30, 5), project)["name"] == "predictions 2"


def test_a_split_is_added_by_name_and_never_replaced(owner, project):
    first = owner.run(project=project, name="v1")
    both = owner.run(files.predictions(50, 1), project, name="v1", split="train")
    assert (both["id"], both["splits"]["train"]["errors"]) == (first["id"], 1)
    assert "already has a dev split" in owner.refusal(files.predictions(30, 2), project, name="v1")
    assert owner.get(f"runs/{first['id']}/") == both


def test_a_split_option_that_contradicts_the_file_is_refused(owner):
    content = files.predictions(split=lambda n: ["dev", "test"][n % 2])
    assert "puts rows in dev, test" in owner.refusal(content, split="dev")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "empty"),
        (b"id,label,prediction\n1,a,b\n1,a,a\n", {}, "line 2 and line 3"),
        (files.predictions(), {"colour": "red"}, "“colour” is not an import option"),
        (files.predictions(), {"dev_size": "500"}, "errors only"),
        (files.predictions(image=lambda n: f"{n}.png"), {"media": b"no zip"}, "not a zip"),
    ],
    ids=["empty", "twins", "option", "size", "media"],
)
def test_a_refused_import_leaves_nothing(owner, project, stored_files, content, options, message):
    assert message in owner.refusal(content, project, **options)
    assert owner.get(f"projects/{project}/runs/")["count"] == 0
    assert owner.get(f"projects/{project}/")["eyeball_fraction"] is None
    assert stored_files() == []


def test_a_refusal_that_quotes_the_file_is_for_owners(owner, viewer, project):
    job = owner.upload(project, b"id,label,prediction\nsecret,a,b\nsecret,a,a\n").json()["job"]
    assert "secret" in owner.finished(job)["error"]
    assert "secret" not in viewer.get(f"jobs/{job}/")["error"]


def test_the_summary_says_what_was_merged_and_left_out(owner):
    notes = " ".join(owner.run(b"label,prediction\n1,1.0\n0,1.0\n,1.0\n")["notes"])
    assert "“1.0” as “1”" in notes
    assert "no label: 1" in notes


def test_row_numbers_match_a_later_run_only_with_the_same_labels(owner, project):
    owner.run(b"label,prediction\na,a\nb,a\n", project)
    owner.run(b"label,prediction\na,b\nb,b\n", project)
    assert "no id column" in owner.refusal(b"label,prediction\nb,b\na,b\n", project)


def test_json_inputs_keep_their_types(owner):
    record = {
        "label": "a",
        "prediction": "b",
        "age": 7,
        "steps": ["x", 1.5],
        "note": "7",
        "gone": None,
    }
    [row] = owner.sheet(json.dumps(record).encode()).rows()
    assert row["inputs"] == {"age": 7, "steps": ["x", 1.5], "note": "7", "gone": None}


def test_a_nul_character_does_no_harm(owner):
    sheet = owner.sheet(b"id,label,prediction,text\na\0b,c\0t,dog,x\0y\nc,dog,dog,z\n")
    [row] = sheet.rows()
    sheet.edit({"example": row["example"], "comment": "one\0two"})
    [row] = sheet.rows()
    assert (row["inputs"]["text"], row["comments"][0]["text"]) == ("x\0y", "one\ufffdtwo")


def test_a_run_without_errors_has_an_empty_sheet(owner):
    sheet = owner.sheet(files.predictions(20, 0))
    assert (sheet.rows(), sheet.report()["error_rate"]["value"]) == ([], 0)
    assert files.from_csv(sheet.export()) == []


class TestErrorsOnly:
    CONTENT = files.predictions(300, 300)

    def test_it_gives_shares_and_no_rate_until_the_size_is_known(self, owner, project):
        sheet = owner.sheet(self.CONTENT, project)
        sheet.tag(sheet.ids()[:25], blurry := sheet.category("Blurry"))
        sheet.review(sheet.ids())
        assert owner.get(f"runs/{sheet.run}/")["splits"]["dev"]["error_rate"] is None
        assert (sheet.figures(blurry)["share"]["value"], sheet.figures(blurry)["ceiling"]) == (
            0.25,
            None,
        )
        owner.patch(f"runs/{sheet.run}/", dev_size=3000)
        assert sheet.figures(blurry)["ceiling"]["value"] == pytest.approx(0.025)

    def test_it_is_all_eyeball_with_no_controls_and_fixes_no_fraction(self, owner, project):
        sheet = owner.sheet(self.CONTENT, project, error_rate="12%")
        assert (len(sheet.ids(scope="all")), sheet.report()["error_rate"]["value"]) == (300, 0.12)
        assert owner.get(f"projects/{project}/")["eyeball_fraction"] is None
        assert (
            owner.http.post(f"runs/{sheet.run}/sheets/", json={"kind": "correct"}).status_code
            == 400
        )

    @pytest.mark.parametrize("option", [{"dev_size": "300"}, {"error_rate": "1"}])
    def test_it_never_reports_100_percent(self, owner, option):
        assert owner.refusal(self.CONTENT, **option)


def test_a_file_that_comes_again_after_a_rename_names_the_run_that_has_it(owner, project):
    content = files.predictions(30, 2)
    first = owner.run(content, project, name="v1")
    owner.http.patch(f"runs/{first['id']}/", json={"name": "base"}).raise_for_status()
    assert "“base”" in owner.run(content, project, name="v1")["notes"][0]
    assert "identical" not in str(first["notes"])


def test_a_taken_run_name_points_to_adding_media(owner, project):
    owner.run(files.predictions(30, 2), project, name="v1")
    assert "on its page" in owner.refusal(files.predictions(30, 3), project, name="v1")
