from annotations.models import Cell
from tests.support import files


def authors(category):
    ticks = Cell.objects.filter(category=category, value=True)
    return dict(ticks.values_list("row__example__key", "author__username"))


def test_a_split_needs_no_recheck_here_and_only_of_tagged_rows_elsewhere(
    sheet, owner, annotator, project
):
    other = owner.sheet(files.predictions(30, 8), project)
    poor = sheet.category("Poor photo")
    # The later sheet first, so that its rows are its own and not carried ones.
    for each in (other, sheet):
        each.as_seen_by(annotator).tag(each.ids()[:5], poor)
        each.review(each.ids())
    moved = sheet.ids()[:2]
    dark = owner.post(f"categories/{poor}/split/", name="Dark", sheet=sheet.id, examples=moved)[
        "id"
    ]
    assert authors(dark) == dict.fromkeys(moved, "annotator")
    assert [sheet.figures(each)["share"]["value"] for each in (poor, dark)] == [0.3, 0.2]
    assert not sheet.report()["provisional"]
    assert other.ids(unknown=dark) == other.ids()[:5]

    untagged = {"name": "Odd", "sheet": sheet.id, "examples": sheet.ids()[-1:]}
    assert owner.http.post(f"categories/{poor}/split/", json=untagged).status_code == 400


def test_an_archived_category_leaves_the_figures_and_comes_back_whole(sheet, owner, project):
    sheet.review(sheet.ids())
    sheet.tag(sheet.ids()[:2], stray := sheet.category("Stray", idea="Collect more", colour="teal"))
    before = sheet.export()
    owner.patch(f"categories/{stray}/", archived=True)
    assert (sheet.report()["provisional"], sheet.rows()[0]["tags"]) == (False, [])
    assert b"Stray" not in sheet.export()
    [archived] = owner.get(f"projects/{project}/categories/", archived="true")["results"]
    assert (archived["idea"], archived["colour"]) == ("Collect more", "teal")
    owner.patch(f"categories/{stray}/", archived=False)
    assert sheet.export() == before


def test_twenty_rows_without_a_new_category(owner):
    sheet = owner.sheet(files.predictions(90, 40))
    sheet.category("Blurry")
    sheet.review(sheet.ids()[:20])
    assert not sheet.report()["saturated"]
    sheet.review(sheet.ids()[:21])
    assert sheet.report()["saturated"]
    sheet.category("Dark")
    assert not sheet.report()["saturated"]
