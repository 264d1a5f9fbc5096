"""Copy the tags and comments of an old spreadsheet onto a new sheet."""

from collections import defaultdict

from annotations.actions.projects.names import clean_name
from annotations.actions.sheets.categories import create_category
from annotations.actions.sheets.edit_kinds import Edit, SetCell, SetComment, SetReviewed, SetVerdict
from annotations.actions.sheets.edits import apply_edits
from annotations.importing.model_predictions import ModelPredictions
from annotations.importing.old_spreadsheet import read_old_marks
from annotations.models import Cell, Sheet, Verdict
from annotations.stats.findings.shares import Flags

ROWS_PER_BATCH = 2000


def import_marks(sheet: Sheet, model: ModelPredictions, errors: Flags) -> None:
    """`errors` flags the file's rows that are on the sheet. Call this inside `writing`.

    If the rows were drawn at random and all looked at, they become a reviewed sample. Otherwise the
    tags are put on unreviewed rows. A file of hand-picked errors can have no random sample at all.
    """
    predictions, columns = model.predictions, model.predictions.columns
    at_random = model.options.sampled == "random" and bool(columns.tags)
    sheet.hand_picked = model.options.sampled == "picked" and sheet.split.errors_only
    sheet.sample = 0 if sheet.hand_picked else sheet.size if at_random else sheet.sample
    sheet.save(update_fields=["hand_picked", "sample"])

    marks = read_old_marks(predictions.table, columns.tags, columns.comments, errors)
    ids = predictions.ids.filter(errors).to_pylist()
    id_by_row = dict(zip(errors.nonzero()[0].tolist(), ids, strict=True))
    edits: dict[int, list[Edit]] = defaultdict(list)
    existing = sheet.project.categories.filter(merged_into=None)
    by_name = {category.name.casefold(): category for category in existing}
    unsure: dict[int, set[int]] = {}
    for name, rows in marks.tags.items():
        key = clean_name(name, "category").casefold()
        category = by_name[key] = by_name.get(key) or create_category(sheet.project, None, name)
        unsure[category.id] = marks.unsure.get(name, set())
        for row in rows:
            edits[row].append(SetCell(id_by_row[row], category.id, True))
    for row in marks.mislabeled:
        edits[row].append(SetVerdict(id_by_row[row], Verdict.Value.MISLABELED))
    for row, text in marks.comments.items():
        edits[row].append(SetComment(id_by_row[row], text))
    for row in id_by_row if at_random else ():
        checked = [category for category, rows in unsure.items() if row not in rows]
        edits[row].append(SetReviewed(id_by_row[row], True, checked))
    by_row = list(edits.values())
    for start in range(0, len(by_row), ROWS_PER_BATCH):
        batch = [edit for group in by_row[start : start + ROWS_PER_BATCH] for edit in group]
        apply_edits(sheet, None, batch, origin=Cell.Origin.IMPORTED)
