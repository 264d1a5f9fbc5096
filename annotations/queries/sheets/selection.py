"""Which rows of a sheet a filter selects, and in what order."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.errors import Refused
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.numbers import parse_numbers
from annotations.models import Category, Comment, Sheet, User, Verdict
from annotations.queries.compare.other_run import other_answers
from annotations.queries.explore import suggested_orders
from annotations.queries.explore.explorations import stored_exploration
from annotations.queries.sheets.categories import sheet_categories
from annotations.queries.sheets.conditions import rows_matching
from annotations.queries.sheets.marks import (
    Marks,
    all_marks,
    rows_where_model_was_right,
    table_of,
    withheld_rows,
)
from annotations.stats.findings.shares import Flags
from annotations.stats.metrics import Floats
from annotations.store.tables import Positions, SheetTable

FILE_ORDERINGS = ("position", "example", "label", "prediction", "confidence")
MARK_ORDERINGS: dict[str, Callable[[Marks], int]] = {
    "reviewed": lambda marks: marks.reviewed,
    "verdict": lambda marks: [None, *Verdict.Value.values].index(marks.verdict),
    "comments": lambda marks: len(marks.comments),
}
MARK_FLAGS: dict[str, Callable[[Marks], object]] = {
    "reviewed": lambda marks: marks.reviewed,
    "blind": lambda marks: marks.blind,
    "disputed": lambda marks: marks.disputed,
    "corrected": lambda marks: marks.corrected_label,
    "judged": lambda marks: marks.verdict or marks.reviewed,
    "carried": lambda marks: marks.carried_from,
}


@dataclass(frozen=True)
class RowFilter:
    scope: str = "sample"
    search: str = ""
    ordering: str = "position"
    category: Sequence[int] = ()
    unknown: int | None = None
    label: str | None = None
    prediction: str | None = None
    verdict: Sequence[str] = ()
    reviewed: bool | None = None
    blind: bool | None = None
    disputed: bool | None = None
    tagged: bool | None = None
    comment: str = ""
    corrected: bool | None = None
    confirmed: bool | None = None
    carried: bool | None = None
    judged: bool | None = None
    position: Sequence[int] = ()
    slice: int | None = None
    against: int | None = None
    other_right: bool | None = None


def select(sheet: Sheet, reader: User, filters: RowFilter) -> Positions:
    table = table_of(sheet)
    rows = sheet.sample if filters.scope == "sample" else sheet.size
    marks = cache(lambda: all_marks(sheet, reader, rows))

    selected = np.ones(rows, bool)
    for column in ("label", "prediction"):
        if (value := getattr(filters, column)) is not None:
            selected &= np.asarray(pc.equal(table.table[column][:rows], value))
    if filters.search:
        in_comments = _commented(sheet, reader, filters.search, rows)
        selected &= table.containing(filters.search, rows) | in_comments
    for test in _mark_tests(sheet, filters):
        selected &= _per_row(marks(), rows, test).astype(bool)
    if filters.confirmed is not None:
        confirmed = np.isin(np.arange(rows), rows_where_model_was_right(marks(), sheet))
        selected &= confirmed == filters.confirmed
    selected &= _matches_analyses(sheet, filters)[:rows]
    positions = np.flatnonzero(selected)

    name = filters.ordering.removeprefix("-")
    descending = name != filters.ordering
    if name == "position":
        return positions[::-1] if descending else positions
    ranks: NDArray[Any]
    if (scores := _suggested_scores(sheet, reader, name)) is not None:
        ranks = scores if descending else -scores
    elif key := _mark_ordering(sheet, name):
        ranks = _per_row(marks(), rows, key) * (-1 if descending else 1)
    else:
        ranks = _ranks(table, _file_column(sheet, name), descending)
    return positions[np.argsort(ranks[positions], kind="stable")]


def _matches_analyses(sheet: Sheet, filters: RowFilter) -> Flags:
    selected = np.ones(sheet.size, bool)
    if filters.position:
        selected &= np.isin(np.arange(sheet.size), filters.position)
    if filters.other_right is not None:
        right = other_answers(sheet, filters.against)["other_right"]
        selected &= np.asarray(pc.equal(right, filters.other_right).fill_null(False))
    if filters.slice is not None:
        slices = stored_exploration(sheet.split).slices if sheet.split.name == "dev" else []
        if not 0 < filters.slice <= len(slices):
            raise Refused(f"This run has no slice {filters.slice}.")
        selected &= rows_matching(slices[filters.slice - 1].as_rule(), sheet.split, sheet.kind)
    return selected


def _suggested_scores(sheet: Sheet, reader: User, name: str) -> Floats | None:
    kind, _, category = name.partition(".")
    if kind == "like" and category.isdecimal():
        return suggested_orders.similarity_to_category(sheet, reader, int(category))
    if name != "suspect":
        return None
    if (scores := suggested_orders.suspect_label_scores(sheet)) is None:
        raise Refused(
            "Suspect labels are among errors that have a confidence or class probabilities."
        )
    return scores


def _per_row(marks: dict[int, Marks], rows: int, key: Callable[[Marks], int]) -> NDArray[np.int64]:
    values = np.full(rows, key(Marks()), np.int64)
    values[list(marks)] = [key(row_marks) for row_marks in marks.values()]
    return values


def _mark_tests(sheet: Sheet, filters: RowFilter) -> Iterable[Callable[[Marks], bool]]:
    if filters.category:
        _check_categories(sheet, filters.category)
        yield lambda marks: all(category in marks.tags for category in filters.category)
    if (unknown := filters.unknown) is not None:
        _check_categories(sheet, [unknown])
        yield lambda marks: marks.reviewed and marks.answer(unknown) is None
    if filters.verdict:
        yield lambda marks: (marks.verdict or (marks.reviewed and "ok")) in filters.verdict
    for name, test in MARK_FLAGS.items():
        if (state := getattr(filters, name)) is not None:
            yield partial(_has_flag, state, test)
    if filters.tagged is not None:
        ordinary = {each["id"] for each in sheet_categories(sheet) if not each["group"]}
        yield partial(_has_flag, filters.tagged, lambda marks: ordinary.intersection(marks.tags))
    if lowered := filters.comment.lower():
        yield lambda marks: any(lowered in each["text"].lower() for each in marks.comments)


def _has_flag(state: bool, test: Callable[[Marks], object], marks: Marks) -> bool:
    return bool(test(marks)) == state


def _check_categories(sheet: Sheet, ids: Sequence[int]) -> None:
    known = Category.objects.filter(project=sheet.project_id).values_list("id", flat=True)
    if unknown_ids := set(ids) - set(known):
        raise Refused(f"There is no category {min(unknown_ids)} in this project.")


def _commented(sheet: Sheet, reader: User, text: str, rows: int) -> Flags:
    # Not in SQL: SQLite folds the case of ASCII letters only.
    comments = Comment.objects.filter(row__sheet=sheet, row__position__lt=rows)
    comments = comments.exclude(row__in=withheld_rows(sheet, reader))
    matches, lowered = np.zeros(rows, bool), text.lower()
    for position, comment in comments.values_list("row__position", "text"):
        if lowered in comment.lower():
            matches[position] = True
    return matches


def _mark_ordering(sheet: Sheet, name: str) -> Callable[[Marks], int] | None:
    kind, _, category = name.partition(".")
    if kind == "category" and category.isdecimal():
        _check_categories(sheet, [int(category)])
        return lambda marks: int(category) in marks.tags
    return MARK_ORDERINGS.get(name)


def _file_column(sheet: Sheet, name: str) -> str:
    if name in FILE_ORDERINGS:
        return name
    if name.startswith("inputs.") and name.removeprefix("inputs.") in sheet.split.inputs:
        return INPUT_PREFIX + name.removeprefix("inputs.")
    choices = [*FILE_ORDERINGS, *MARK_ORDERINGS, "inputs.NAME", "category.ID", "like.ID", "suspect"]
    raise Refused(f"Rows cannot be ordered by “{name}”. Use one of: {', '.join(choices)}.")


def _ranks(table: SheetTable, column: str, descending: bool) -> NDArray[np.int64]:
    """By number if the whole column is numbers, otherwise by text. Empty cells come last."""
    if (column, descending) not in table.ranks:
        values = table.table[column].combine_chunks()
        if pa.types.is_string(values.type):
            numbers, unreadable = parse_numbers(values)
            values = numbers if unreadable is None else pc.utf8_lower(values)
        order = pc.array_sort_indices(values, "descending" if descending else "ascending")
        table.ranks[column, descending] = np.argsort(order.to_numpy())
    return table.ranks[column, descending]
