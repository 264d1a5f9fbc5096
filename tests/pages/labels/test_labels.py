from tests.support import files


def test_each_proposal_shows_its_example_wherever_it_was_made(sheet, owner, project, visit):
    controls = sheet.controls()
    controls.judge(["ex-00021"], "mislabeled", corrected_label="dog")
    sheet.judge(["ex-00000"], "mislabeled", corrected_label="dog")
    later = owner.sheet(
        files.to_csv(files.examples(30, 0)[:-1] + files.examples(30, 30)[-1:]), project
    )
    page = visit(owner).get(f"/sheets/{later.id}/labels/").text
    for shown, example in ((sheet, "ex-00000"), (controls, "ex-00021")):
        row = shown.row(example)
        assert row["inputs"]["text"] in page
        assert f"Predicted: {row['prediction']}" in page
        assert f"/sheets/{shown.id}/?scope=all&amp;position={row['position']}" in page


def test_rates_stand_beside_their_counts(sheet, owner, visit):
    sheet.judge(["ex-00000"], "mislabeled", corrected_label="dog")
    path = f"projects/{sheet.project}/corrections/"
    owner.post(path, proposals=[owner.get(path)["results"][0]["proposal"]], approved=True)
    owner.corrected(sheet.run)
    page = visit(owner).get(f"/sheets/{sheet.id}/labels/").text
    assert "10 of 30" in page
    assert "9 of 30" in page
