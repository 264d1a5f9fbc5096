"""What people have put on a sheet's rows, by position, as one reader may see it.

Every route gets its marks here, so this is where tags are withheld from someone who owes a blind
opinion on an example, on every sheet that has it. Workers show nothing to anyone, and pass None
as the reader.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Annotated, Any, TypedDict

import numpy as np
from django.db.models import QuerySet

from annotations.models import Cell, Comment, Correction, Opinion, Row, Sheet, User, Verdict
from annotations.queries.labels.scorers import split_scorer
from annotations.queries.sheets.rules import rule_answers
from annotations.stats.diagnose.attribution import UNKNOWN
from annotations.store.tables import SheetTable, sheet_table

Lookups = dict[str, Any]


class CommentInfo(TypedDict):
    id: str
    author: str | None
    text: str
    reply_to: str | None


class OpinionInfo(TypedDict):
    author: str
    tags: list[int]
    covers: list[int]


@dataclass
class Marks:
    """On the sheet where the reader owes an opinion, `tags` is their own draft of it."""

    revision: int = 0
    reviewed: bool = False
    covers: Annotated[list[int] | None, "The categories in view at its first review"] = None
    tags: list[int] = field(default_factory=list)
    cleared: Annotated[list[int], "Categories with an explicit no"] = field(default_factory=list)
    verdict: str | None = None
    corrected_label: str | None = None
    correction_rejected: Annotated[bool, "An owner rejected its right label"] = False
    comments: list[CommentInfo] = field(default_factory=list)
    blind: Annotated[bool, "You owe an opinion, and see only your own marks"] = False
    owed_on: Annotated[int | None, "The sheet to give it on"] = None
    opinions: list[OpinionInfo] = field(default_factory=list)
    disputed: bool = False
    carried_from: Annotated[str | None, "The earlier run that its marks came from"] = None
    ruled: Annotated[list[int], "Categories that a rule has answered on this row"] = field(
        default_factory=list
    )

    def answer(self, category: int) -> bool | None:
        """Yes, no, or None when nobody has looked at this row for that category."""
        if category in self.tags:
            return True
        covered = self.reviewed and category in (self.covers or ())
        return False if covered or category in self.cleared else None


def rows_where_model_was_right(marks: dict[int, Marks], sheet: Sheet) -> list[int]:
    """Mislabeled rows whose prediction is right by their right label."""
    mislabeled = [
        position
        for position, row_marks in marks.items()
        if row_marks.verdict == Verdict.Value.MISLABELED and not row_marks.correction_rejected
    ]
    rows = table_of(sheet).records(mislabeled, "position", "prediction")
    predicted = {row["position"]: row["prediction"] for row in rows if row["prediction"]}
    typed = {
        position: label for position in predicted if (label := marks[position].corrected_label)
    }
    # With two classes, the right label can only be the other one.
    right = predicted.keys() - typed.keys() if sheet.split.implies_corrections else set()
    if typed:
        predictions = [predicted[position] for position in typed]
        wrong = split_scorer(sheet.split).find_errors([*typed.values()], predictions)
        right |= {position for position, is_wrong in zip(typed, wrong, strict=True) if not is_wrong}
    return sorted(right)


def table_of(sheet: Sheet) -> SheetTable:
    return sheet_table(sheet.split.folder, sheet.kind)


def opinions_owed_by(project_id: int, reader: User) -> QuerySet[Opinion]:
    """The opinions that the reader owes, on any sheet of the project."""
    owed = Opinion.objects.filter(author=reader, covers__isnull=True)
    return owed.filter(row__sheet__project=project_id)


def withheld_rows(sheet: Sheet, reader: User) -> QuerySet[Row]:
    """The sheet's rows whose example the reader owes an opinion on, here or on another sheet."""
    owed = opinions_owed_by(sheet.project_id, reader)
    return sheet.rows.filter(example__in=owed.values("row__example"))


def marks_at(sheet: Sheet, reader: User | None, positions: Sequence[int]) -> dict[int, Marks]:
    if sheet.signed_off:
        frozen = sheet.sign_off.marks
        marks = {at: Marks(**frozen[str(at)]) for at in positions if str(at) in frozen}
    else:
        examples = table_of(sheet).take(positions, ["example"])["example"].to_pylist()
        row_filter, verdict_filter = {"position__in": positions}, {"example__key__in": examples}
        marks = _read_marks(sheet, reader, row_filter, verdict_filter)
    return _with_rules(_withhold(marks, sheet, reader), sheet, positions)


def all_marks(sheet: Sheet, reader: User | None, rows: int) -> dict[int, Marks]:
    """The marks on the first `rows` rows."""
    return _with_rules(marks_without_rules(sheet, reader, rows), sheet, range(rows))


def marks_without_rules(sheet: Sheet, reader: User | None, rows: int) -> dict[int, Marks]:
    """People's own marks on the first `rows` rows."""
    if sheet.signed_off:
        marks = {int(position): Marks(**row) for position, row in sheet.sign_off.marks.items()}
    else:
        marks = _read_marks(sheet, reader, {"position__lt": rows}, {})
    wanted = {position: row_marks for position, row_marks in marks.items() if position < rows}
    return _withhold(wanted, sheet, reader)


def _withhold(marks: dict[int, Marks], sheet: Sheet, reader: User | None) -> dict[int, Marks]:
    """Where the reader owes an opinion, show only their own draft and comments."""
    if reader is None or not marks:
        return marks
    owed = opinions_owed_by(sheet.project_id, reader).filter(row__example__split=sheet.split.name)
    drafts = list(owed.values_list("row__example__key", "row__sheet", "tags"))
    places = table_of(sheet).find([key for key, *_ in drafts]) if drafts else {}
    for key, owed_on, tags in drafts:
        if key in places and (row_marks := marks.get(places[key][0])):
            marks[places[key][0]] = Marks(
                row_marks.revision,
                tags=tags if owed_on == sheet.id else [],
                comments=[each for each in row_marks.comments if each["author"] == reader.username],
                blind=True,
                owed_on=owed_on,
            )
    return marks


def _read_marks(
    sheet: Sheet, reader: User | None, row_filter: Lookups, verdict_filter: Lookups
) -> dict[int, Marks]:
    marks: dict[int, Marks] = defaultdict(Marks)
    # Rows come first, so that no part is older than the revision that it is sent with.
    rows = Row.objects.filter(sheet=sheet, **row_filter)
    unsettled = set()
    columns = ("position", "revision", "reviewed", "covers", "settled", "carried_from")
    for position, revision, reviewed, covers, settled, carried_from in rows.values_list(*columns):
        marks[position] = Marks(revision, reviewed, covers, carried_from=carried_from or None)
        if not settled:
            unsettled.add(position)
    _add_verdicts(marks, sheet, verdict_filter)
    if marks:
        by_row = {"row__sheet": sheet} | {f"row__{name}": v for name, v in row_filter.items()}
        _add_cells_and_comments(marks, by_row)
        _add_opinions(marks, reader, by_row, unsettled)
    return dict(marks)


def _with_rules(
    marks: dict[int, Marks], sheet: Sheet, positions: Sequence[int]
) -> dict[int, Marks]:
    """A rule overrides people's tags. Unmarked rows with the same answers share one object."""
    if not (rules := rule_answers(sheet)):
        return marks

    def filled(row_marks: Marks, answers: tuple[int, ...]) -> Marks:
        known = {rule: yes for rule, yes in zip(rules, answers, strict=True) if yes != UNKNOWN}
        matched = {category for category, yes in known.items() if yes}
        tags = sorted({*row_marks.tags} - known.keys() | matched)
        cleared = sorted({*row_marks.cleared, *known} - matched)
        return replace(row_marks, tags=tags, cleared=cleared, ruled=sorted(known))

    untouched = cache(lambda answers: filled(Marks(), answers))
    places = np.asarray(positions, np.int64)
    rows = zip(*(answers[places].tolist() for answers in rules.values()), strict=True)
    return {
        position: filled(marks[position], answers) if position in marks else untouched(answers)
        for position, answers in zip(positions, rows, strict=True)
    }


def _add_cells_and_comments(marks: dict[int, Marks], by_row: Lookups) -> None:
    cells = Cell.objects.filter(value__isnull=False, category__archived=False, **by_row)
    answers = cells.order_by("category_id").values_list("row__position", "category_id", "value")
    for position, category, yes in answers:
        (marks[position].tags if yes else marks[position].cleared).append(category)
    comments = Comment.objects.filter(**by_row).exclude(text="").order_by("id")
    stored = comments.values_list("row__position", "key", "author__username", "text", "reply_to")
    for position, key, author, text, reply_to in stored:
        comment = CommentInfo(id=key, author=author, text=text, reply_to=reply_to or None)
        marks[position].comments.append(comment)


def _add_verdicts(marks: dict[int, Marks], sheet: Sheet, verdict_filter: Lookups) -> None:
    in_split = {"example__project": sheet.project_id, "example__split": sheet.split.name}
    stored = Verdict.objects.filter(**in_split, **verdict_filter)
    verdicts = list(stored.values_list("example__key", "label", "value", "corrected_label"))
    places = table_of(sheet).find([key for key, *_ in verdicts]) if verdicts else {}
    rejected = _rejected_labels(sheet) if verdicts else {}
    for key, label, value, corrected_label in verdicts:
        if key in places and places[key][1] == label:
            judged = marks[places[key][0]]
            judged.verdict, judged.corrected_label = value, corrected_label or None
            if value == Verdict.Value.MISLABELED and (key, label) in rejected:
                implied = corrected_label == "" and sheet.split.implies_corrections
                judged.correction_rejected = implied or corrected_label == rejected[key, label]


def _rejected_labels(sheet: Sheet) -> dict[tuple[str, str], str]:
    """The new label that an owner has rejected, by example and old label."""
    rejected = Correction.objects.filter(
        project=sheet.project_id, split=sheet.split.name, audit=None, approved=False
    )
    labels = rejected.values_list("example", "old_label", "new_label")
    return {(example, old): new for example, old, new in labels}


def _add_opinions(
    marks: dict[int, Marks], reader: User | None, by_row: Lookups, unsettled: set[int]
) -> None:
    given = defaultdict(list)
    opinions = Opinion.objects.filter(covers__isnull=False, **by_row).order_by("id")
    stored = opinions.values_list("row__position", "author__username", "tags", "covers")
    for position, author, tags, covers in stored:
        given[position].append(OpinionInfo(author=author, tags=tags, covers=covers or []))
    for position, votes in given.items():
        # Whoever reviews the row must not see an opinion first.
        if len(votes) > 1 and marks[position].covers is not None:
            yes = {category for vote in votes for category in vote["tags"]}
            no = {each for vote in votes for each in vote["covers"] if each not in vote["tags"]}
            marks[position].opinions = votes
            marks[position].disputed = position in unsettled and bool(yes & no)
        elif reader:
            marks[position].opinions = [vote for vote in votes if vote["author"] == reader.username]
