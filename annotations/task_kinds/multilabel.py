"""A set of classes for each example. A prediction is right only if the two sets are equal."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.errors import Refused
from annotations.formats.table import Table
from annotations.formats.values.lists import label_set, parse_list, parse_vectors
from annotations.formats.values.yes_no import NO, YES
from annotations.stats.metrics import CLASS_METRICS
from annotations.task_kinds.base import ClassNamer, LabelSource, ParsedLabels, TaskKind
from annotations.task_kinds.score_columns import class_columns, multi_hot, numbers_in, threshold_for
from annotations.task_kinds.spellings import match_classes

LABEL_COLUMN = re.compile(r"(?:label|labels|true|y_true|gold)[_.: ](.+)", re.I)
UNKNOWN = "?"
# The classes of each row. None means that the row has no label.
ClassSets = list[frozenset[str] | None]


class Multilabel(TaskKind):
    name = "multilabel"
    metrics = (*TaskKind.metrics, *CLASS_METRICS)
    label_prompt = "Its labels, with ; between them, or [] for none"
    has_classes = True
    has_class_thresholds = True

    def read(self, source: LabelSource) -> ParsedLabels:
        if not source.label_column:
            labels, predictions = _read_label_columns(source)
        elif (hot := multi_hot(source.table.column(source.label_column))) is not None:
            labels, predictions = _read_multi_hot(source, hot)
        else:
            labels = _read_lists(source.table, source.label_column, empty=None)
            predictions = _read_predictions(source)
        names = _class_names(labels, predictions, self.case)
        stored = {
            classes: "" if classes is None else label_set(names[name] for name in classes)
            for classes in {*labels, *predictions}
        }
        label_texts = pa.array([stored[classes] for classes in labels])
        labelled = np.asarray(pc.not_equal(label_texts, ""))
        return ParsedLabels(
            label_texts,
            pa.array([stored[classes] for classes in predictions]),
            labelled & source.labelled if source.label_column else labelled,
            "An error is any missing or extra label.",
        )

    def can_predict_from_scores(self, source: LabelSource) -> bool:
        return True

    def parse_label(self, text: str, class_name: ClassNamer) -> str:
        return label_set(map(class_name, parse_list(text)))

    def classes_in(self, label: str) -> list[str]:
        return parse_list(label)


def label_columns(table: Table) -> dict[str, str]:
    """Find columns such as label_cat or cat, if each has a score column such as prob_cat."""
    scored = class_columns(table).keys()
    columns = {match[1]: name for name in table.names if (match := LABEL_COLUMN.fullmatch(name))}
    columns = columns or {name: name for name in scored if name in table.names}
    return columns if len(columns) > 1 and columns.keys() <= scored else {}


def _read_label_columns(source: LabelSource) -> tuple[ClassSets, ClassSets]:
    """Read one column for each class. A class marked ? is left out of its row's prediction too."""
    table = source.table
    answers = {name: _read_answers(table, column) for name, column in label_columns(table).items()}
    labels = _sets_from_flags({name: values == 1 for name, values in answers.items()})
    for row in np.flatnonzero(np.all([values == -1 for values in answers.values()], axis=0)):
        labels[row] = None
    predictions = _read_predictions(source)
    for name, values in answers.items():
        for row in np.flatnonzero(values == -1):
            predictions[row] = (predictions[row] or frozenset()) - {name}
    return labels, predictions


def _read_multi_hot(source: LabelSource, hot: np.ndarray) -> tuple[ClassSets, ClassSets]:
    """Read labels such as [1, 0, 1] and scores of the same length. A class's name is its index."""
    labels = _sets_from_flags({str(index): column == 1 for index, column in enumerate(hot.T)})
    for row in np.flatnonzero(np.isnan(hot[:, 0])):
        labels[row] = None
    column, width = source.prediction_column, hot.shape[1]
    vectors = parse_vectors(source.table.column(column)) if column else None
    if vectors is None or vectors.shape[1] != width:
        raise Refused(
            f"Each label is a list of {width} ones and zeros, so each prediction must be a "
            f"list of {width} numbers."
        )
    scores = {str(index): values for index, values in enumerate(vectors.T)}
    return labels, _sets_from_scores(scores, source)


def _read_predictions(source: LabelSource) -> ClassSets:
    table, column = source.table, source.prediction_column
    if not column:
        scores = {name: numbers_in(table, header) for name, header in class_columns(table).items()}
        return _sets_from_scores(scores, source)
    if (vectors := parse_vectors(table.column(column))) is not None and (vectors % 1 > 0).any():
        raise Refused(
            f"The column “{column}” holds lists of scores. Give the labels as lists of ones "
            "and zeros."
        )
    return _read_lists(table, column, empty=frozenset())


def _read_lists(table: Table, column: str, empty: frozenset[str] | None) -> ClassSets:
    cells = table.column(column).dictionary_encode()
    parsed = [
        empty if text.strip() in ("", UNKNOWN) else frozenset(parse_list(text)) - {UNKNOWN}
        for text in cells.dictionary.to_pylist()
    ]
    return [parsed[code] for code in cells.indices.to_numpy().tolist()]


def _read_answers(table: Table, column: str) -> np.ndarray:
    """Read a column as 1 for yes, 0 for no and −1 for unknown."""
    words = pc.utf8_lower(pc.utf8_trim_whitespace(table.column(column)))
    yes, no, unknown = (
        np.asarray(pc.is_in(words, pa.array(spellings))) for spellings in (YES, NO, ["", UNKNOWN])
    )
    if (invalid := ~(yes | no | unknown)).any():
        row = int(invalid.argmax())
        raise Refused(f"“{words[row]}” on {table.place(row)} (column “{column}”) is not 1, 0 or ?.")
    return np.where(unknown, -1, yes)


def _sets_from_scores(scores: dict[str, np.ndarray], source: LabelSource) -> ClassSets:
    return _sets_from_flags(
        {name: values >= threshold_for(name, source.thresholds) for name, values in scores.items()}
    )


def _sets_from_flags(flags: dict[str, np.ndarray]) -> ClassSets:
    names = np.array(list(flags), object)
    return [frozenset(names[row]) for row in np.column_stack(list(flags.values()))]


def _class_names(labels: ClassSets, predictions: ClassSets, case: str | None) -> dict[str, str]:
    """Map each spelling to its class, by the same rules as in classification."""
    true, predicted = (
        sorted({name for classes in set(sets) for name in classes or ()})
        for sets in (labels, predictions)
    )
    spellings = [*true, *predicted]
    padded = pa.array([*true, *[""] * len(predicted)], pa.string())
    _, names, _ = match_classes(padded, pa.array(spellings, pa.string()), case, lambda _: "a row")
    return dict(zip(spellings, names.to_pylist(), strict=True))
