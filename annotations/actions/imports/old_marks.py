"""Bring an old spreadsheet's tags and comments onto a new sheet."""

from collections import defaultdict

from annotations.actions.imports.reading import ReadModel
from annotations.actions.projects.names import clean_name
from annotations.actions.sheets.categories import create_category
from annotations.actions.sheets.edit_kinds import Edit, SetCell, SetComment, SetReviewed, SetVerdict
from annotations.actions.sheets.edits import apply_edits
from annotations.importing.old_spreadsheet import read_old_marks
from annotations.models import Cell, Sheet, Verdict
from annotations.task_kinds.base import Flags

ROWS_AT_ONCE = 2000


def import_marks(sheet: Sheet, read: ReadModel, errors: Flags) -> None:
    """`errors` flags the file's rows that are on the sheet. Call it inside `writing`.

    Rows drawn at random and all looked at are a reviewed sample. Otherwise the ticks only wait on
    unreviewed rows; and if the errors themselves were picked, no sample of them would be random.
    """
    predictions, at_random = (
        read.predictions,
        read.options.sampled == "random" and bool(read.predictions.columns.tags),
    )
    sheet.hand_picked = read.options.sampled == "picked" and sheet.split.errors_only
    sheet.sample = 0 if sheet.hand_picked else sheet.size if at_random else sheet.sample
    sheet.save(update_fields=["hand_picked", "sample"])

    marks = read_old_marks(
        predictions.table, predictions.columns.tags, predictions.columns.comments, errors
    )
    example = dict(
        zip(errors.nonzero()[0].tolist(), predictions.ids.filter(errors).to_pylist(), strict=True)
    )
    edits: dict[int, list[Edit]] = defaultdict(list)
    known = {
        each.name.casefold(): each for each in sheet.project.categories.filter(merged_into=None)
    }
    unsure: dict[int, set[int]] = {}
    for name, rows in marks.tags.items():
        key = clean_name(name, "category").casefold()
        category = known[key] = known.get(key) or create_category(sheet.project, None, name)
        unsure[category.id] = marks.unsure.get(name, set())
        for row in rows:
            edits[row].append(SetCell(example[row], category.id, True))
    for row in marks.mislabeled:
        edits[row].append(SetVerdict(example[row], Verdict.Value.MISLABELED))
    for row, text in marks.comments.items():
        edits[row].append(SetComment(example[row], text))
    for row in example if at_random else ():
        covers = [category for category, rows in unsure.items() if row not in rows]
        edits[row].append(SetReviewed(example[row], True, covers))
    by_row = list(edits.values())
    for start in range(0, len(by_row), ROWS_AT_ONCE):
        batch = [edit for each in by_row[start : start + ROWS_AT_ONCE] for edit in each]
        apply_edits(sheet, None, batch, origin=Cell.Origin.IMPORTED)
