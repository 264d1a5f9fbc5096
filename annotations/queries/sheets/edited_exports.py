"""Find the edits that someone made in an exported file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from shutil import copyfileobj
from string import digits
from typing import IO, Any

from annotations.errors import Refused
from annotations.formats.layouts.registry import read_table
from annotations.formats.table import Table
from annotations.formats.values.storable import storable
from annotations.formats.writers import export_state
from annotations.formats.writers.export_state import ExportState, read_state, short_hash
from annotations.importing.old_spreadsheet import totals_rows
from annotations.models import Category, Change, Sheet, User
from annotations.queries.sheets.exports import category_columns, read_only_columns, sheet_hash
from annotations.queries.sheets.marks import Marks, all_marks, table_of, withheld_rows
from annotations.queries.sheets.row_differences import EditedRow
from annotations.store import files

MAX_ROWS = 200_000
MAX_CHANGES = 10_000
READ_COLUMNS = ("id", "verdict", "corrected_label", "comments", "reviewed", export_state.COLUMN)


def changes_in_export(
    sheet: Sheet, reader: User, upload: IO[bytes]
) -> dict[str, list[dict[str, Any]]]:
    """The file's `changes`, those that are `uncertain`, and the columns that are `ignored`."""
    with files.scratch() as scratch:
        with (scratch / "upload").open("wb") as copy:
            copyfileobj(upload, copy)
        table = read_table(scratch / "upload", scratch)
        if "id" not in table.names or table.rows > MAX_ROWS:
            raise Refused(
                f"Choose an export of this sheet, with its id column and up to {MAX_ROWS:,} rows."
            )
        return _compare(sheet, reader, table)


def _compare(sheet: Sheet, reader: User, table: Table) -> dict[str, list[dict[str, Any]]]:
    positions = _positions(sheet, table)
    states = _states(sheet, table, positions)
    names = category_columns(sheet)
    columns, ignored = _match_columns(sheet, table.names, names, states.values())
    marks = all_marks(sheet, reader, sheet.size)
    histories = _histories(sheet, reader) if len(states) < len(positions) else {}
    read = [name for name in (*READ_COLUMNS, *columns.values()) if name in table.names]
    changes: list[dict[str, Any]] = []
    uncertain: list[dict[str, Any]] = []
    for row, values in enumerate(zip(*(table.column(n).to_pylist() for n in read), strict=True)):
        if (position := positions.get(row)) is None:
            continue
        cells = dict(zip(read, map(storable, values), strict=True))
        history = [] if row in states else histories.get(position, [])
        edited = EditedRow(cells, marks.get(position, Marks()), states.get(row), history)
        try:
            differences = list(edited.differences(columns, names))
        except ValueError as unreadable:
            raise Refused(
                f"“{unreadable}” on {table.place(row)} is not a yes, a no or a verdict."
            ) from None
        for difference in differences:
            entry = {"position": position, **vars(difference)}
            entry["edit"] = entry.pop("edit") | {"example": cells["id"]}
            (uncertain if entry.pop("uncertain") else changes).append(
                {"position": position} | entry
            )
        if len(changes) + len(uncertain) > MAX_CHANGES:
            raise Refused(
                f"The file makes over {MAX_CHANGES:,} changes. Bring it back in smaller parts."
            )
    return {
        "changes": changes,
        "uncertain": uncertain,
        "ignored": [{"column": name, "reason": reason} for name, reason in ignored.items()],
    }


def _positions(sheet: Sheet, table: Table) -> dict[int, int]:
    """Where each row of the file is in the sheet. A workbook's totals rows are left out."""
    examples = [storable(each) for each in table.column("id").to_pylist()]
    places, totals = table_of(sheet).find(examples), totals_rows(table)
    for row, example in enumerate(examples):
        if example not in places and not totals[row]:
            raise Refused(
                f"The id “{example}” on {table.place(row)} is not in this sheet. The file may be "
                "an export of another sheet. Or a spreadsheet has dropped the zeros of ids such as "
                "007 from a CSV file; the xlsx export keeps them."
            )
    return {row: places[each][0] for row, each in enumerate(examples) if each in places}


def _states(sheet: Sheet, table: Table, positions: Mapping[int, int]) -> dict[int, ExportState]:
    """By row of the file. One from another sheet, or sorted away from its row, is left out."""
    if export_state.COLUMN not in table.names:
        return {}
    cells, read, ours = table.column(export_state.COLUMN), cache(read_state), sheet_hash(sheet)
    states = {}
    for row, cell in enumerate(cells.to_pylist()):
        written = cell.rstrip(digits)
        state = read(written)
        if state and state.sheet == ours and cell == f"{written}{positions.get(row)}":
            states[row] = state
    return states


def _match_columns(
    sheet: Sheet, in_file: Sequence[str], names: Mapping[int, str], states: Iterable[ExportState]
) -> tuple[dict[int, str], dict[str, str]]:
    """Each category's column in the file, and the reason why each other column is ignored.

    A column belongs to the category that it was exported for, whatever that is called today.
    """
    project = {each.id: each for each in Category.objects.filter(project=sheet.project_id)}
    exported = {name: id_ for state in states for id_, name in state.columns.items()}
    by_name = {category.name: id_ for id_, category in project.items()}
    by_name |= {name: id_ for id_, name in names.items()}
    # A file that does not say what it was exported for may still use a former name.
    past_names = {} if exported else _categories_by_past_name(sheet)
    by_name = {name: min(ids) for name, ids in past_names.items()} | by_name
    read_only = read_only_columns(sheet)
    columns: dict[int, str] = {}
    ignored: dict[str, str] = {}
    for name in in_file:
        if name in READ_COLUMNS:
            continue
        category = project.get(exported.get(short_hash(name)) or by_name.get(name, 0))
        if name in read_only:
            ignored[name] = "This data cannot be edited."
        elif category is None:
            ignored[name] = "No category has this name. Make one, and choose the file again."
        elif past_names.get(name, set()) - {category.id}:
            ignored[name] = "Several categories have had this name. Edit a new export instead."
        elif category.merged_into_id:
            target = project[category.merged_into_id].name
            ignored[name] = f"Its category has been merged into “{target}”."
        elif category.id not in names:
            ignored[name] = "Its category is archived, or is not on this sheet."
        elif category.rule and not category.group:
            ignored[name] = "A rule fills it in."
        elif category.id in columns:
            ignored[name] = f"The column “{columns[category.id]}” is for the same category."
        else:
            columns[category.id] = name
    return columns, ignored


def _categories_by_past_name(sheet: Sheet) -> dict[str, set[int]]:
    """The categories that have had each name. The oldest sheet's log goes back the furthest."""
    oldest = Sheet.objects.filter(project=sheet.project_id).earliest("id")
    log = Change.objects.filter(sheet=oldest, row__isnull=True, after__has_key="categories")
    past_names = defaultdict(set)
    for after in log.values_list("after", flat=True):
        for category in after["categories"]:
            past_names[category["name"]].add(category["id"])
    return past_names


def _histories(sheet: Sheet, reader: User) -> dict[int, list[dict[str, Any]]]:
    """The values that each row has had, except for rows whose marks are hidden from the reader."""
    log = Change.objects.filter(sheet=sheet, row__isnull=False)
    log = log.exclude(row__in=withheld_rows(sheet, reader))
    histories: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for position, before, after in log.values_list("row__position", "before", "after"):
        histories[position] += [before, after]
    return histories
