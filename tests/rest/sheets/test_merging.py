import pytest

from annotations.models import Cell
from tests.support import files


@pytest.fixture
def twins(owner):
    """Fog is on 8 of 22 reviewed rows. Its duplicate, Mist, was then made on the next row."""
    sheet = owner.sheet(files.predictions(90, 30))
    ids = sheet.ids()
    sheet.fog = sheet.category("Fog")
    sheet.tag(ids[:8], sheet.fog)
    sheet.review(ids[:22])
    sheet.mist = sheet.category("Mist")
    sheet.tag(ids[22:23], sheet.mist)
    sheet.review(ids[22:23])
    return sheet


def counts(sheet, category):
    figures = sheet.figures(category)
    return {name: figures[name] for name in ("tagged", "checked", "unknown")}


def test_a_merge_keeps_every_tag_and_author(sheet, owner, annotator):
    mist, fog = sheet.category("mist"), sheet.category("fog")
    first, second, third, *_ = sheet.ids()
    sheet.as_seen_by(annotator).tag([first, second], mist)
    sheet.tag([second, third], fog)
    sheet.review(sheet.ids())
    owner.post(f"categories/{mist}/merge/", into=fog)
    ticks = Cell.objects.filter(category=fog, value=True)
    authors = dict(ticks.values_list("row__example__key", "author__username"))
    assert authors == {first: "annotator", second: "owner", third: "owner"}
    assert [(each["name"], each["share"]["value"]) for each in sheet.report()["categories"]] == [
        ("fog", 0.3)
    ]


@pytest.mark.parametrize("backwards", [False, True])
def test_merging_a_duplicate_keeps_the_checked_rows(twins, owner, backwards):
    source, target = (twins.fog, twins.mist) if backwards else (twins.mist, twins.fog)
    owner.post(f"categories/{source}/merge/", into=target)
    assert counts(twins, target) == {"tagged": 9, "checked": 23, "unknown": 0}


def test_a_widened_meaning_claims_no_answer_that_nobody_gave(sheet, owner):
    fog = sheet.category("fog")
    sheet.tag(sheet.ids()[:1], fog)
    sheet.review(sheet.ids()[:4])
    smoke = sheet.category("smoke")
    sheet.tag(sheet.ids()[1:2], smoke, value=False)
    sheet.review(sheet.ids())
    owner.post(f"categories/{smoke}/merge/", into=fog, widened=True)
    assert sheet.ids(unknown=fog) == sheet.ids()[2:4]
    assert sheet.figures(fog)["checked"] == 6


@pytest.mark.parametrize("widened", [False, True])
def test_the_preview_gives_what_the_merge_then_does(twins, owner, widened):
    before = twins.export()
    preview = owner.get(f"categories/{twins.mist}/merge/", into=twins.fog, sheet=twins.id)
    assert twins.export() == before
    assert preview["before"] == counts(twins, twins.fog)
    owner.post(f"categories/{twins.mist}/merge/", into=twins.fog, widened=widened)
    assert preview["widened" if widened else "same"] == counts(twins, twins.fog)


def test_the_preview_refuses_a_sheet_of_another_project(twins, owner):
    query = {"into": twins.fog, "sheet": owner.sheet().id}
    assert owner.http.get(f"categories/{twins.mist}/merge/", params=query).status_code == 400


@pytest.mark.parametrize("merges", [1, 2])
def test_edits_from_an_offline_tab_follow_the_merge(sheet, owner, merges):
    mist, *later = (sheet.category(name) for name in ("mist", "fog", "haze")[: merges + 1])
    survivor = later[-1]
    ticked, both_edits, cleared, has_both, has_survivor, *_ = sheet.ids()
    sheet.tag([cleared, has_both], mist)
    sheet.tag([has_both, has_survivor], survivor)
    for source, target in zip([mist, *later], later, strict=False):
        owner.post(f"categories/{source}/merge/", into=target)

    sheet.tag([ticked, both_edits, has_survivor], mist)
    sheet.tag([both_edits, cleared, has_both, has_survivor], mist, value=None)
    assert sheet.ids(category=survivor) == [ticked, has_both, has_survivor]


@pytest.mark.parametrize("widened", [False, True])
def test_an_offline_answer_for_one_of_the_two_counts_unless_widened(sheet, owner, widened):
    said_no, saw_mist, saw_fog, saw_both, *_ = sheet.ids()
    sheet.review([said_no])
    fog, mist = sheet.category("fog"), sheet.category("mist")
    owner.post(f"categories/{mist}/merge/", into=fog, widened=widened)

    sheet.tag([said_no], mist, value=False)
    for example, covers in ((saw_mist, [mist]), (saw_fog, [fog]), (saw_both, [fog, mist])):
        sheet.review([example], covers=covers)
    # A review of Fog alone is what every tab sends once it has heard of the merge.
    assert sheet.ids(unknown=fog) == ([said_no, saw_mist] if widened else [])


def test_a_category_cannot_be_merged_into_itself_or_across_projects(sheet, owner):
    fog, foreign = sheet.category("fog"), owner.sheet().category("fog")
    for target in (fog, foreign):
        assert owner.http.post(f"categories/{fog}/merge/", json={"into": target}).status_code == 400


def test_a_late_untick_leaves_a_tick_that_was_made_again_after_the_merge(sheet):
    old, survivor, row = sheet.category("Old"), sheet.category("Survivor"), sheet.ids()[:1]
    sheet.tag(row, old)
    sheet.rest.post(f"categories/{old}/merge/", into=survivor)
    for category, value in ((survivor, False), (survivor, True), (old, False)):
        sheet.tag(row, category, value)
    assert sheet.ids(category=survivor) == row
