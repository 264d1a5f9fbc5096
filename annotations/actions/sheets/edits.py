"""Apply a batch of edits to a sheet, all or none."""

import secrets
import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.utils import timezone

from annotations.actions.labels.verdicts import parse_correction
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
from annotations.models import Category, Cell, Change, Comment, Receipt, Row, Sheet, User, Verdict
from annotations.queries.labels.scorers import split_scorer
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
    """Return the sheet's new revision. A batch with a known `key` is not applied again."""
    keys = list(dict.fromkeys(edit.example for edit in edits))
    places = table_of(sheet).find(keys)
    if missing := [example for example in keys if example not in places]:
        raise Refused(f"This sheet has no example “{missing[0]}”.")
    receipt = {"sheet": sheet, "author": author, "key": key}
    checksum = zlib.crc32(repr(list(edits)).encode())
    with writing(sheet.project_id):
        for applied in Receipt.objects.filter(**receipt) if key else ():
            if applied.checksum != checksum:
                raise Refused(f"The key “{key}” was used for other edits. Give each batch its own.")
            return applied.revision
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
        self.rows_with_marks = [row for row in rows.values() if row.revision]
        self.blind = BlindEdits(sheet, author, self.rows_with_marks)
        self.changes: list[Change] = []
        self.new_cells: dict[tuple[int, int], Cell] = {}
        self.new_comments: dict[tuple[int, str], Comment] = {}
        self.new_verdicts: dict[tuple[int, str], State] = {}
        self.new_reviews: dict[int, Row] = {}

    @cached_property
    def categories(self) -> dict[int, Category]:
        categories = Category.objects.filter(project=self.sheet.project_id)
        return {category.id: category for category in categories}

    @cached_property
    def cells(self) -> dict[tuple[int, int], bool | None]:
        if not self.rows_with_marks:
            return {}
        cells = Cell.objects.filter(row__in=self.rows_with_marks)
        stored = cells.values_list("row", "category", "value")
        return {(row, category): value for row, category, value in stored}

    @cached_property
    def comments(self) -> dict[tuple[int, str], Comment]:
        rows = self.rows_with_marks
        stored = Comment.objects.filter(row__in=rows) if rows else []
        return {(comment.row_id, comment.key): comment for comment in stored}

    @cached_property
    def verdicts(self) -> dict[tuple[int, str], Verdict]:
        stored = Verdict.objects.filter(example__in=[row.example_id for row in self.rows.values()])
        return {(verdict.example_id, verdict.label): verdict for verdict in stored}

    def apply(self, edit: Edit) -> None:
        row = self.rows[edit.example]
        blind = self.blind.owes(row)
        if not isinstance(edit, SetComment):
            self.blind.check(row, edit)
        if isinstance(edit, SetCell) and self._category(edit).id != edit.category and not blind:
            self._follow_merge(row, edit)
        else:
            self._apply(row, edit)

    def _apply(self, row: Row, edit: Edit) -> None:
        match edit:
            case SetCell() if self.blind.owes(row):
                before, after = self.blind.tick(row, self._category(edit).id, bool(edit.value))
            case SetReviewed(reviewed=True) if self.blind.owes(row):
                covered = self._covered_categories(edit)
                by_hand = [each for each in covered if not self._is_set_by_rule(row, each)]
                before, after = self.blind.give(row, by_hand)
            case SetVerdict() | SetReviewed() | SetSettled() if self.blind.owes(row):
                raise Refused(f"Give your second opinion on “{edit.example}” first.")
            case SetSettled():
                before, after = {"settled": row.settled}, {"settled": edit.settled}
                row.settled, self.new_reviews[row.id] = edit.settled, row
            case SetCell():
                self._clear_others_in_group(row, edit)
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
        review = ["reviewed", "reviewed_by", "reviewed_at", "covers", "settled", "carried_from"]
        upsert(Row, self.new_reviews.values(), ["id"], review)
        if self.new_verdicts:
            self._save_verdicts()
        self.blind.save()
        return commit_row_changes(self.sheet, self.author, self.changes)

    def _category(self, edit: SetCell) -> Category:
        """The category that the edit names, or the one that it has since been merged into."""
        if edit.category not in self.categories:
            raise Refused(f"There is no category {edit.category} in this project.")
        return self._merge_chain(edit.category)[-1]

    def _merge_chain(self, category: int) -> list[Category]:
        """The category, the one that it was merged into, and so on to the one that survives."""
        chain = [self.categories[category]]
        while into := chain[-1].merged_into_id:
            chain.append(self.categories[into])
        return chain

    def _follow_merge(self, row: Row, edit: SetCell) -> None:
        """Apply an edit of a merged category, sent by an outdated tab, to the surviving one.

        A merged category keeps a hidden tick where the survivor's tick came from it. Only such a
        tick can be removed this way.
        """
        *merged, survivor = self._merge_chain(edit.category)
        ticked = self.cells.get((row.id, survivor.id))
        came_from_here = all(self.cells.get((row.id, category.id)) for category in merged)
        if ticked and (edit.value or not came_from_here):
            return
        value = edit.value
        if value is False and any(category.widened for category in merged):
            value = None
        if ticked or value is not None:
            self.apply(SetCell(edit.example, survivor.id, value))
        for category in merged:
            self._store_cell(row, category, edit.value or None)

    def _covered_categories(self, edit: SetReviewed) -> list[int]:
        """A merged category counts as its survivor, unless the merge widened the meaning."""
        active = [category.id for category in self.categories.values() if not category.archived]
        if edit.covers is None:
            return active
        chains = map(self._merge_chain, self.categories.keys() & edit.covers)
        seen = {chain[-1].id for chain in chains if not any(category.widened for category in chain)}
        return [category for category in active if category in seen]

    @cached_property
    def rule_answers(self) -> dict[int, Answers]:
        return rule_answers(self.sheet)

    def _is_set_by_rule(self, row: Row, category: int) -> bool:
        answers = self.rule_answers.get(category) if self.categories[category].rule else None
        return answers is not None and bool(answers[row.position] != UNKNOWN)

    def _clear_others_in_group(self, row: Row, edit: SetCell) -> None:
        """Only one category of a group can be ticked, such as the one stage at fault."""
        category = self._category(edit)
        if not (category.group and edit.value):
            return
        for other in self.categories.values():
            same_group = other != category and other.group == category.group
            if same_group and self.cells.get((row.id, other.id)):
                self.apply(SetCell(edit.example, other.id, False))

    def _set_cell(self, row: Row, edit: SetCell) -> tuple[State, State]:
        category = self._category(edit)
        if self._is_set_by_rule(row, category.id):
            raise Refused(f"“{category.name}” is filled in by its rule on “{edit.example}”.")
        before = {"category": category.id, "value": self.cells.get((row.id, category.id))}
        if edit.value and not before["value"]:
            self._drop_hidden_ticks(row, category)
        self._store_cell(row, category, edit.value)
        return before, before | {"value": edit.value}

    def _drop_hidden_ticks(self, row: Row, survivor: Category) -> None:
        """A new tick did not come from the categories that were merged into this one."""
        for category in self.categories.values():
            hidden = category.merged_into_id and self.cells.get((row.id, category.id))
            if hidden and self._merge_chain(category.id)[-1] == survivor:
                self._store_cell(row, category, None)

    def _store_cell(self, row: Row, category: Category, value: bool | None) -> None:
        key = (row.id, category.id)
        if self.cells.get(key) != value:
            self.cells[key] = value
            self.new_cells[key] = Cell(
                row=row, category=category, value=value, author=self.author, origin=self.origin
            )

    def _set_verdict(self, row: Row, edit: SetVerdict) -> tuple[State, State]:
        corrected = None
        if edit.corrected_label:
            scorer = split_scorer(self.sheet.split)
            corrected = parse_correction(scorer, edit.verdict, edit.corrected_label, row.label)
        key = (row.example_id, row.label)
        stored = self.verdicts.get(key)
        before = self.new_verdicts.get(key) or {
            "verdict": stored and stored.value,
            "corrected_label": (stored and stored.corrected_label) or None,
        }
        after = {"verdict": edit.verdict, "corrected_label": corrected}
        if before != after:
            self.new_verdicts[key] = after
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
            row.covers = self._covered_categories(edit)
        elif edit.undo and not edit.reviewed:
            row.covers = None
        if edit.reviewed != row.reviewed:
            row.reviewed, row.reviewed_by = edit.reviewed, self.author if edit.reviewed else None
            row.reviewed_at, row.carried_from = timezone.now(), ""
        self.new_reviews[row.id] = row
        return before, {"reviewed": row.reviewed, "covers": row.covers}

    def _save_verdicts(self) -> None:
        replaced = [self.verdicts[key].id for key in self.new_verdicts if key in self.verdicts]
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
        # A verdict applies to every run with that label, so their sheets change too.
        elsewhere = Row.objects.filter(example__in=[example for example, _ in self.new_verdicts])
        changes = [
            (row, state)
            for row in elsewhere.exclude(sheet=self.sheet).select_related("sheet")
            if (state := self.new_verdicts.get((row.example_id, row.label)))
        ]
        commit_across_sheets(self.author, changes)
