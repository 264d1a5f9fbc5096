"""What a row held when it was exported, written into the export's last column.

With it, a cell that was changed in the file can be told from one that was changed in the sheet.
It travels with its row, so the file may be sorted, filtered and saved in another format. Texts
are kept as short hashes, which is enough to see whether they have changed.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

COLUMN = "export_state"
SYMBOLS = {True: "y", False: "n", None: "u"}
ANSWERS = {symbol: answer for answer, symbol in SYMBOLS.items()}
CATEGORY = re.compile(r"(\d{1,18})\.(\w{6})([ynu])")
STATE = re.compile(r"s(\w{6})/([yn])/(\w*)/(\w*)/([\w,]*)/([\w.,]*)/")


def short_hash(text: str | None) -> str:
    """Spreadsheets add and drop spaces around a cell's text, so those do not count."""
    stripped = (text or "").strip()
    return stripped and hashlib.blake2s(stripped.encode(), digest_size=3).hexdigest()


def line_hashes(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(short_hash(line) for text in texts for line in text.splitlines())


@dataclass(frozen=True)
class ExportState:
    """Every text in it is a `short_hash`. `columns` and `answers` are by category id."""

    sheet: str
    reviewed: bool
    verdict: str
    corrected_label: str
    comment_lines: frozenset[str]
    columns: Mapping[int, str]
    answers: Mapping[int, bool | None]

    def written(self) -> str:
        """The cell's text, up to the row's position, which the export puts after it."""
        categories = ",".join(
            f"{category}.{name}{SYMBOLS[self.answers[category]]}"
            for category, name in self.columns.items()
        )
        lines = ",".join(sorted(self.comment_lines))
        parts = (SYMBOLS[self.reviewed], self.verdict, self.corrected_label, lines, categories)
        return f"s{self.sheet}/{'/'.join(parts)}/"


def read_state(written: str) -> ExportState | None:
    """The reverse of `ExportState.written`, or None for any other text."""
    if not (found := STATE.fullmatch(written)):
        return None
    sheet, reviewed, verdict, corrected_label, lines, listed = found.groups()
    categories = [each for part in listed.split(",") if (each := CATEGORY.fullmatch(part))]
    return ExportState(
        sheet,
        reviewed == SYMBOLS[True],
        verdict,
        corrected_label,
        frozenset(lines.split(",")),
        {int(each[1]): each[2] for each in categories},
        {int(each[1]): ANSWERS[each[3]] for each in categories},
    )
