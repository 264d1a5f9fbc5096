"""A team's own error-analysis spreadsheet: its categories, ticks and comments."""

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
TOTALS_ROWS = 3
MISLABELED = re.compile(r"mislabell?ed|incorrectly labell?ed|wrong label", re.I)


@dataclass
class OldMarks:
    """By row of the file."""

    tags: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    unsure: dict[str, set[int]] = field(default_factory=dict)
    mislabeled: list[int] = field(default_factory=list)
    comments: dict[int, str] = field(default_factory=dict)


def totals_rows(table: Table) -> NDArray[np.bool_]:
    """Rows at the foot whose first cell says “Total” or the like."""
    found = np.zeros(table.rows, bool)
    found[-TOTALS_ROWS:] = np.asarray(
        pc.match_substring_regex(table.column(table.names[0])[-TOTALS_ROWS:], TOTAL)
    )
    return found


def tick_columns(table: Table, candidates: Sequence[str], has_comments: bool) -> list[str]:
    """Columns of ticks and blanks. Ones and yeses could be data, unless there are comments too."""
    head = table.head(20)
    likely = [
        name
        for name in candidates
        if not head[name] or head[name][0].strip().lower() in {*YES, *NO, UNSURE}
    ]
    if not likely:
        return []
    rows = ~totals_rows(table)
    marks = {
        name: {
            text.strip().lower() for text in table.column(name).filter(rows).unique().to_pylist()
        }
        for name in likely
    }
    ticked = [
        name
        for name, words in marks.items()
        if words <= {*YES, *NO, UNSURE, ""}
        and words & {*YES}
        and (words & TICKS or ("" in words and not words & {*NO}))
    ]
    sure = any(marks[name] & TICKS and "" in marks[name] for name in ticked)
    return ticked if sure or has_comments else []


def read_old_marks(
    table: Table, tags: Sequence[str], comments: str | None, rows: NDArray[np.bool_]
) -> OldMarks:
    """A tag column holds ticks for the category of its name, or else names of categories."""
    marks, indexes = OldMarks(), np.flatnonzero(rows).tolist()
    for column in tags:
        cells = list(zip(indexes, table.column(column).filter(rows).to_pylist(), strict=True))
        written = [text.strip().lower() for _, text in cells if text.strip()]
        if sum(word in {*YES, *NO, UNSURE} for word in written) >= len(written) / 2:
            marks.unsure[column] = {row for row, text in cells if text.strip() == UNSURE}
            sure = [cell for cell in cells if cell[0] not in marks.unsure[column]]
            marks.tags[column] += [row for row, text in sure if _ticked(text, table, row, column)]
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


def _ticked(text: str, table: Table, row: int, column: str) -> bool:
    try:
        return bool(yes_or_no(text))
    except ValueError:
        raise Refused(
            f"“{text}” on {table.place(row)} (column “{column}”) is not a tick, a no or a ?."
        ) from None
