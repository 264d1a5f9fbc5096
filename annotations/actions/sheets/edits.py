"""Apply a batch of edits to a sheet, all or none."""

import secrets
import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.utils import timezone

from annotations.actions.labels.verdicts import checked_correction
from annotations.actions.locks import writing
from annotations.actions.sheets.edit_kinds import (
    Edit,
    SetCell,
    SetComment,
    SetReviewed,
    SetSettled,
    SetVerdict,
)
from annotations.actions.sheets.opinions import BlindEdits
from annotations.actions.sheets.revisions import check_not_signed_off
from annotations.actions.sheets.rows import (
    commit_across_sheets,
    commit_row_changes,
    get_or_create_rows,
    upsert,
)
from annotations.errors import Forbidden, Refused
from annotations.formats.values.storable import storable
from annotations.models import (
    Category,
    Cell,
    Change,
    Comment,
    Receipt,
    Row,
    Sheet,
    User,
    Verdict,
)
from annotations.queries.labels.parsers import label_parser
from annotations.queries.sheets.marks import table_of
from annotations.queries.sheets.rules import Answers, rule_answers
from annotations.stats.diagnose.attribution import UNKNOWN

State = dict[str, Any]


def apply_edits(
    sheet: Sheet,
    author: User | None,
    edits: Sequence[Edit],
    key: str | None = None,
    origin: Cell.Origin = Cell.Origin.TYPED,
) -> int:
    """Returns the sheet's revision. A batch whose `key` has been seen is not applied again."""
    keys = list(dict.fromkeys(edit.example for edit in edits))
    places = table_of(sheet).find(keys)
    if strange := [example for example in keys if example not in places]:
        raise Refused(f"This sheet has no example “{strange[0]}”.")
    receipt = {"sheet": sheet, "author": author, "key": key}
    checksum = zlib.crc32(repr(list(edits)).encode())
    with writing(sheet.project_id):
        for seen in Receipt.objects.filter(**receipt) if key else ():
            if seen.checksum != checksum:
                raise Refused(f"The key “{key}” was used for other edits. Give each batch its own.")
            return seen.revision
        check_not_signed_off(sheet)
        batch = _Batch(sheet, author, origin, get_or_create_rows(sheet, places))
        for edit in edits:
            batch.apply(edit)
        revision = batch.commit()
        if key:
            Receipt.objects.create(revision=revision, checksum=checksum, **receipt)
    return revision


class _Batch:
    """Works in memory and writes each table once, so queries do not grow with the edits."""

    def __init__(
        self, sheet: Sheet, author: User | None, origin: Cell.Origin, rows: dict[str, Row]
    ) -> None:
        self.sheet, self.author, self.origin, self.rows = sheet, author, origin, rows
        # A row with no revision has nothing on it to look up.
        self.marked = [row for row in rows.values() if row.revision]
        self.blind = BlindEdits(sheet, author, self.marked)
        self.changes: list[Change] = []
        self.new_cells: dict[tuple[int, int], Cell] = {}
        self.new_comments: dict[tuple[int, str], Comment] = {}
        self.new_verdicts: dict[tuple[int, str], State] = {}
        self.new_reviews: dict[int, Row] = {}

    @cached_property
    def categories(self) -> dict[int, Category]:
        return {each.id: each for each in Category.objects.filter(project=self.sheet.project_id)}

    @cached_property
    def cells(self) -> dict[tuple[int, int], bool | None]:
        if not self.marked:
            return {}
        stored = Cell.objects.filter(row__in=self.marked).values_list("row", "category", "value")
        return {(row, of): value for row, of, value in stored}

    @cached_property
    def comments(self) -> dict[tuple[int, str], Comment]:
        stored = Comment.objects.filter(row__in=self.marked) if self.marked else []
        return {(comment.row_id, comment.key): comment for comment in stored}

    @cached_property
    def verdicts(self) -> dict[tuple[int, str], Verdict]:
        stored = Verdict.objects.filter(example__in=[row.example_id for row in self.rows.values()])
        return {(verdict.example_id, verdict.label): verdict for verdict in stored}

    def apply(self, edit: Edit) -> None:
        row = self.rows[edit.example]
        owed = self.blind.owes(row)
        if not isinstance(edit, SetComment):
            self.blind.check(row, edit)
        if isinstance(edit, SetCell) and self._category(edit).id != edit.category and not owed:
            self._follow_merge(row, edit)
        else:
            self._apply(row, edit)

    def _apply(self, row: Row, edit: Edit) -> None:
        match edit:
            case SetCell() if self.blind.owes(row):
                before, after = self.blind.tick(row, self._category(edit).id, bool(edit.value))
            case SetReviewed(reviewed=True) if self.blind.owes(row):
                by_hand = [each for each in self._in_view(edit) if not self._is_ruled(row, each)]
                before, after = self.blind.give(row, by_hand)
            case SetVerdict() | SetReviewed() | SetSettled() if self.blind.owes(row):
                raise Refused(f"Give your second opinion on “{edit.example}” first.")
            case SetSettled():
                before, after = {"settled": row.settled}, {"settled": edit.settled}
                row.settled, self.new_reviews[row.id] = edit.settled, row
            case SetCell():
                self._clear_rivals(row, edit)
                before, after = self._set_cell(row, edit)
            case SetVerdict():
                before, after = self._set_verdict(row, edit)
            case SetComment():
                before, after = self._set_comment(row, edit)
            case SetReviewed():
                before, after = self._set_reviewed(row, edit)
        if before != after:
            self.changes.append(Change(row=row, before=before, after=after))

    def commit(self) -> int:
        if not self.changes:
            self.sheet.refresh_from_db(fields=["revision"])
            return self.sheet.revision
        upsert(Cell, self.new_cells.values(), ["row", "category"], ["value", "author", "origin"])
        upsert(Comment, self.new_comments.values(), ["row", "key"], ["text"])
        upsert(
            Row,
            self.new_reviews.values(),
            ["id"],
            ["reviewed", "reviewed_by", "reviewed_at", "covers", "settled", "carried_from"],
        )
        if self.new_verdicts:
            self._save_verdicts()
        self.blind.save()
        return commit_row_changes(self.sheet, self.author, self.changes)

    def _category(self, edit: SetCell) -> Category:
        """The category that the edit names, or the one that it has since been merged into."""
        if edit.category not in self.categories:
            raise Refused(f"There is no category {edit.category} in this project.")
        return self._merges(edit.category)[-1]

    def _merges(self, category: int) -> list[Category]:
        """The category, the one that it was merged into, and so on to the one that survives."""
        path = [self.categories[category]]
        while into := path[-1].merged_into_id:
            path.append(self.categories[into])
        return path

    def _follow_merge(self, row: Row, edit: SetCell) -> None:
        """Apply an edit from a tab that has not heard of a merge to the surviving category.

        It never removes a tick that the survivor has in its own right. A merged category holds a
        hidden tick only where the survivor's came from it.
        """
        *merged, survivor = self._merges(edit.category)
        ticked = self.cells.get((row.id, survivor.id))
        came_from_here = all(self.cells.get((row.id, each.id)) for each in merged)
        if ticked and (edit.value or not came_from_here):
            return
        value = edit.value
        if value is False and any(each.widened for each in merged):
            value = None
        if ticked or value is not None:
            self.apply(SetCell(edit.example, survivor.id, value))
        for each in merged:
            self._store_cell(row, each, edit.value or None)

    def _in_view(self, edit: SetReviewed) -> list[int]:
        """A merged category stands for its survivor, unless the merge widened the meaning."""
        active = [each.id for each in self.categories.values() if not each.archived]
        if edit.covers is None:
            return active
        paths = (self._merges(each) for each in edit.covers if each in self.categories)
        seen = {path[-1].id for path in paths if not any(each.widened for each in path)}
        return [each for each in active if each in seen]

    @cached_property
    def ruled(self) -> dict[int, Answers]:
        return rule_answers(self.sheet)

    def _is_ruled(self, row: Row, category: int) -> bool:
        return bool(
            self.categories[category].rule
            and category in self.ruled
            and self.ruled[category][row.position] != UNKNOWN
        )

    def _clear_rivals(self, row: Row, edit: SetCell) -> None:
        """An error has one stage at fault."""
        category = self._category(edit)
        if not (category.group and edit.value):
            return
        for other in self.categories.values():
            is_rival = other != category and other.group == category.group
            if is_rival and self.cells.get((row.id, other.id)):
                self.apply(SetCell(edit.example, other.id, False))

    def _set_cell(self, row: Row, edit: SetCell) -> tuple[State, State]:
        category = self._category(edit)
        if self._is_ruled(row, category.id):
            raise Refused(f"“{category.name}” is filled in by its rule on “{edit.example}”.")
        before = {"category": category.id, "value": self.cells.get((row.id, category.id))}
        if edit.value and not before["value"]:
            self._drop_hidden_ticks(row, category)
        self._store_cell(row, category, edit.value)
        return before, before | {"value": edit.value}

    def _drop_hidden_ticks(self, row: Row, survivor: Category) -> None:
        """A new tick did not come from the categories that were merged into this one."""
        for each in self.categories.values():
            hidden = each.merged_into_id and self.cells.get((row.id, each.id))
            if hidden and self._merges(each.id)[-1] == survivor:
                self._store_cell(row, each, None)

    def _store_cell(self, row: Row, category: Category, value: bool | None) -> None:
        place = (row.id, category.id)
        if self.cells.get(place) != value:
            self.cells[place] = value
            self.new_cells[place] = Cell(
                row=row, category=category, value=value, author=self.author, origin=self.origin
            )

    def _set_verdict(self, row: Row, edit: SetVerdict) -> tuple[State, State]:
        corrected = None
        if edit.corrected_label:
            parser = label_parser(self.sheet.split)
            corrected = checked_correction(parser, edit.verdict, edit.corrected_label, row.label)
        place = (row.example_id, row.label)
        stored = self.verdicts.get(place)
        before = self.new_verdicts.get(place) or {
            "verdict": stored and stored.value,
            "corrected_label": (stored and stored.corrected_label) or None,
        }
        after = {"verdict": edit.verdict, "corrected_label": corrected}
        if before != after:
            self.new_verdicts[place] = after
        return before, after

    def _set_comment(self, row: Row, edit: SetComment) -> tuple[State, State]:
        key = edit.comment_id or secrets.token_hex(8)
        text = storable(edit.comment).strip()
        old = self.comments.get((row.id, key))
        if old and old.author_id != (self.author and self.author.id):
            raise Forbidden("Only its author can change a comment. Answer it instead.")
        if edit.reply_to and (row.id, edit.reply_to) not in self.comments:
            raise Refused(f"The example “{edit.example}” has no comment {edit.reply_to} to answer.")
        reply_to = old.reply_to if old else edit.reply_to or ""
        if old or text:
            comment = Comment(row=row, key=key, author=self.author, text=text, reply_to=reply_to)
            self.comments[row.id, key] = self.new_comments[row.id, key] = comment
        identity = {"comment_id": key, "reply_to": reply_to or None}
        return {"comment": old.text if old else "", **identity}, {"comment": text, **identity}

    def _set_reviewed(self, row: Row, edit: SetReviewed) -> tuple[State, State]:
        before = {"reviewed": row.reviewed, "covers": row.covers}
        if edit.reviewed and row.covers is None:
            row.covers = self._in_view(edit)
        elif edit.undo and not edit.reviewed:
            row.covers = None
        if edit.reviewed != row.reviewed:
            row.reviewed, row.reviewed_by = edit.reviewed, self.author if edit.reviewed else None
            row.reviewed_at, row.carried_from = timezone.now(), ""
        self.new_reviews[row.id] = row
        return before, {"reviewed": row.reviewed, "covers": row.covers}

    def _save_verdicts(self) -> None:
        replaced = [
            self.verdicts[place].id for place in self.new_verdicts if place in self.verdicts
        ]
        Verdict.objects.filter(id__in=replaced).delete()
        Verdict.objects.bulk_create(
            Verdict(
                example_id=example,
                label=label,
                value=state["verdict"],
                corrected_label=state["corrected_label"] or "",
                author=self.author,
            )
            for (example, label), state in self.new_verdicts.items()
            if state["verdict"]
        )
        # A verdict holds in every run with that label, so their sheets change too.
        elsewhere = Row.objects.filter(example__in=[example for example, _ in self.new_verdicts])
        changes = [
            (row.sheet, Change(row=row, after=state))
            for row in elsewhere.exclude(sheet=self.sheet).select_related("sheet")
            if (state := self.new_verdicts.get((row.example_id, row.label)))
        ]
        commit_across_sheets(self.author, changes)
