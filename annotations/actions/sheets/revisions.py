"""Raise a sheet's revision and log why. Call these inside `writing`."""

from collections.abc import Iterable, Sequence
from typing import Any

from annotations.actions.operations.jobs import queue_for_sheet
from annotations.errors import NotFound, Refused
from annotations.models import Change, Job, Sheet, User

SIGNED_OFF = "The sheet is signed off. An owner can reopen it on the Review page."


def check_not_signed_off(sheet: Sheet) -> None:
    if Sheet.objects.filter(id=sheet.id, signed_off=True).exists():
        raise Refused(SIGNED_OFF)


def commit_changes(sheet: Sheet, author: User | None, changes: Sequence[Change]) -> int:
    """Log the changes as one revision, and ask for a new report."""
    stored = Sheet.objects.filter(id=sheet.id)
    current = stored.values_list("revision", flat=True)
    if not current:
        raise NotFound("The sheet has been deleted.")
    sheet.revision = current[0] + 1
    stored.update(revision=sheet.revision)
    for change in changes:
        change.sheet, change.revision, change.author = sheet, sheet.revision, author
    Change.objects.bulk_create(changes)
    queue_for_sheet(sheet, Job.Kind.REPORT)
    return sheet.revision


def log_sheet_change(sheets: Iterable[Sheet], author: User | None, change: dict[str, Any]) -> None:
    """Log a change that concerns whole sheets, not one of their rows."""
    # The newest first, since people are likeliest to be waiting for its report.
    for sheet in sorted(sheets, key=lambda sheet: -sheet.id):
        commit_changes(sheet, author, [Change(after=change)])


def log_runs_changed(project_id: int) -> None:
    """Every sheet's report uses the gap between the best runs to advise on cleaning labels."""
    sheets = Sheet.objects.filter(project=project_id, kind=Sheet.Kind.ERRORS)
    log_sheet_change(sheets, None, {"runs": True})
