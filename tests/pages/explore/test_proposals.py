"""Groups of comments on Explore."""

import pytest


@pytest.fixture
def proposed(owner, sheet):
    notes = ["blurry", "Very blurry photo", "blurry!", "a fence", "behind a fence", "a toy"]
    sheet.edit(*({"example": f"ex-0000{n}", "comment": text} for n, text in enumerate(notes)))
    return lambda **query: owner.computed(f"{sheet.path}proposals/", **query)["results"]


def test_a_group_is_added_to_an_existing_category(owner, sheet, proposed):
    soft, (blurry, fence) = sheet.category("Out of focus"), proposed()
    answer = owner.post(f"{sheet.path}proposals/", category=soft, examples=blurry["examples"])
    assert (sheet.ids(category=soft), proposed()) == (blurry["examples"], [fence])
    assert answer["id"] == soft


def test_a_group_is_not_added_to_another_projects_category(owner, sheet, proposed):
    foreign = owner.post(f"projects/{owner.project('Other')}/categories/", name="Dark")["id"]
    body = {"category": foreign, "examples": proposed()[0]["examples"]}
    assert owner.http.post(f"{sheet.path}proposals/", json=body).status_code == 400
    assert len(proposed()) == 2


def test_dismissing_can_be_undone(owner, sheet, proposed):
    blurry, fence = proposed()
    for group in (blurry, fence):
        owner.post(f"{sheet.path}proposals/", examples=group["examples"])
    assert (proposed(), proposed(dismissed="true")) == ([], [blurry, fence])
    owner.post(f"{sheet.path}proposals/", examples=fence["examples"], dismissed=False)
    assert (proposed(), proposed(dismissed="true")) == ([fence], [blurry])
