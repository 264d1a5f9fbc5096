"""Which second opinions are owed, and which rows a person can be asked about."""

from typing import Any

from django.db.models import Count, Q

from annotations.errors import Forbidden
from annotations.models import Change, Opinion, Row, Sheet, User
from annotations.queries.sheets.marks import opinions_owed_by


class OpinionsOwed(Forbidden):
    def __init__(self, sheet: int, run: str) -> None:
        super().__init__(
            "This is hidden from you until you have given the second opinions that an owner asked "
            f"for. Open the sheet of {run} to give them."
        )
        self.sheet = sheet


def opinions_asked(sheet: Sheet) -> list[dict[str, Any]]:
    asked = Opinion.objects.filter(row__sheet=sheet, asked=True).values_list("author__username")
    counts = asked.annotate(all=Count("id"), given=Count("id", filter=Q(covers__isnull=False)))
    return [
        {"username": username, "asked": total, "given": given}
        for username, total, given in counts.order_by("author__username")
    ]


def sheets_owed(project_id: int, reader: User) -> list[dict[str, Any]]:
    """Each sheet on which the reader owes opinions, with its run's name and the number of rows."""
    owed = opinions_owed_by(project_id, reader).values_list(
        "row__sheet", "row__sheet__split__run__name"
    )
    return [
        {"sheet": sheet, "run": run, "rows": rows}
        for sheet, run, rows in owed.annotate(rows=Count("id")).order_by("row__sheet")
    ]


def owes_opinions(project_id: int, reader: User) -> bool:
    return opinions_owed_by(project_id, reader).exists()


def check_owes_no_opinions(project_id: int, reader: User) -> None:
    """Call it before showing marks or totals, from which hidden ticks could be worked out."""
    for owed in sheets_owed(project_id, reader):
        raise OpinionsOwed(owed["sheet"], owed["run"])


def rows_to_ask_about(sheet: Sheet, person: User | None) -> list[Row]:
    """The reviewed sample rows whose example the person has not marked, seen or been asked about.

    Marks are carried between runs, so what they did on any sheet counts. None is a new member.
    """
    rows = sheet.rows.filter(reviewed=True, position__lt=sheet.sample)
    if person is None:
        return list(rows)
    edits = Change.objects.filter(author=person, row__example__project=sheet.project_id)
    edited = edits.exclude(after__has_any_keys=["by", "opinion"]).values("row__example")
    unseen = rows.exclude(example__in=edited).exclude(example__sightings__user=person)
    return list(unseen.exclude(example__rows__opinions__author=person))
