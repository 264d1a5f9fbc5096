"""Sets of labels, from lists in a cell or from a column for each label."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.errors import Refused
from annotations.formats.table import Table
from annotations.formats.values.lists import label_set, parse_list, parse_vectors
from annotations.formats.values.yes_no import NO, YES
from annotations.importing.options import ImportOptions
from annotations.task_kinds.classes import Judged, judge, judged_as_written
from annotations.task_kinds.scores import class_columns, numbers_in, threshold_for

PER_LABEL = re.compile(r"(?:label|labels|true|y_true|gold)[_.: ](.+)", re.I)
UNKNOWN = "?"
# None stands for a row without a label.
Sets = list[frozenset[str] | None]


def label_columns(table: Table) -> dict[str, str]:
    """Columns such as label_cat or cat, where each has a score column such as prob_cat."""
    found = {match[1]: name for name in table.names if (match := PER_LABEL.fullmatch(name))}
    found = found or {name: name for name in class_columns(table) if name in table.names}
    return found if len(found) > 1 and found.keys() <= class_columns(table).keys() else {}


def judge_sets(
    table: Table, label: str | None, prediction: str | None, options: ImportOptions
) -> Judged:
    """Wrong unless the sets are equal. A label marked ? counts neither way on its row."""
    unknown: dict[str, np.ndarray] = {}
    hot = multi_hot(table.column(label)) if label else None
    if hot is not None:
        labels = _sets({str(place): column == 1 for place, column in enumerate(hot.T)})
        for row in np.flatnonzero(np.isnan(hot[:, 0])):
            labels[row] = None
    elif label:
        labels = _listed(table, label, empty=None)
    else:
        ticks = {name: _ticks(table, column) for name, column in label_columns(table).items()}
        unknown = {name: values == -1 for name, values in ticks.items()}
        labels = _sets({name: values == 1 for name, values in ticks.items()})
        for row in np.flatnonzero(np.all(list(unknown.values()), axis=0)):
            labels[row] = None
    predictions = _predicted(table, prediction, options, None if hot is None else hot.shape[1])
    for name, rows in unknown.items():
        for row in np.flatnonzero(rows):
            predictions[row] = (predictions[row] or frozenset()) - {name}

    names = _class_names(labels, predictions, options)
    written = {
        each: "" if each is None else label_set(names[name] for name in each)
        for each in {*labels, *predictions}
    }
    return judged_as_written(
        *(pa.array([written[each] for each in sets]) for sets in (labels, predictions))
    )


def multi_hot(labels: pa.Array) -> np.ndarray | None:
    """Lists such as [1, 0, 1], in which a label goes by its place."""
    vectors = parse_vectors(labels)
    return (
        vectors
        if vectors is not None and np.isin(vectors[~np.isnan(vectors)], (0, 1)).all()
        else None
    )


def _predicted(
    table: Table, column: str | None, options: ImportOptions, places: int | None
) -> Sets:
    """`places` is the length of the labels, if they are multi-hot."""
    if places:
        vectors = parse_vectors(table.column(column)) if column else None
        if vectors is None or vectors.shape[1] != places:
            raise Refused(
                f"Each label is a list of {places} ones and zeros, so each prediction must be a "
                f"list of {places} numbers."
            )
        scores = {str(place): values for place, values in enumerate(vectors.T)}
    elif column:
        if (vectors := parse_vectors(table.column(column))) is not None and (vectors % 1 > 0).any():
            raise Refused(
                f"The column “{column}” holds lists of scores. Give the labels as lists of ones "
                "and zeros."
            )
        return _listed(table, column, empty=frozenset())
    else:
        scores = {name: numbers_in(table, each) for name, each in class_columns(table).items()}
    return _sets({name: values >= threshold_for(name, options) for name, values in scores.items()})


def _class_names(labels: Sets, predictions: Sets, options: ImportOptions) -> dict[str, str]:
    """Each spelling's class, by the rules for single labels."""
    known, said = (
        sorted({name for each in set(sets) for name in each or ()})
        for sets in (labels, predictions)
    )
    spellings = [*known, *said]
    padded = pa.array([*known, *[""] * len(said)], pa.string())
    judged = judge(padded, pa.array(spellings, pa.string()), options.case, lambda _: "a row")
    return dict(zip(spellings, judged.predictions.to_pylist(), strict=True))


def _listed(table: Table, column: str, empty: frozenset[str] | None) -> Sets:
    cells = table.column(column).dictionary_encode()
    parsed = [
        empty if text.strip() in ("", UNKNOWN) else frozenset(parse_list(text)) - {UNKNOWN}
        for text in cells.dictionary.to_pylist()
    ]
    return [parsed[code] for code in cells.indices.to_numpy().tolist()]


def _ticks(table: Table, column: str) -> np.ndarray:
    """1, 0, or −1 for unknown."""
    words = pc.utf8_lower(pc.utf8_trim_whitespace(table.column(column)))
    yes, no, unknown = (
        np.asarray(pc.is_in(words, pa.array(each))) for each in (YES, NO, ["", UNKNOWN])
    )
    if (odd := ~(yes | no | unknown)).any():
        row = int(odd.argmax())
        raise Refused(f"“{words[row]}” on {table.place(row)} (column “{column}”) is not 1, 0 or ?.")
    return np.where(unknown, -1, yes)


def _sets(flags: dict[str, np.ndarray]) -> Sets:
    names = np.array(list(flags), object)
    return [frozenset(names[row]) for row in np.column_stack(list(flags.values()))]
