"""What earlier runs' sheets say about the rows of a later one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.formats.inputs import identity
from annotations.formats.inputs.long_texts import shorten_long_inputs
from annotations.formats.table import INPUT_PREFIX
from annotations.models import Cell, Change, Comment, Row, Sheet, Split
from annotations.queries.sheets.marks import table_of
from annotations.store import media, tables
from annotations.task_kinds.scorer import Scorer

ROWS_TO_COMPARE_COLUMNS = 500


@dataclass(frozen=True)
class Source:
    """The row of an earlier run that an example's marks are copied from."""

    row: Row
    run: str
    review_applies: bool


def later_sheets(sheet: Sheet) -> QuerySet[Sheet]:
    return Sheet.objects.filter(
        project=sheet.project_id, split__name=sheet.split.name, split__gt=sheet.split_id
    )


def earlier_rows(sheet: Sheet) -> QuerySet[Row]:
    return Row.objects.filter(
        sheet__project=sheet.project_id,
        sheet__split__name=sheet.split.name,
        sheet__split__lt=sheet.split_id,
    )


def edited_on_own_sheet() -> Exists:
    """The condition that a person has tagged or reviewed a row on its own sheet."""
    typed = Change.objects.filter(row=OuterRef("id"), after__has_any_keys=["category", "reviewed"])
    return Exists(typed.exclude(after__has_key="by"))


def carry_sources(sheet: Sheet) -> dict[str, Source]:
    """By example: the newest review that still applies, or else the newest row that has marks.

    A carried copy may be out of date, so it is used only when the original is gone.
    """
    marked = (
        Q(covers__isnull=False)
        | Exists(Cell.objects.filter(row=OuterRef("id")))
        | Exists(Comment.objects.filter(row=OuterRef("id")))
    )
    rows = earlier_rows(sheet).filter(marked)
    originals = rows.filter(Q(carried_from="") | edited_on_own_sheet())
    copies = rows.exclude(example__in=originals.values("example"))
    return _best_sources(copies, sheet) | _best_sources(originals, sheet)


def _best_sources(rows: QuerySet[Row], sheet: Sheet) -> dict[str, Source]:
    by_sheet: dict[int, dict[str, Row]] = defaultdict(dict)
    for row in rows.select_related("example"):
        by_sheet[row.sheet_id][row.example.key] = row
    sources: dict[str, Source] = {}
    earlier = Sheet.objects.filter(id__in=by_sheet).select_related("split__run")
    for old in earlier.order_by("-split"):
        undecided = [
            key for key in by_sheet[old.id] if key not in sources or not sources[key].review_applies
        ]
        for key, unchanged in _shared_examples(old, sheet, undecided):
            row = by_sheet[old.id][key]
            review_applies = unchanged and row.reviewed
            if review_applies or key not in sources:
                sources[key] = Source(row, old.split.run.name, review_applies)
    return sources


def _shared_examples(old: Sheet, new: Sheet, keys: list[str]) -> Iterator[tuple[str, bool]]:
    """The examples that both sheets have, and whether each is completely unchanged."""
    places = table_of(new).find(keys) if keys else {}
    if not places:
        return
    # The first rows too, so that a few marked ones do not decide which columns are inputs.
    others = table_of(new).table["example"][:ROWS_TO_COMPARE_COLUMNS].to_pylist()
    before, after = _aligned(old, new, [*places, *(key for key in others if key not in places)])
    with_media = all("media_length" in each.column_names for each in (before, after))
    inputs = identity.shared_inputs(new.split.inputs, old.split.inputs)
    inputs = [name for name in inputs if not with_media or name != new.split.media_column]
    input_changed = identity.changed_inputs(before, after, inputs, with_media)
    known = pa.concat_arrays([after[name].combine_chunks() for name in ("label", "prediction")])
    scorer = Scorer(new.split.task_kind, known)
    relabelled, prediction_changed = (
        np.asarray(pc.not_equal(*scorer.align(before[name], after[name])))
        for name in ("label", "prediction")
    )
    if identity.mostly_relabelled(relabelled):
        return
    ids_moved = input_changed.any() and _ids_moved(old.split, new.split, before, after)
    for index, key in enumerate(places):
        changed = input_changed[index]
        if with_media and not changed:
            rows = (table.slice(index, 1).to_pylist()[0] for table in (before, after))
            changed = _media_differs(old.split, new.split, *rows)
        # If both the input and the label differ, it is a different example with the same id.
        if not (changed and (relabelled[index] or ids_moved)):
            differs = changed or relabelled[index] or prediction_changed[index]
            yield key, not differs and old.kind == new.kind


def _ids_moved(old: Split, new: Split, before: pa.Table, after: pa.Table) -> bool:
    """Whether a text that has changed is in the other run too, under another id."""
    for name in identity.identifying_text_columns(
        after, identity.shared_inputs(new.inputs, old.inputs)
    )[:1]:
        column = INPUT_PREFIX + name
        differs = pc.not_equal(before[column], after[column])
        for changed, other in ((before, new), (after, old)):
            values = changed[column].filter(differs).combine_chunks()
            for kind in tables.KINDS:
                matches = (
                    pc.is_in(shorten_long_inputs(batch)[column], values)
                    for batch in tables.batches(other.folder, kind, [column])
                )
                if any(pc.any(each).as_py() for each in matches):
                    return True
    return False


def _aligned(old: Sheet, new: Sheet, keys: list[str]) -> tuple[pa.Table, pa.Table]:
    before, after = table_of(old).find(keys), table_of(new).find(keys)
    both = [key for key in keys if key in before]
    old_rows = table_of(old).table.take(np.array([before[key][0] for key in both]))
    new_rows = table_of(new).table.take(np.array([after[key][0] for key in both]))
    return shorten_long_inputs(old_rows), shorten_long_inputs(new_rows)


def _media_differs(old: Split, new: Split, before: dict[str, Any], after: dict[str, Any]) -> bool:
    """A file that one of the runs lacks is not known to differ."""
    contents = {
        media.original(split.folder, row["media_offset"], row["media_length"])
        for split, row in ((old, before), (new, after))
        if row["media_length"]
    }
    return len(contents) > 1
