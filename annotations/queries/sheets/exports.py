"""A sheet or a run as one table: the imported columns, then what people added."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.conf import settings

from annotations.errors import NotFound, Refused
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.writers import export_state
from annotations.formats.writers.export_state import ExportState, line_hashes, short_hash
from annotations.formats.writers.exports import Export
from annotations.models import Run, Sheet, User
from annotations.queries.findings.reports import stored_report
from annotations.queries.sheets.categories import sheet_categories
from annotations.queries.sheets.marks import Marks, all_marks, table_of
from annotations.queries.sheets.media import media_of
from annotations.queries.sheets.opinions import owes_opinions
from annotations.store import tables
from annotations.wording.findings.workbook import findings_table

IMPORTED = {
    "id": "example",
    "label": "label",
    "prediction": "prediction",
    "confidence": "confidence",
}
ADDED = {
    "verdict": pa.string(),
    "corrected_label": pa.string(),
    "comments": pa.string(),
    "reviewed": pa.int8(),
    "in_sample": pa.int8(),
    export_state.COLUMN: pa.string(),
}


def export_sheet(sheet: Sheet, reader: User, positions: tables.Positions, suffix: str) -> Export:
    columns = _ExportColumns(sheet, reader)
    batches = columns.batches(sheet, table_of(sheet).batches(positions))
    export = Export(batches, columns.typed, len(positions), settings.FILE_UPLOAD_TEMP_DIR)
    return _for_workbook(export, sheet, reader) if suffix == "xlsx" else export


def listed_rows(sheet: Sheet, positions: Sequence[int]) -> tables.Positions:
    if max(positions, default=-1) >= sheet.size or len(set(positions)) < len(positions):
        raise Refused(f"Give each position once, and only positions below {sheet.size}.")
    return np.array(positions, np.int64)


def export_run(run: Run, reader: User) -> Export:
    """Every eyeball example: the errors, then the correct ones."""
    split = run.splits.filter(name="dev").first()
    if split is None:
        raise Refused(f"The run “{run.name}” has no dev split to export.")
    sheets = {sheet.kind: sheet for sheet in split.sheets.all()}
    columns = _ExportColumns(sheets["errors"], reader)
    errors = table_of(sheets["errors"]).batches(np.arange(split.open_errors))
    parts = [
        columns.batches(sheets["errors"], errors),
        columns.batches(sheets.get("correct"), tables.batches(split.folder, "correct")),
    ]
    # Only a sheet's export can be brought back, so this one needs no record of what it held.
    batches = (batch.drop_columns(export_state.COLUMN) for batch in chain(*parts))
    return Export(batches, columns.typed, split.open_examples, settings.FILE_UPLOAD_TEMP_DIR)


def category_columns(sheet: Sheet) -> dict[int, str]:
    return _column_names(sheet)[1]


def read_only_columns(sheet: Sheet) -> set[str]:
    return {*IMPORTED, *_column_names(sheet)[0].values(), "in_sample"}


def sheet_hash(sheet: Sheet) -> str:
    """Identifies the sheet across installations, which its id alone does not."""
    return short_hash(f"{sheet.split.run.created_at.timestamp()}:{sheet.id}")


def _column_names(sheet: Sheet) -> tuple[dict[str, str], dict[int, str]]:
    """Every column gets a name of its own: ours first, then the file's, then the categories'."""
    taken = {*IMPORTED, *ADDED}

    def unique(name: str, kind: str) -> str:
        while name in taken:
            name = f"{name} ({kind})"
        taken.add(name)
        return name

    inputs = {name: unique(name, "input") for name in sheet.split.inputs}
    categories = {each["id"]: unique(each["name"], "category") for each in sheet_categories(sheet)}
    return inputs, categories


def _for_workbook(export: Export, sheet: Sheet, reader: User) -> Export:
    """Add the pictures and, unless they are stale or withheld, the sample's statistics."""

    def thumbnail(example: str) -> bytes | None:
        with suppress(NotFound):
            return media_of(sheet, example, thumbnail=True)[0]
        return None

    export = replace(export, thumbnail=thumbnail if sheet.split.media_kind == "image" else None)
    report = None if owes_opinions(sheet.project_id, reader) else stored_report(sheet, reader)
    if report is None or sheet.kind != Sheet.Kind.ERRORS:
        return export
    if report.stale:
        notice = "The figures were being updated. Export again for them."
        return replace(export, findings=[[notice]])
    names = category_columns(sheet)
    shares = {
        names[each.id]: each.share.value if each.share else None for each in report.all_categories
    }
    return replace(export, shares=shares, findings=findings_table(report, sheet.size))


class _ExportColumns:
    def __init__(self, sheet: Sheet, reader: User) -> None:
        self._reader = reader
        self._inputs, self._categories = _column_names(sheet)
        self._column_hashes = {
            category: short_hash(name) for category, name in self._categories.items()
        }
        self.typed = frozenset(self._inputs[name] for name in sheet.split.typed_inputs)

    def batches(self, sheet: Sheet | None, stored: Iterable[pa.Table]) -> Iterator[pa.Table]:
        """Reads the database at once, so that a slow download holds no connection."""
        marks = all_marks(sheet, self._reader, sheet.size) if sheet else {}
        types = dict.fromkeys(self._categories.values(), pa.int8()) | ADDED
        # The last row stands for every row that nobody has touched. Rules make many rows alike.
        rows, source = [*marks.values(), Marks()], sheet_hash(sheet) if sheet else ""
        distinct = {id(row_marks): row_marks for row_marks in rows}
        cells = {key: self._added(row_marks, source) for key, row_marks in distinct.items()}
        added = pa.Table.from_pylist([cells[id(row_marks)] for row_marks in rows], pa.schema(types))
        touched = pa.array(np.fromiter(marks, np.int64))

        def joined(batch: pa.Table) -> pa.Table:
            indices = pc.index_in(batch["position"], touched).fill_null(len(marks))
            marks_columns = added.take(indices)
            in_sample = pc.less(batch["position"], sheet.sample if sheet else 0).cast(pa.int8())
            position = batch["position"].cast(pa.string())
            state = pc.binary_join_element_wise(marks_columns[export_state.COLUMN], position, "")
            return pa.table(
                {name: batch[column] for name, column in IMPORTED.items()}
                | {name: batch[INPUT_PREFIX + column] for column, name in self._inputs.items()}
                | {name: marks_columns[name] for name in types}
                | {"in_sample": in_sample, export_state.COLUMN: state}
            )

        return map(joined, stored)

    def _added(self, marks: Marks, source: str) -> dict[str, object]:
        answers = {category: marks.answer(category) for category in self._categories}
        state = ExportState(
            source,
            marks.reviewed,
            short_hash(marks.verdict),
            short_hash(marks.corrected_label),
            line_hashes(comment["text"] for comment in marks.comments),
            self._column_hashes,
            answers,
        )
        ticks = {
            self._categories[category]: None if yes is None else int(yes)
            for category, yes in answers.items()
        }
        return ticks | {
            export_state.COLUMN: state.written(),
            "verdict": marks.verdict,
            "corrected_label": marks.corrected_label,
            "comments": "\n".join(comment["text"] for comment in marks.comments) or None,
            "reviewed": int(marks.reviewed),
        }
