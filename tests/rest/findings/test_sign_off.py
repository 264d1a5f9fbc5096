from annotations.models import SignOff
from tests.support import files


def test_a_signed_off_sheet_stays_as_it_was_whatever_happens_around_it(sheet, owner, project):
    blurry, dark, controls = sheet.category("Blurry"), sheet.category("Dark"), sheet.controls()
    sheet.tag(["ex-00001", "ex-00002"], blurry)
    sheet.review(sheet.ids())
    signed = owner.post(f"{sheet.path}sign-off/", note="Fix the blur first")
    assert (signed["sign_off"]["username"], signed["sign_off"]["note"]) == (
        "owner",
        "Fix the blur first",
    )

    def everything():
        report = sheet.report() | {"revision": 0, "basis": 0}
        joint = owner.get(f"{sheet.path}what-if/", category=blurry)
        return (
            sheet.rows(),
            sheet.ids(category=blurry),
            sheet.export(),
            report,
            joint,
            owner.get(sheet.path)["categories"],
        )

    frozen = everything()
    assert frozen[3]["categories"][0]["share"]["value"] == 0.2
    for each in (sheet, controls):
        assert (
            "signed off"
            in each.send({"example": each.ids()[0], "comment": "Late"}).json()["detail"]
        )
        assert owner.http.post(f"{each.path}draw/", json={"size": 500}).status_code == 400

    later = owner.sheet(files.predictions(30, 9), project)
    later.judge(["ex-00001"], "mislabeled")
    owner.post(f"categories/{blurry}/merge/", into=dark)
    later.category("Fence")
    assert everything() == frozen

    owner.http.delete(f"{sheet.path}sign-off/")
    assert sorted(sheet.ids(category=dark)) == ["ex-00001", "ex-00002"]
    assert (sheet.report()["mislabels"]["count"], sheet.report()["provisional"]) == (1, True)
    assert sheet.send({"example": "ex-00001", "comment": "Again"}).status_code == 200


def test_a_sign_off_needs_a_note_and_no_opinion_owed(sheet, owner, annotator):
    assert owner.http.post(f"{sheet.path}sign-off/", json={"note": " "}).status_code == 400
    sheet.review(sheet.ids())
    owner.post(f"{sheet.path}opinions/", username="annotator", share=0.5)
    assert "still owed" in owner.http.post(f"{sheet.path}sign-off/", json={"note": "Go"}).text


def test_the_size_of_dev_is_frozen_too(owner):
    sheet = owner.sheet(files.predictions(9, 9), dev_size="90")
    owner.post(f"{sheet.path}sign-off/", note="Done")
    assert owner.http.patch(f"runs/{sheet.run}/", json={"dev_size": 900}).status_code == 400


def test_a_signed_off_sheet_keeps_the_rules_that_it_had(owner):
    sheet = owner.sheet(files.predictions(shift=lambda n: ["day", "night"][n % 2]))

    def rule(shift):
        return sheet.category(shift, conditions=[{"column": "shift", "op": "=", "value": shift}])

    night = rule("night")
    before = sheet.export()
    owner.post(f"{sheet.path}sign-off/", note="Nights first")
    owner.patch(f"categories/{night}/", archived=True)
    rule("day")
    assert sheet.export() == before
    assert sorted(row["tags"] for row in sheet.rows()) == [[]] * 5 + [[night]] * 5


def test_a_sign_off_with_stages_from_the_first_release_opens(owner, sheet):
    stages = [{"name": "detect"}, {"name": "classify"}]
    owner.patch(f"projects/{sheet.project}/pipeline/", stages=stages)
    owner.post(f"{sheet.path}sign-off/", note="Detection first")
    frozen = SignOff.objects.get(sheet=sheet.id)
    del frozen.figures["groups"][0]["unassigned"]
    frozen.save()
    assert sheet.report()["groups"][0]["unassigned"] == []
