"""A sheet's log: what is new since a revision, and the history of one row."""

from typing import Any

from django.db.models import QuerySet

from annotations.errors import NotFound
from annotations.models import Change, Row, Sheet, User
from annotations.queries.sheets.marks import Marks, marks_at, table_of, withheld_rows

CHANGES_PER_RESPONSE = 2000


def changes_since(sheet: Sheet, reader: User, since: int) -> dict[str, Any]:
    """The log after a revision, and the current marks of the rows that it touches.

    A long log is cut after a whole revision, with `more` set.
    """
    sheet.refresh_from_db(fields=["revision"])
    if since >= sheet.revision:
        return {"revision": sheet.revision, "more": False, "changes": [], "rows": []}
    log = Change.objects.filter(sheet=sheet, revision__gt=since).order_by("revision", "id")
    cut = log.values_list("revision", flat=True)[CHANGES_PER_RESPONSE : CHANGES_PER_RESPONSE + 1]
    revision = min([sheet.revision, *cut])
    log = log.filter(revision__lte=revision)
    touched = Row.objects.filter(id__in=log.values("row")).order_by("position")
    examples = dict(touched.values_list("position", "example__key"))
    marks = marks_at(sheet, reader, list(examples)) if examples else {}
    return {
        "revision": revision,
        "more": revision < sheet.revision,
        "changes": _entries(log, sheet, reader),
        "rows": [
            {"example": key, "position": position, **vars(marks.get(position, Marks()))}
            for position, key in examples.items()
        ],
    }


def history_of(sheet: Sheet, reader: User, example: str) -> list[dict[str, Any]]:
    """Newest first."""
    for position, _ in table_of(sheet).find([example]).values():
        log = Change.objects.filter(row__sheet=sheet, row__position=position)
        return _entries(log.order_by("-id"), sheet, reader)
    raise NotFound(f"This sheet has no example “{example}”.")


def _entries(log: QuerySet[Change], sheet: Sheet, reader: User) -> list[dict[str, Any]]:
    entries = log.values_list(
        "row", "revision", "author__username", "created_at", "row__example__key", "after"
    )
    withheld = set(withheld_rows(sheet, reader).values_list("id", flat=True))
    return [
        {"revision": revision, "author": author, "time": time, "example": example, **after}
        for row, revision, author, time, example, after in entries
        if row not in withheld
    ]
