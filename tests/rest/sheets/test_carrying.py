import pytest

from tests.support import files
from tests.support.rest import Sheet


def changed(rows, **edits):
    """The rows in reverse order, with `edits` as column=(row number, value)."""
    rows = [dict(row) for row in rows]
    for column, (number, value) in edits.items():
        rows[number][column] = value
    return files.to_csv(rows[::-1])


@pytest.fixture
def tagged(sheet):
    sheet.blurry = sheet.category("Blurry")
    sheet.tag(sheet.ids(), sheet.blurry)
    sheet.edit({"example": "ex-00005", "comment": "Fog"})
    sheet.review(sheet.ids())
    return sheet


def waiting(sheet):
    return {row["example"][-2:]: row["tags"] for row in sheet.rows(reviewed="false")}


def test_only_new_errors_and_changed_rows_wait(owner, project, tagged):
    edits = {"prediction": (1, "cat"), "label": (2, "dog"), "text": (3, "Another caption")}
    second = owner.sheet(changed(files.examples(30, 12), **edits), project)
    ticked = [tagged.blurry]
    assert waiting(second) == {"01": ticked, "02": ticked, "03": ticked, "10": [], "11": []}
    row = second.row("ex-00005")
    assert (row["tags"], row["carried_from"]) == (ticked, "predictions")
    assert [(each["author"], each["text"]) for each in row["comments"]] == [("owner", "Fog")]
    second.review(second.ids(reviewed="false"))
    assert second.figures(tagged.blurry)["share"]["value"] == 10 / 12
    assert len(second.ids(carried="true")) == 7


def test_what_the_model_wrote_is_not_an_input(owner, project):
    def run(word, **more):
        columns = {"reasoning": lambda n: f"{word} thought {n}", "ms": lambda n: len(word) + n / 7}
        return owner.sheet(files.predictions(**columns | more), project)

    first = run("One", prob_cat=lambda n: 0.5)
    first.review(first.ids())
    assert waiting(run("Another", prob_cat=lambda n: 0.5 + (n == 1) / 10)) == {}
    assert len(waiting(run("Third", text=lambda n: f"Rewritten {n}"))) == 10


def test_classes_spelled_another_way_are_the_same(owner, project, tagged):
    shouted = files.predictions().replace(b",cat,", b",CAT,")
    assert waiting(owner.sheet(shouted, project)) == {}


def test_a_reused_id_gets_nothing(owner, project, tagged):
    second = owner.sheet(changed(files.examples(), label=(2, "dog"), text=(2, "Other")), project)
    assert waiting(second) == {"02": []}


def test_another_picture_under_the_same_name_is_a_changed_input(owner, project):
    def run(folder, colour):
        media = {
            f"{folder}/{n}.png": files.image(colour=colour if n == 4 else "teal") for n in range(30)
        }
        content = files.predictions(image=lambda n: f"{folder}/{n}.png")
        return owner.sheet(content, project, media=files.zipped(media))

    first = run("old", "teal")
    first.review(first.ids())
    assert list(waiting(run("new", "red"))) == ["04"]


def test_later_tagging_follows_until_someone_works_on_the_row(owner, project, sheet):
    second, third = (owner.sheet(files.predictions(30, errors), project) for errors in (9, 8))
    blurry = sheet.category("Blurry")
    second.review(["ex-00001"])
    sheet.tag(sheet.ids(), blurry)
    sheet.review(sheet.ids())
    owner.work()
    sheet.tag(["ex-00002"], blurry, False)
    sheet.tag(sheet.ids(), dark := sheet.category("Dark"))
    owner.work()
    for later in (second, third):
        assert waiting(later) == {}
        tags = [later.row(f"ex-0000{n}")["tags"] for n in (1, 2, 3)]
        assert tags == [[], [dark], [blurry, dark]]


def test_a_review_is_found_past_a_run_that_changed_it(owner, project, tagged):
    owner.run(changed(files.examples(), prediction=(1, "cat")), project)
    assert waiting(owner.sheet(files.predictions(30, 9), project)) == {}


def test_a_fixed_error_brings_its_ticks_to_the_controls(owner, project, tagged):
    tagged.controls().review(["ex-00020"])
    controls = owner.sheet(files.predictions(30, 9), project).controls()
    assert controls.ids(reviewed="true") == ["ex-00020"]
    assert waiting(controls)["09"] == [tagged.blurry]


def test_carrying_shows_no_tag_to_someone_who_owes_an_opinion(owner, project, annotator, tagged):
    owner.post(f"{tagged.path}opinions/", username="annotator", share=0.3)
    owed = Sheet(annotator, tagged.id).ids(blind="true")
    second = owner.sheet(changed(files.examples()), project)
    assert waiting(second) == {}
    assert sorted(Sheet(annotator, second.id).ids(blind="true", tagged="false")) == sorted(owed)
    Sheet(annotator, tagged.id).review(owed)
    owner.post(f"{second.path}opinions/", username="annotator", share=1)
    asked_again = Sheet(annotator, second.id).ids(blind="true")
    assert asked_again
    assert not {*asked_again} & {*owed}


def test_no_unchanged_banking_row_is_tagged_twice(owner, project, real_data):
    first, second = (
        (real_data / f"banking77/{name}_dev.csv").read_bytes() for name in ("v1", "v2")
    )
    old = owner.sheet(first, project)
    old.tag(old.ids(scope="all"), old.category("Short"))
    old.review(old.ids(scope="all"))
    said = {row["example"]: row["prediction"] for row in old.rows(scope="all")}
    rows = owner.sheet(second, project).rows(scope="all")
    assert [row["reviewed"] for row in rows] == [
        said.get(row["example"]) == row["prediction"] for row in rows
    ]
    assert [bool(row["tags"]) for row in rows] == [row["example"] in said for row in rows]
    assert sum(row["reviewed"] for row in rows) > 10


def test_nothing_comes_once_the_ids_have_shifted(owner, project, tagged):
    rows = files.examples()
    shifted = [
        row | {"text": later["text"]} for row, later in zip(rows[7:], rows[10:], strict=False)
    ]
    second = owner.sheet(files.to_csv(rows[:7] + shifted), project)
    assert waiting(second) == {"07": [], "08": [], "09": []}


def test_a_signed_off_sheet_holds_nothing_up_and_catches_up_when_reopened(owner, project, tagged):
    second, third = (owner.sheet(files.predictions(30, errors), project) for errors in (9, 8))
    owner.post(f"{second.path}sign-off/", note="Done")
    tagged.tag(["ex-00001"], tagged.blurry, False)
    owner.work()
    assert [each.row("ex-00001")["tags"] for each in (second, third)] == [[tagged.blurry], []]
    owner.http.delete(f"{second.path}sign-off/")
    owner.work()
    assert second.row("ex-00001")["tags"] == []
