"""Suggested orders for a sheet. Each is a score for every position, to sort highest first."""

import numpy as np
import pyarrow.compute as pc

from annotations.errors import Refused
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.numbers import parse_floats
from annotations.models import Sheet, User
from annotations.queries.analyses import AnalysisKey, Kind, stored_analysis
from annotations.queries.sheets.marks import all_marks, table_of
from annotations.results.explorations import RowVectors
from annotations.stats.explore import similarity
from annotations.stats.explore.confusions import label_margins
from annotations.stats.metrics import Floats
from annotations.store.tables import read_derived
from annotations.task_kinds.score_columns import SCORE_COLUMN
from annotations.task_kinds.spellings import class_namer


def similarity_to_category(sheet: Sheet, reader: User, category: int) -> Floats:
    marks = all_marks(sheet, reader, sheet.size)
    tagged = [position for position, row in marks.items() if category in row.tags]
    if not tagged:
        raise Refused(
            "Tag a row or two of this sheet with that category first, to find more like them."
        )
    kind = Kind.ERROR_VECTORS if sheet.kind == Sheet.Kind.ERRORS else Kind.CORRECT_VECTORS
    stored = stored_analysis(AnalysisKey(sheet.project_id, kind, [sheet.split_id]), RowVectors)
    vectors = np.asarray(read_derived(stored.vectors)["vector"].chunk(0).values)
    score = similarity.cosine_to_mean if stored.by == "direction" else similarity.likelihood_ratios
    return score(vectors.reshape(sheet.size, -1), np.array(tagged)).astype(np.float64)


def suspect_label_scores(sheet: Sheet) -> Floats | None:
    """How strongly the model rejects each error's label, by class scores or else by confidence.

    None if the file had neither, and for a sheet of correct examples.
    """
    split, rows = sheet.split, table_of(sheet).table
    if sheet.kind != Sheet.Kind.ERRORS or not len(rows):
        return None
    labels = rows["label"].combine_chunks().dictionary_encode()
    names = labels.dictionary.to_pylist()
    name_of = class_namer([*names, *rows["prediction"].unique().to_pylist()], split.task_kind.case)
    columns = {
        name_of(match[1]): name for name in split.inputs if (match := SCORE_COLUMN.fullmatch(name))
    }
    has_scores = len(columns) > 1 and not columns.keys().isdisjoint(names)
    if not (split.task_kind.has_class_probabilities and has_scores):
        confidences = rows["confidence"]
        return confidences.to_numpy() if pc.any(confidences.is_valid()).as_py() else None
    scores = np.column_stack([parse_floats(rows[INPUT_PREFIX + name]) for name in columns.values()])
    column_of = {name: index for index, name in enumerate(columns)}
    label_columns = np.array([column_of.get(name, -1) for name in names])[labels.indices]
    return label_margins(scores, label_columns)
