"""A record of each row's marks at export time, written into the export's last column.

When the file comes back, this tells cells edited in the file from cells edited in the sheet. It
stays with its row, so the file may be sorted, filtered and saved in another format. Texts are
recorded as short hashes, which is enough to detect a change.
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
    """Every text field is a `short_hash`. `columns` and `answers` are keyed by category id."""

    sheet: str
    reviewed: bool
    verdict: str
    corrected_label: str
    comment_lines: frozenset[str]
    columns: Mapping[int, str]
    answers: Mapping[int, bool | None]

    def written(self) -> str:
        """Return the cell's text. The export appends the row's position to it."""
        categories = ",".join(
            f"{category}.{name}{SYMBOLS[self.answers[category]]}"
            for category, name in self.columns.items()
        )
        lines = ",".join(sorted(self.comment_lines))
        parts = (SYMBOLS[self.reviewed], self.verdict, self.corrected_label, lines, categories)
        return f"s{self.sheet}/{'/'.join(parts)}/"


def read_state(text: str) -> ExportState | None:
    """Parse the output of `ExportState.written`. Any other text gives None."""
    if not (match := STATE.fullmatch(text)):
        return None
    sheet, reviewed, verdict, corrected_label, lines, category_list = match.groups()
    categories = list(filter(None, map(CATEGORY.fullmatch, category_list.split(","))))
    return ExportState(
        sheet,
        reviewed == SYMBOLS[True],
        verdict,
        corrected_label,
        frozenset(lines.split(",")),
        {int(category[1]): category[2] for category in categories},
        {int(category[1]): ANSWERS[category[3]] for category in categories},
    )
