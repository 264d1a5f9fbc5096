"""Orders of a sheet that the machine suggests. Each is a score by position, highest first."""

from typing import Any

import numpy as np
import pyarrow.compute as pc

from annotations.errors import Refused
from annotations.formats.table import INPUT_PREFIX
from annotations.models import Sheet, User
from annotations.queries.analyses import AnalysisKey, Kind, stored_analysis
from annotations.queries.sheets.marks import all_marks, table_of
from annotations.stats.explore import similarity
from annotations.stats.explore.confusions import suspicion
from annotations.stats.metrics import Floats
from annotations.store.tables import read_derived
from annotations.task_kinds.rejudging import floats_of
from annotations.task_kinds.score_columns import SCORE_COLUMN
from annotations.task_kinds.spellings import class_namer


def similarity_to_category(sheet: Sheet, reader: User, category: int) -> Floats:
    seeds = [
        at for at, marks in all_marks(sheet, reader, sheet.size).items() if category in marks.tags
    ]
    if not seeds:
        raise Refused(
            "Tag a row or two of this sheet with that category first, to find more like them."
        )
    kind = Kind.ERROR_VECTORS if sheet.kind == Sheet.Kind.ERRORS else Kind.CORRECT_VECTORS
    found = stored_analysis(AnalysisKey(sheet.project_id, kind, [sheet.split_id]), dict[str, Any])
    vectors = np.asarray(read_derived(found["vectors"])["vector"].chunk(0).values).reshape(
        sheet.size, -1
    )
    score = similarity.by_direction if found["by"] == "direction" else similarity.by_profile
    return score(vectors, np.array(seeds)).astype(np.float64)


def suspect_label_scores(sheet: Sheet) -> Floats | None:
    """None without confidences or class scores, or where the model agrees with the labels."""
    split, rows = sheet.split, table_of(sheet).table
    if sheet.kind != Sheet.Kind.ERRORS or not len(rows):
        return None
    labels = rows["label"].combine_chunks().dictionary_encode()
    names = labels.dictionary.to_pylist()
    name_of = class_namer([*names, *rows["prediction"].unique().to_pylist()], split.rule["case"])
    columns = {
        name_of(match[1]): name for name in split.inputs if (match := SCORE_COLUMN.fullmatch(name))
    }
    scores = None
    if split.task == "classification" and len(columns) > 1 and not columns.keys().isdisjoint(names):
        scores = np.column_stack(
            [floats_of(rows[INPUT_PREFIX + name]) for name in columns.values()]
        )
    elif not pc.any(rows["confidence"].is_valid()).as_py():
        return None
    place = {name: at for at, name in enumerate(columns)}
    own = np.array([place.get(name, -1) for name in names])[labels.indices]
    return suspicion(rows["confidence"].to_numpy(), scores, own)
