"""Blind second opinions: asking for them, and the edits that give them."""

import math
import random
from collections.abc import Collection
from typing import Any

from django.db.models import Q

from annotations.actions.locks import writing
from annotations.actions.sheets.edit_kinds import Edit
from annotations.actions.sheets.revisions import check_not_signed_off
from annotations.actions.sheets.rows import commit_across_sheets, mark_carry_due
from annotations.errors import Refused
from annotations.models import Opinion, Role, Row, Sheet, Sighting, User
from annotations.queries.sheets.marks import marks_at, opinions_owed_by, withheld_rows
from annotations.queries.sheets.opinions import rows_to_ask_about

MAX_ASKED_AT_ONCE = 1000
State = dict[str, Any]


def check_can_ask(sheet: Sheet) -> None:
    check_not_signed_off(sheet)
    if not rows_to_ask_about(sheet, None):
        raise Refused("Second opinions are given on reviewed rows. Review some rows first.")


def ask_for_opinions(sheet: Sheet, owner: User, person: User, share: float) -> int:
    """Draw that share of the sample from the reviewed rows whose tags the person has not seen."""
    if not person.memberships.filter(project=sheet.project_id).exclude(role=Role.VIEWER).exists():
        raise Refused(f"{person.username} is not an annotator or an owner of this project.")
    with writing(sheet.project_id):
        check_can_ask(sheet)
        unseen = rows_to_ask_about(sheet, person)
        if not unseen:
            raise Refused(
                f"{person.username} has tagged every reviewed row of the sample, had it on screen "
                "or been asked about it. Ask someone else, or invite someone new."
            )
        count = min(math.ceil(round(share * sheet.sample, 6)), len(unseen), MAX_ASKED_AT_ONCE)
        rows = random.sample(unseen, count)
        Opinion.objects.bulk_create(Opinion(row=row, author=person, asked=True) for row in rows)
        _log_on_every_sheet(owner, [row.example_id for row in rows], "asked")
    return count


def withdraw_request(sheet: Sheet, owner: User, person: User) -> int:
    """Keep the opinions that were given, and return how many were still owed."""
    with writing(sheet.project_id):
        owed = opinions_owed_by(sheet.project_id, person).filter(row__sheet=sheet)
        examples = list(owed.values_list("row__example", flat=True))
        owed.delete()
        _log_on_every_sheet(owner, examples, "withdrawn")
        # Marks were not carried to these rows while an opinion was owed on them.
        mark_carry_due(Sheet.objects.filter(id=sheet.id))
    return len(examples)


def withdraw_all_requests(project_id: int, owner: User, person: User) -> int:
    """Include the runs in the trash, and return how many opinions were owed."""
    sheets = Sheet.objects.filter(
        Q(project=project_id) | Q(project__bin_of=project_id),
        rows__opinions__author=person,
        rows__opinions__covers__isnull=True,
    )
    return sum(withdraw_request(sheet, owner, person) for sheet in sheets.distinct())


def record_rows_seen(sheet: Sheet, user: User, positions: Collection[int]) -> None:
    """Someone who has seen a row's marks cannot be asked for a blind opinion on it."""
    rows = sheet.rows.filter(position__in=positions).exclude(id__in=withheld_rows(sheet, user))
    with writing(sheet.project_id):
        examples = rows.values_list("example", flat=True)
        sightings = [Sighting(user=user, example_id=example) for example in examples]
        Sighting.objects.bulk_create(sightings, ignore_conflicts=True)


def _log_on_every_sheet(
    author: User | None, examples: Collection[int], event: str, except_on: Sheet | None = None
) -> None:
    """Open tabs of every sheet with these examples then hide their marks, or show them again."""
    rows = Row.objects.filter(example__in=examples).exclude(sheet=except_on).select_related("sheet")
    commit_across_sheets(author, ((row, {"opinion": event}) for row in rows))


class BlindEdits:
    """The part of a batch of edits that goes to its author's opinions, not to the cells.

    The log says only that an opinion changed, since whoever reviews the row must not see how.
    """

    def __init__(self, sheet: Sheet, author: User | None, rows: list[Row]) -> None:
        self._sheet, self._author = sheet, author
        owed = opinions_owed_by(sheet.project_id, author) if author else Opinion.objects.none()
        self._runs_owed = dict(owed.values_list("row__example", "row__sheet__split__run__name"))
        self._rows = {row.id: row for row in rows}
        self._opinions = list(Opinion.objects.filter(row__in=rows)) if rows else []
        self._owed = {
            opinion.row_id: opinion
            for opinion in self._opinions
            if author and opinion.author_id == author.id and opinion.covers is None
        }
        self._changed: set[Opinion] = set()

    def owes(self, row: Row) -> bool:
        return row.id in self._owed

    def check(self, row: Row, edit: Edit) -> None:
        """Refuse an edit that would not go where its author meant it to.

        A request can be made, withdrawn or answered while the edit waits in a browser.
        """
        if self.owes(row):
            if edit.blind is False:
                raise Refused(
                    "You edited a row before you were asked for a second opinion on it. Give the "
                    "opinion first, and then try again."
                )
        elif edit.blind:
            opinions = {(opinion.row_id, opinion.author_id) for opinion in self._opinions}
            if self._author and (row.id, self._author.id) in opinions:
                raise Refused("Your second opinion was already given, and cannot be changed.")
            raise Refused("The request for your second opinion was withdrawn.")
        elif run := self._runs_owed.get(row.example_id):
            # It would overwrite marks that its author cannot see.
            raise Refused(
                f"Give your second opinion on “{edit.example}” first, on the sheet of {run}."
            )

    def tick(self, row: Row, category: int, ticked: bool) -> tuple[State, State]:
        opinion = self._owed[row.id]
        opinion.tags = sorted({*opinion.tags, category} if ticked else {*opinion.tags} - {category})
        self._changed.add(opinion)
        return {}, {"opinion": "drafted"}

    def give(self, row: Row, covers: list[int]) -> tuple[State, State]:
        opinion = self._owed.pop(row.id)
        self._runs_owed.pop(row.example_id, None)
        opinion.covers = covers
        self._changed.add(opinion)
        return {}, {"opinion": "given"}

    def save(self) -> None:
        """Call it once the batch's cells and reviews are stored."""
        if not self._opinions:
            return
        Opinion.objects.bulk_update(self._changed, ["tags", "covers"], batch_size=200)
        newly_given = [each.row_id for each in self._changed if each.covers is not None]
        Row.objects.filter(id__in=newly_given).update(settled=False)
        examples = [self._rows[each].example_id for each in newly_given]
        _log_on_every_sheet(self._author, examples, "given", except_on=self._sheet)
        self._copy_reviews()

    def _copy_reviews(self) -> None:
        """Store a row's review as an opinion too, before its author can see the others."""
        given = {each.row_id for each in self._opinions if each.covers is not None}
        copied = {each.row_id for each in self._opinions if not each.asked}
        voters = {(each.row_id, each.author_id) for each in self._opinions}
        to_copy = [
            row
            for row in map(self._rows.__getitem__, given - copied)
            if row.reviewed_by_id and (row.id, row.reviewed_by_id) not in voters
        ]
        marks = marks_at(self._sheet, None, [row.position for row in to_copy]) if to_copy else {}
        Opinion.objects.bulk_create(
            Opinion(
                row=row,
                author_id=row.reviewed_by_id,
                asked=False,
                tags=(review := marks[row.position]).tags,
                covers=sorted({*(review.covers or ()), *review.tags, *review.cleared}),
            )
            for row in to_copy
            if row.reviewed_by_id
        )
