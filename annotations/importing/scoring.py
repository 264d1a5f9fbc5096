"""Choose the task kind of an imported file, and use it to find the file's errors."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.errors import Refused
from annotations.formats.table import Table
from annotations.formats.values.lists import are_lists, parse_list
from annotations.formats.values.numbers import parse_numbers
from annotations.formats.values.yes_no import NO, YES
from annotations.importing.columns import Columns, missing_column
from annotations.importing.options import ImportOptions
from annotations.stats.findings.shares import Flags
from annotations.task_kinds.base import LabelSource, ParsedLabels, TaskKind
from annotations.task_kinds.classification import Classification
from annotations.task_kinds.multilabel import Multilabel, label_columns
from annotations.task_kinds.registry import TASK_KINDS
from annotations.task_kinds.regression import Regression
from annotations.task_kinds.score_columns import class_columns, multi_hot
from annotations.task_kinds.text import Text

MIN_WORDS_IN_FREE_TEXT = 4


def score_file(
    table: Table, columns: Columns, options: ImportOptions, rows: Flags
) -> tuple[TaskKind, ParsedLabels, Flags]:
    """Return the task kind, the dictionary-encoded labels and predictions, and the wrong rows.

    `rows` leaves out rows that are not examples, such as a repeated header.
    """
    labels, predictions = (
        pc.if_else(rows, table.column(name), "") if name else pa.repeat("", table.rows)
        for name in (columns.label, columns.prediction)
    )
    if columns.correct and (options.correct or not columns.label):
        kind_class = TASK_KINDS[options.task] if options.task else Text
        kind = kind_class(options.case, options.tolerance, stated=columns.correct)
        right, known = _read_correct_column(table, columns.correct, rows)
        explanation = f"An error is a no in “{columns.correct}”."
        parsed, wrong = ParsedLabels(labels, predictions, known, explanation), ~right
    elif not columns.label and not columns.prediction and columns.tags:
        kind = Text(options.case, options.tolerance, stated=True)
        explanation = "With no label or prediction, every row is an error."
        parsed, wrong = ParsedLabels(labels, predictions, rows, explanation), np.ones_like(rows)
    else:
        kind, parsed = _parse_labels(table, columns, options, labels, predictions)
        wrong = kind.find_errors(*parsed.values or (parsed.labels, parsed.predictions))
        if columns.correct and not options.task:
            _check_correct_column_agrees(table, columns.correct, parsed.labelled, wrong)
    labels, predictions = _encode(parsed.labels), _encode(parsed.predictions)
    return kind, replace(parsed, labels=labels, predictions=predictions, values=None), wrong


def _parse_labels(
    table: Table, columns: Columns, options: ImportOptions, labels: pa.Array, predictions: pa.Array
) -> tuple[TaskKind, ParsedLabels]:
    if not columns.prediction and not class_columns(table):
        raise missing_column(table, "prediction")
    if not columns.label and not label_columns(table):
        raise missing_column(table, "label")
    if columns.prediction and not options.task and _is_empty(predictions):
        raise Refused(
            f"The column “{columns.prediction}” is empty in every row. If it holds formulas, open "
            "the workbook and save it again."
        )
    source = LabelSource(
        table=table,
        label_column=columns.label or "",
        prediction_column=columns.prediction or "",
        labels=labels,
        predictions=predictions,
        labelled=np.asarray(pc.not_equal(pc.utf8_trim_whitespace(labels), "")),
        thresholds=options.threshold or {},
        positive_class=options.positive,
    )
    kind = _choose_task_kind(source, options)(options.case, options.tolerance).fitted_to(source)
    if not columns.prediction and not kind.can_predict_from_scores(source):
        raise missing_column(table, "prediction")
    parsed = kind.read(source)
    if kind.has_single_class and not options.task:
        if not columns.correct:
            _check_columns_share_classes(parsed)
        if not options.case:
            _check_labels_are_not_free_text(source, parsed)
    return kind, parsed


def _choose_task_kind(source: LabelSource, options: ImportOptions) -> type[TaskKind]:
    labels, predictions = source.labels, source.predictions
    if not source.label_column:
        # The file has a label column for each class.
        return Multilabel
    if options.task:
        return TASK_KINDS[options.task]
    if options.tolerance:
        return Regression
    if are_lists(labels):
        hot = multi_hot(labels)
        is_one_hot = hot is not None and (np.nansum(hot, axis=1) <= 1).all()
        if is_one_hot and multi_hot(predictions) is None:
            raise Refused(
                "Each label has a single 1. Set the task option to classification, for the "
                "highest score, or to multilabel."
            )
        if not are_lists(predictions) and not _is_empty(predictions):
            raise Refused(
                "Labels are lists, and predictions are not. Set the task option to text, if any "
                "listed answer is right, or to multilabel."
            )
        return Multilabel
    distinct = labels.unique()
    words = pc.approximate_median(pc.count_substring(distinct, " ")).as_py() + 1
    if words >= MIN_WORDS_IN_FREE_TEXT and len(distinct) > len(labels) / 2:
        return Text
    names = set(distinct.to_pylist()) - {""}
    for joined in distinct.filter(pc.match_substring_regex(distinct, "[;|]")).to_pylist():
        if names & set(parse_list(joined)):
            raise Refused(
                f"Is “{joined}” several labels, or one class? Set the task option to multilabel or "
                "to classification."
            )
    return Classification


def _check_columns_share_classes(parsed: ParsedLabels) -> None:
    """Refuse numbers that never appear in the other column: they are probably not classes."""
    labels, predictions = (
        column.filter(parsed.labelled).unique().dictionary_decode()
        for column in (parsed.labels, parsed.predictions)
    )
    numeric = any(parse_numbers(column)[1] is None for column in (labels, predictions))
    if numeric and len(labels) > 1 and not pc.any(pc.is_in(predictions, labels)).as_py():
        raise Refused(
            f"No prediction, such as “{predictions[0]}”, is one of the labels, such as "
            f"“{labels[0]}”. For measurements, set the tolerance option, and for scores the "
            "threshold option. Otherwise, use the same class names in both, or set the task "
            "option to classification."
        )


def _check_labels_are_not_free_text(source: LabelSource, parsed: ParsedLabels) -> None:
    """Letter case is ignored in class names but counts in text, so ask where that matters."""
    recased = [
        old
        for old, new in parsed.merged_spellings.items()
        if old.strip() != new and old.strip().lower() == new.lower()
    ]
    if recased and len(source.labels.unique()) > max(20, len(source.labels) / 2):
        raise Refused(
            f"Nearly every label is different, and the answer “{recased[0]}” differs from one only "
            "in letter case. Set the task option to text if case counts, or else to classification."
        )


def _check_correct_column_agrees(table: Table, column: str, rows: Flags, wrong: Flags) -> None:
    right, known = _read_correct_column(table, column, rows)
    if (differs := known & (right == wrong)).any():
        raise Refused(
            f"On {table.place(int(differs.argmax()))}, the column “{column}” disagrees with "
            "comparing label and prediction. Name it with the correct option to trust it, or set "
            "the task option to compare."
        )


def _read_correct_column(table: Table, column: str, rows: Flags) -> tuple[Flags, Flags]:
    """Return which rows are right, and which rows have an answer at all."""
    words = pc.utf8_lower(pc.utf8_trim_whitespace(table.column(column)))
    yes, no, empty = (np.asarray(pc.is_in(words, pa.array(group))) for group in (YES, NO, [""]))
    # An x means yes in a category's column, but could mean either here.
    if (invalid := rows & (~(yes | no | empty) | np.asarray(pc.equal(words, "x")))).any():
        row = int(invalid.argmax())
        raise Refused(
            f"“{words[row]}” on {table.place(row)} (column “{column}”) is not a yes or a no."
        )
    return yes, rows & ~empty


def _is_empty(texts: pa.Array) -> bool:
    return not pc.any(pc.not_equal(texts, "")).as_py()


def _encode(texts: pa.Array) -> pa.DictionaryArray:
    """Dictionary-encode the texts, and replace NUL characters, which PostgreSQL cannot store."""
    if isinstance(texts, pa.DictionaryArray):
        return texts
    return pc.replace_substring(texts, "\0", "\ufffd").dictionary_encode()
