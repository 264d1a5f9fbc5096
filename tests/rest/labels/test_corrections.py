import pytest

from tests.support import files


@pytest.fixture
def corrections(owner, project):
    path = f"projects/{project}/corrections/"

    class Corrections:
        def listed(self, state):
            return [each for each in owner.get(path)["results"] if each["state"] == state]

        def decide(self, approved=True):
            ids = [each["proposal"] for each in self.listed("proposed")]
            owner.post(path, proposals=ids, approved=approved)

    return Corrections()


def test_a_correction_counts_once_approved_and_changes_nothing_imported(
    sheet, owner, annotator, project, corrections
):
    theirs = sheet.as_seen_by(annotator)
    theirs.judge(["ex-00000"], "mislabeled", corrected_label="dog")
    theirs.judge(["ex-00003"], "mislabeled", corrected_label="lynx")
    theirs.edit({"example": "ex-00000", "comment": "=It barks"})
    sheet.controls().judge(["ex-00021", "ex-00024"], "mislabeled", corrected_label="dog")
    assert owner.corrected(sheet.run)["dev"]["errors"] == 10
    rows, report = sheet.rows(), sheet.report()

    corrections.decide()
    # One error goes, one stays an error, and two correct rows become errors.
    assert owner.corrected(sheet.run)["dev"]["errors"] == 11
    imported = owner.get(f"runs/{sheet.run}/")
    assert (imported["labels"], imported["splits"]["dev"]["errors"]) == ("imported", 10)
    assert (sheet.rows(), sheet.report()) == (rows, report)
    later = owner.run(files.predictions(30, 0), project)
    assert owner.corrected(later["id"])["dev"]["errors"] == 4

    patch = files.from_csv(owner.http.get(f"projects/{project}/patch.csv").content)
    assert list(patch[0].values()) == [
        "ex-00000",
        "dev",
        "cat",
        "dog",
        "annotator",
        "'=It barks",
        "owner",
    ]
    owner.http.delete(f"corrections/{corrections.listed('approved')[0]['id']}/")
    assert owner.corrected(sheet.run)["dev"]["errors"] == 12
    assert [each["example"] for each in corrections.listed("proposed")] == ["ex-00000"]


def test_an_owner_approves_only_the_label_that_they_saw(sheet, owner, project, corrections):
    sheet.judge(["ex-00000"], "mislabeled", corrected_label="dog")
    [seen] = corrections.listed("proposed")
    sheet.judge(["ex-00000"], "mislabeled", corrected_label="lynx")
    body = {"proposals": [seen["proposal"]], "approved": True}
    assert owner.http.post(f"projects/{project}/corrections/", json=body).status_code == 400


def test_a_newer_approval_replaces_the_older_and_a_rejection_counts_for_nothing(
    sheet, owner, corrections
):
    for label, approved, errors in (("lynx", True, 10), ("dog", True, 9), ("wolf", False, 9)):
        sheet.judge(["ex-00000"], "mislabeled", corrected_label=label)
        corrections.decide(approved)
        assert owner.corrected(sheet.run)["dev"]["errors"] == errors
    assert [each["new_label"] for each in corrections.listed("approved")] == ["dog"]


def test_with_two_classes_a_verdict_proposes_the_other(owner, project, corrections):
    owner.sheet(b"label,prediction\nyes,no\nno,no\n", project).judge(["1"], "mislabeled")
    assert [each["new_label"] for each in corrections.listed("proposed")] == ["no"]


def test_a_comment_that_was_carried_to_a_later_run_is_one_reason(sheet, owner, corrections):
    sheet.judge(["ex-00000"], "mislabeled", corrected_label="dog")
    sheet.edit({"example": "ex-00000", "comment": "It barks"})
    later = owner.sheet(files.predictions(30, 9), sheet.project)
    assert later.row("ex-00000")["comments"]
    assert [each["why"] for each in corrections.listed("proposed")] == ["It barks"]
