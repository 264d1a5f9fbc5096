"""Recognise and read the tags and comments in a team's own error-analysis spreadsheet.

This is not a layout, because every team's spreadsheet differs and its columns must be guessed.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.errors import Refused
from annotations.formats.table import Table
from annotations.formats.values.yes_no import NO, YES, yes_or_no

TICKS = {"x", "✓", "✔", "☑", "✅"}
TOTAL = r"(?i)^\s*(grand |% ?of |percent of )?(totals?|sum|share|percent(age)?|%)\s*:?\s*$"
UNSURE = "?"
MARKS = {*YES, *NO, UNSURE}
TOTALS_ROWS = 3
MISLABELED = re.compile(r"mislabell?ed|incorrectly labell?ed|wrong label", re.I)


@dataclass
class OldMarks:
    """Rows are indexes into the file's table."""

    tags: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    unsure: dict[str, set[int]] = field(default_factory=dict)
    mislabeled: list[int] = field(default_factory=list)
    comments: dict[int, str] = field(default_factory=dict)


def totals_rows(table: Table) -> NDArray[np.bool_]:
    """Flag the last rows whose first cell says “Total” or similar."""
    is_total = np.zeros(table.rows, bool)
    last_cells = table.column(table.names[0])[-TOTALS_ROWS:]
    is_total[-TOTALS_ROWS:] = np.asarray(pc.match_substring_regex(last_cells, TOTAL))
    return is_total


def tick_columns(table: Table, candidates: Sequence[str], has_comments: bool) -> list[str]:
    """Find columns of ticks and blanks. 1 and yes count as ticks only if there are comments."""
    head = table.head(20)
    likely = [n for n in candidates if not head[n] or head[n][0].strip().lower() in MARKS]
    if not likely:
        return []
    rows = ~totals_rows(table)
    distinct = {name: table.column(name).filter(rows).unique().to_pylist() for name in likely}
    marks = {name: {text.strip().lower() for text in texts} for name, texts in distinct.items()}
    ticked = [
        name
        for name, words in marks.items()
        if words <= {*MARKS, ""}
        and words & {*YES}
        and (words & TICKS or ("" in words and not words & {*NO}))
    ]
    has_real_ticks = any(marks[name] & TICKS and "" in marks[name] for name in ticked)
    return ticked if has_real_ticks or has_comments else []


def read_old_marks(
    table: Table, tags: Sequence[str], comments: str | None, rows: NDArray[np.bool_]
) -> OldMarks:
    """A tag column holds either ticks for the category it is named after, or category names."""
    marks, indexes = OldMarks(), np.flatnonzero(rows).tolist()
    for column in tags:
        cells = list(zip(indexes, table.column(column).filter(rows).to_pylist(), strict=True))
        words = [text.strip().lower() for _, text in cells if text.strip()]
        if sum(word in MARKS for word in words) >= len(words) / 2:
            marks.unsure[column] = {row for row, text in cells if text.strip() == UNSURE}
            certain = [cell for cell in cells if cell[0] not in marks.unsure[column]]
            marks.tags[column] += [
                row for row, text in certain if _is_ticked(text, table, row, column)
            ]
            continue
        for row, text in cells:
            for name in filter(None, map(str.strip, re.split(r"[;|]", text))):
                marks.tags[name].append(row)
    for name in [name for name in marks.tags if MISLABELED.fullmatch(name)]:
        marks.mislabeled += marks.tags.pop(name)
    if comments:
        texts = zip(indexes, table.column(comments).filter(rows).to_pylist(), strict=True)
        marks.comments = {row: text for row, text in texts if text.strip()}
    return marks


def _is_ticked(text: str, table: Table, row: int, column: str) -> bool:
    try:
        return bool(yes_or_no(text))
    except ValueError:
        raise Refused(
            f"“{text}” on {table.place(row)} (column “{column}”) is not a tick, a no or a ?."
        ) from None
