"""Turn one model's table into examples, each with an id, a split and whether it is an error."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.errors import Refused
from annotations.formats.media.files import url_origin
from annotations.formats.table import INPUT_PREFIX, Table
from annotations.formats.values.numbers import parse_confidences
from annotations.importing.columns import Columns, recognise_columns
from annotations.importing.old_spreadsheet import totals_rows
from annotations.importing.options import PARTS, SPLITS, ImportOptions, canonical_part
from annotations.importing.scoring import score_file
from annotations.stats.findings.shares import Flags
from annotations.task_kinds.base import TaskKind

MAX_ID_LENGTH = 500
MAX_MEDIA_ORIGINS = 20


@dataclass(frozen=True)
class Predictions:
    """Every array has one entry for each row of the table."""

    table: Table
    columns: Columns
    ids: pa.Array
    task_kind: TaskKind
    # Tells the user what counts as an error.
    explanation: str
    labels: pa.DictionaryArray
    predicted: pa.DictionaryArray
    wrong: Flags
    merged_spellings: dict[str, str]
    confidences: pa.Array
    # The labelled rows of each split.
    splits: dict[str, Flags]
    # The dev rows that the file itself puts in eyeball or in blackbox.
    stated_sides: dict[str, Flags]
    unlabelled: int
    # A column named like a confidence that holds something else.
    non_numeric_confidence: str | None

    @property
    def inputs(self) -> list[str]:
        roles = self.columns
        used = {roles.id, roles.label, roles.prediction, roles.confidence, roles.split}
        used |= {roles.comments, *roles.tags, *self.table.stated.ignored_columns}
        return [name for name in self.table.names if name not in used or name == roles.media]

    def batches(self) -> Iterator[tuple[slice, pa.RecordBatch]]:
        """Yield the rows in their stored form, each batch with its slice of the arrays."""
        start = 0
        for size, inputs in self.table.batches(self.inputs):
            rows = slice(start, start + size)
            standard = {
                "example": self.ids[rows],
                "label": self.labels[rows].dictionary_decode(),
                "prediction": self.predicted[rows].dictionary_decode(),
                "confidence": self.confidences[rows],
            }
            yield rows, pa.record_batch(standard | {INPUT_PREFIX + n: v for n, v in inputs.items()})
            start += size

    def media_origins(self, rows: Flags) -> list[str]:
        """List the web hosts that these rows' media URLs point to."""
        if self.columns.media is None:
            return []
        paths = self.table.column(self.columns.media).filter(rows)
        starts = pc.extract_regex(paths, r"(?i)^\s*(?P<start>https?://[^/]*/)").drop_null()
        origins = {url_origin(start) for start in starts.field("start").unique().to_pylist()}
        return sorted(filter(None, origins))[:MAX_MEDIA_ORIGINS]


def read_predictions(table: Table, options: ImportOptions) -> Predictions:
    columns = recognise_columns(table, options)
    rows = _example_rows(table, columns)
    task_kind, parsed, wrong = score_file(table, columns, options, rows)
    labelled = parsed.labelled
    if not labelled.any():
        raise Refused(f"The column “{columns.label or columns.correct}” is empty in every row.")
    if columns.tags and not options.sampled:
        raise Refused(
            f"The file has a team's tags, in columns such as “{columns.tags[0]}”. Were all its "
            "errors looked at, and drawn at random? Set the sampled option to random, or to "
            "picked, in which case they count in no figure. If they are not tags, set the tags "
            "option to none."
        )

    confidences = parsed.confidences or pa.nulls(table.rows, pa.float64())
    non_numeric_confidence = None
    if columns.confidence:
        texts = pc.if_else(labelled, table.column(columns.confidence), None)
        numbers, unreadable = parse_confidences(texts)
        if unreadable is None:
            confidences = numbers
        elif options.confidence:
            place = table.place(unreadable)
            raise Refused(f"The confidence “{texts[unreadable]}” on {place} is not a number.")
        else:
            non_numeric_confidence, columns = columns.confidence, replace(columns, confidence=None)

    parts = _rows_by_part(table, columns.split, options.split, labelled)
    if parts is None:
        columns, parts = replace(columns, split=None), {options.split or "dev": labelled}
    stated = {side: parts.pop(side) for side in PARTS if side in parts and side not in SPLITS}
    for side in stated.values():
        parts["dev"] = parts.get("dev", side) | side
    return Predictions(
        table=table,
        columns=columns,
        ids=_read_ids(table, columns.id, parts),
        task_kind=task_kind,
        explanation=parsed.explanation,
        labels=parsed.labels,
        predicted=parsed.predictions,
        wrong=wrong,
        merged_spellings=parsed.merged_spellings,
        confidences=confidences,
        splits=parts,
        stated_sides=stated,
        unlabelled=int((rows & ~labelled).sum()),
        non_numeric_confidence=non_numeric_confidence,
    )


def _example_rows(table: Table, columns: Columns) -> Flags:
    """Leave out totals rows, and repeated headers as in concatenated files."""
    may_have_totals = columns.tags or table.stated.has_totals_rows
    rows = ~totals_rows(table) if may_have_totals else np.ones(table.rows, bool)
    named = [name for name in (columns.label, columns.prediction, columns.correct) if name]
    if len(named) > 1:
        rows &= ~np.all([pc.equal(table.column(name), name) for name in named], axis=0)
    return rows


def _rows_by_part(
    table: Table, column: str | None, option: str | None, labelled: Flags
) -> dict[str, Flags] | None:
    """Group rows by the split column. Return None if the split option applies to all rows."""
    if column is None:
        return None
    cells = table.column(column)
    parts: dict[str, Flags] = {}
    for spelling in cells.filter(labelled).unique().to_pylist():
        rows = np.asarray(pc.equal(cells, spelling)) & labelled
        part = canonical_part(spelling)
        if part is None and option:
            return None
        if part is None:
            raise Refused(
                f"The split “{spelling}” on {table.place(int(rows.argmax()))} is not one of "
                f"{', '.join(PARTS)}. Correct it, or give all rows one with the split option."
            )
        parts[part] = parts.get(part, rows) | rows
    splits = {part if part in SPLITS else "dev" for part in parts}
    if option is None or splits == {option}:
        return parts
    if len(splits) > 1:
        raise Refused(
            f"The column “{column}” puts rows in {', '.join(sorted(splits))}, but the split option "
            f"says that all are {option}. Leave out the option or the column."
        )
    return None


def _read_ids(table: Table, column: str | None, splits: dict[str, Flags]) -> pa.Array:
    if column is None:
        return pa.array(np.arange(1, table.rows + 1)).cast(pa.string())
    ids = pc.replace_substring(table.column(column), "\0", "\ufffd")
    lengths = np.asarray(pc.utf8_length(ids))
    for rows in splits.values():
        if (bad := rows & ((lengths == 0) | (lengths > MAX_ID_LENGTH))).any():
            raise Refused(
                f"The id on {table.place(int(bad.argmax()))} (column “{column}”) is empty or over "
                f"{MAX_ID_LENGTH} characters. Correct it, or choose a column with the id option."
            )
        present = ids.filter(rows)
        if len(present.unique()) < len(present):
            counts = present.value_counts()
            repeated = counts.field("values").filter(pc.greater(counts.field("counts"), 1))[0]
            duplicates = np.flatnonzero(np.asarray(pc.equal(ids, repeated)) & rows)[:2]
            places = " and ".join(table.place(int(row)) for row in duplicates)
            raise Refused(
                f"The id “{repeated}” is on {places} (column “{column}”). Give each example its "
                "own id, or name another column with the id option."
            )
    return ids
