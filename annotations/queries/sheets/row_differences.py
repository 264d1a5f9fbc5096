"""The edits that one row of an edited export asks for.

Each cell has three values: in the file, in the sheet now, and at the time of the export. Only a
cell that differs between the first and the last was changed in the file. Where the file does not
say what was exported, the row's history tells which values may simply be old.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotations.formats.values.yes_no import yes_or_no
from annotations.formats.writers.export_state import ExportState, line_hashes, short_hash
from annotations.formats.writers.xlsx import CUT_OFF
from annotations.models import Verdict
from annotations.queries.sheets.marks import Marks

WORDS = {True: "yes", False: "no", None: ""}
MISLABELED = Verdict.Value.MISLABELED.value


@dataclass(frozen=True)
class Difference:
    column: str
    before: str
    after: str
    edit: dict[str, Any]
    # The cell has been changed in the sheet too, since the export.
    conflict: bool = False
    # Nothing shows that this change was meant, so a person has to choose it.
    uncertain: bool = False


@dataclass(frozen=True)
class EditedRow:
    """`history` lists the values that the row has had, each in the form of an edit."""

    cells: Mapping[str, str]
    now: Marks
    exported: ExportState | None
    history: Sequence[Mapping[str, Any]]

    def differences(
        self, columns: Mapping[int, str], names: Mapping[int, str]
    ) -> Iterator[Difference]:
        """`columns` has each category's column in the file, and `names` its name today.

        Raises ValueError with the text of a cell that cannot be read.
        """
        for category, column in columns.items():
            if category not in self.now.ruled:
                yield from self._tick(category, self.cells[column], names[category])
        yield from self._verdict()
        yield from self._comment()
        yield from self._review(list(columns))

    def _ever_had(self, **values: object) -> bool:
        return any(values.items() <= past.items() for past in self.history)

    def _tick(self, category: int, cell: str, name: str) -> Iterator[Difference]:
        value, now = yes_or_no(cell), self.now.answer(category)
        when_exported = self.exported.answers.get(category) if self.exported else None
        if value == when_exported:
            return
        if value is None:
            # Someone may empty a cell to clear its tick, or to say nothing about it.
            if not (when_exported and now):
                return
            value, uncertain = False, True
        elif self.exported:
            uncertain = False
        else:
            # A review gives a "no" that the history does not list by category.
            was_no = not value and (bool(now) or self._ever_had(reviewed=True))
            uncertain = was_no or self._ever_had(category=category, value=value)
        if value != now:
            edit = {"category": category, "value": value}
            conflict = self.exported is not None and now != when_exported
            yield Difference(name, WORDS[now], WORDS[value], edit, conflict, uncertain)

    def _verdict(self) -> Iterator[Difference]:
        verdict = self.cells.get("verdict", "").strip().lower().replace(" ", "_")
        label = self.cells.get("corrected_label", "").strip()
        if verdict not in ("", *Verdict.Value.values):
            raise ValueError(self.cells["verdict"])
        state = self.exported
        when_exported = (state.verdict, state.corrected_label) if state else ("", "")
        new_verdict = "verdict" in self.cells and short_hash(verdict) != when_exported[0]
        new_label = "corrected_label" in self.cells and short_hash(label) != when_exported[1]
        now = (self.now.verdict or "", self.now.corrected_label or "")
        if not new_verdict:
            verdict = MISLABELED if new_label and label else now[0]
        label = "" if verdict != MISLABELED else label if new_label else now[1]
        if not (new_verdict or new_label) or (verdict, label) == now:
            return
        edit = {"verdict": verdict or None, "corrected_label": label or None}
        before, after = (": ".join(filter(None, each)) for each in (now, (verdict, label)))
        conflict = state is not None and tuple(map(short_hash, now)) != when_exported
        uncertain = state is None and (any(now) or self._ever_had(verdict=verdict))
        yield Difference("verdict", before, after, edit, conflict, uncertain)

    def _comment(self) -> Iterator[Difference]:
        """Comments are only ever added, since those in the sheet belong to their authors."""
        known = line_hashes(
            [each["text"] for each in self.now.comments]
            + [past["comment"] for past in self.history if "comment" in past]
        ) | (self.exported.comment_lines if self.exported else set())
        lines = self.cells.get("comments", "").splitlines(keepends=True)
        new = (line for line in lines if not line.strip() or short_hash(line) not in known)
        added = "".join(line for line in new if not line.endswith(CUT_OFF)).strip()
        if added:
            yield Difference("comments", "", added, {"comment": added})

    def _review(self, categories: list[int]) -> Iterator[Difference]:
        value, now = yes_or_no(self.cells.get("reviewed", "")), self.now.reviewed
        when_exported = self.exported.reviewed if self.exported else False
        if value is None or value in (when_exported, now):
            return
        edit = {"reviewed": True, "covers": categories} if value else {"reviewed": False}
        # On a row that waits for a second opinion, a review would submit it for good.
        uncertain = self.now.blind or (self.exported is None and self._ever_had(reviewed=True))
        yield Difference("reviewed", WORDS[now], WORDS[value], edit, uncertain=uncertain)
