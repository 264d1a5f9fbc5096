"""Create a sheet's rows when first edited, and log their changes. Call these inside `writing`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import F, QuerySet

from annotations.actions.sheets.revisions import commit_changes
from annotations.models import Change, Example, Row, Sheet, User
from annotations.queries.sheets.carrying import later_sheets


def get_or_create_rows(sheet: Sheet, places: dict[str, tuple[int, str]]) -> dict[str, Row]:
    """`places` has each example's position and label, as `SheetTable.find` gives them."""
    key_at = {position: key for key, (position, _) in places.items()}
    rows = {key_at[row.position]: row for row in sheet.rows.filter(position__in=key_at)}
    if new := [key for key in places if key not in rows]:
        examples = Example.objects.bulk_create(
            [Example(project_id=sheet.project_id, split=sheet.split.name, key=key) for key in new],
            # An update that changes nothing, so that known examples return their ids too.
            update_conflicts=True,
            unique_fields=["project", "split", "key"],
            update_fields=["split"],
        )
        for example in examples:
            position, label = places[example.key]
            rows[example.key] = Row(sheet=sheet, example=example, position=position, label=label)
        Row.objects.bulk_create([rows[key] for key in new])
    return rows


def commit_row_changes(sheet: Sheet, author: User | None, changes: Sequence[Change]) -> int:
    revision = commit_changes(sheet, author, changes)
    changed = {change.row_id for change in changes if change.row_id}
    Row.objects.filter(id__in=changed).update(revision=revision)
    # Verdicts already apply to every run, and carried marks are taken from their original run.
    if any("verdict" not in each.after and each.after.get("by") != "carry" for each in changes):
        mark_carry_due(later_sheets(sheet))
    return revision


def mark_carry_due(sheets: QuerySet[Sheet]) -> None:
    sheets.update(carry_version=F("carry_version") + 1)


def commit_across_sheets(
    author: User | None, changes: Iterable[tuple[Row, dict[str, Any]]]
) -> None:
    """Log each row's new values on its own sheet. Fetch the rows with `select_related("sheet")`."""
    by_sheet: dict[Sheet, list[Change]] = defaultdict(list)
    for row, after in changes:
        by_sheet[row.sheet].append(Change(row=row, after=after))
    for sheet, sheet_changes in by_sheet.items():
        commit_row_changes(sheet, author, sheet_changes)


def upsert(model: Any, objects: Iterable[Any], unique: list[str], updated: list[str]) -> None:
    model.objects.bulk_create(
        objects, update_conflicts=True, unique_fields=unique, update_fields=updated
    )
