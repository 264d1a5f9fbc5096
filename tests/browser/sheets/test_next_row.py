"""Enter never lands on a row that a teammate holds."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def pair(sheet, open_sheet):
    """The first holds rows 1 to 3, and the second rows 4 to 6."""
    first = open_sheet(sheet)
    second = open_sheet(sheet, "teammate")
    second.is_on_row(4)
    expect(first.cell(3, f"category.{sheet.blurry}")).to_have_attribute("data-person", "teammate")
    return first, second


def tag_together(pair, rounds):
    """Each ticks their own category and presses Enter, without waiting for anything."""
    for _ in range(rounds):
        for person, key in zip(pair, "12", strict=True):
            person.press(key, "Enter")


def check_no_row_was_shared(sheet, pair, rounds):
    for person in pair:
        for category in (sheet.blurry, sheet.dark):
            expect(person.total("share", f"category.{category}")).to_contain_text(
                f"{rounds} of {2 * rounds}"
            )
    tags = sorted(row["tags"] for row in sheet.rows(reviewed="true"))
    assert tags == [[sheet.blurry]] * rounds + [[sheet.dark]] * rounds


def test_enter_on_a_finished_row_passes_over_a_teammates_rows(pair):
    first, _ = pair
    first.press("Enter", "Enter", "Enter")
    first.is_on_row(7)
    first.press("Control+Home", "Enter")
    first.is_on_row(2)
    first.press("Enter", "Enter")
    first.is_on_row(7)


def test_two_fast_people_get_different_rows_while_their_saves_lag(sheet, pair):
    late = []
    for person in pair:
        person.page.route("**/edits/", lambda route: late.append(route), times=1)
    tag_together(pair, 8)
    for route in late:
        route.continue_()
    check_no_row_was_shared(sheet, pair, 8)


def test_two_people_get_different_rows_offline_and_back_online(sheet, pair):
    for offline in (True, False):
        for person in pair:
            person.page.context.set_offline(offline)
        tag_together(pair, 5)
    check_no_row_was_shared(sheet, pair, 10)
