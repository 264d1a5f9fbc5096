"""Copy the team's marks from earlier runs to a later run's sheet, and keep them up to date.

A change only flags the later sheets. Each catches up when it is next read, so that a tag costs the
same however many runs there are.
"""

from collections import defaultdict
from typing import Any

from annotations.actions.locks import writing
from annotations.actions.operations.jobs import queue_for_sheet
from annotations.actions.sheets.rows import commit_row_changes, get_or_create_rows, upsert
from annotations.models import Cell, Change, Comment, Job, Opinion, Row, Run, Sheet
from annotations.queries.sheets import carrying
from annotations.queries.sheets.marks import table_of


def queue_carry_to_newest_run(sheet: Sheet) -> None:
    """Have a worker bring the newest run up to date, since the list of projects shows it."""
    later = carrying.later_sheets(sheet)
    for newest in later.filter(split__in=later.order_by("-split").values("split")[:1]):
        if newest.carry_is_due:
            with writing(newest.project_id):
                queue_for_sheet(newest, Job.Kind.CARRY)


def carry_marks_out_of(run: Run) -> None:
    """Before a run is deleted, its marks must reach the later sheets that nobody has read yet."""
    for sheet in Sheet.objects.filter(split__run=run, rows__isnull=False).distinct():
        for later in carrying.later_sheets(sheet):
            carry_marks_into(later)


def carry_marks_into(sheet: Sheet) -> None:
    """A row that someone has tagged or reviewed on this sheet is left alone."""
    if not sheet.carry_is_due:
        return
    # The version was read before the sources, so a change in between leaves the sheet due.
    version, sources = sheet.carry_version, carrying.carry_sources(sheet)
    due = Sheet.objects.filter(id=sheet.id, signed_off=False, carried_version__lt=version)
    with writing(sheet.project_id):
        if not due.update(carried_version=version):
            return
        edited_here = set(
            sheet.rows.filter(carrying.edited_on_own_sheet()).values_list("id", flat=True)
        )
        edited_here.update(Opinion.objects.filter(row__sheet=sheet).values_list("row", flat=True))
        copier = _MarksCopier(sheet, [source.row.id for source in sources.values()])
        for key, row in get_or_create_rows(sheet, table_of(sheet).find(list(sources))).items():
            if row.id not in edited_here:
                copier.copy_row(row, sources[key])
        copier.commit()


class _MarksCopier:
    """Works in memory, and writes only what differs."""

    def __init__(self, sheet: Sheet, source_rows: list[int]) -> None:
        self._sheet = sheet
        self._cells: dict[int, dict[int, Cell]] = defaultdict(dict)
        self._comments: dict[int, dict[str, Comment]] = defaultdict(dict)
        for rows in (source_rows, sheet.rows.all()):
            for cell in Cell.objects.filter(row__in=rows, value__isnull=False):
                self._cells[cell.row_id][cell.category_id] = cell
            for comment in Comment.objects.filter(row__in=rows).order_by("id"):
                self._comments[comment.row_id][comment.key] = comment
        edited = sheet.changes.filter(after__has_key="comment_id").exclude(after__has_key="by")
        self._edited = {
            (row, after["comment_id"]) for row, after in edited.values_list("row", "after")
        }
        self._new_cells: list[Cell] = []
        self._new_comments: list[Comment] = []
        self._rows: list[Row] = []
        self._changes: list[Change] = []

    def copy_row(self, row: Row, source: carrying.Source) -> None:
        logged = len(self._changes)
        self._copy_cells(row, source)
        for key, comment in self._comments[source.row.id].items():
            current = self._comments[row.id].get(key)
            old_text = current.text if current else ""
            if comment.text != old_text and (row.id, key) not in self._edited:
                text, reply_to = comment.text, comment.reply_to
                copy = Comment(row=row, key=key, author_id=comment.author_id)
                copy.text, copy.reply_to = text, reply_to
                self._new_comments.append(copy)
                self._log(row, comment=text, comment_id=key, reply_to=reply_to or None)
        review = (True, source.row.covers) if source.review_applies else (False, None)
        if review != (row.reviewed, row.covers):
            row.reviewed, row.covers = review
            # With no time, so that nobody's pace counts the review twice.
            row.reviewed_by_id = source.row.reviewed_by_id if source.review_applies else None
            self._log(row, reviewed=row.reviewed, covers=row.covers)
        if len(self._changes) > logged:
            row.carried_from = source.row.carried_from or source.run
            self._rows.append(row)

    def commit(self) -> None:
        if self._changes:
            upsert(Cell, self._new_cells, ["row", "category"], ["value", "author", "origin"])
            upsert(Comment, self._new_comments, ["row", "key"], ["text"])
            upsert(Row, self._rows, ["id"], ["reviewed", "reviewed_by", "covers", "carried_from"])
            commit_row_changes(self._sheet, None, self._changes)

    def _copy_cells(self, row: Row, source: carrying.Source) -> None:
        """A no means nothing without its review, so without one only ticks are copied."""
        cells = self._cells[source.row.id]
        wanted = {
            category: cell
            for category, cell in cells.items()
            if cell.value or source.review_applies
        }
        current = self._cells[row.id]
        for category in sorted({*wanted, *current}):
            original = wanted.get(category, Cell())
            if original.value != current.get(category, Cell()).value:
                copy = Cell(row=row, category_id=category, origin=Cell.Origin.CARRIED)
                copy.value, copy.author_id = original.value, original.author_id
                self._new_cells.append(copy)
                self._log(row, category=category, value=original.value)

    def _log(self, row: Row, **after: Any) -> None:
        self._changes.append(Change(row=row, after=after | {"by": "carry"}))
