"""Each task's idea of an error."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.errors import Refused
from annotations.formats.table import Table
from annotations.formats.values.lists import are_lists, parse_list, parse_vectors
from annotations.formats.values.numbers import parse_numbers
from annotations.formats.values.yes_no import NO, YES
from annotations.importing.columns import Columns, missing_column
from annotations.importing.options import ImportOptions
from annotations.task_kinds import multilabel, scores
from annotations.task_kinds.classes import Judged, judge, judged_as_written

Flags = NDArray[np.bool_]
WORDS_IN_FREE_TEXT = 4


@dataclass(frozen=True)
class Outcome:
    """Only `counted` rows are examples. `how` tells the user what an error was taken to be."""

    task: str
    judged: Judged
    counted: Flags
    how: str = ""
    confidences: pa.Array | None = None
    # The column, if any, in which the file said which rows are wrong. Then no other label can be
    # tried on them.
    stated: str | bool = False


def judge_task(table: Table, columns: Columns, options: ImportOptions, rows: Flags) -> Outcome:
    """`rows` leaves out what is no example, such as a repeated header."""
    labels, predictions = (
        pc.if_else(rows, table.column(name), "") if name else pa.repeat("", table.rows)
        for name in (columns.label, columns.prediction)
    )
    if columns.correct and (options.correct or not columns.label):
        verdicts, known = _correctness(table, columns.correct, rows)
        judged = replace(judged_as_written(labels, predictions), wrong=~verdicts)
        how = f"An error is a no in “{columns.correct}”."
        return Outcome(options.task or "text", judged, known, how, stated=columns.correct)
    if not columns.label and not columns.prediction and columns.tags:
        judged = replace(judged_as_written(labels, predictions), wrong=np.ones(table.rows, bool))
        how = "With no label or prediction, every row is an error."
        return Outcome("text", judged, rows, how, stated=True)

    outcome = _compare(table, columns, options, labels, predictions)
    if columns.correct and not options.task:
        _check_agreement(table, columns.correct, outcome)
    return outcome


def _compare(
    table: Table, columns: Columns, options: ImportOptions, labels: pa.Array, predictions: pa.Array
) -> Outcome:
    per_label = not columns.label and multilabel.label_columns(table)
    if not columns.prediction and not scores.class_columns(table):
        raise missing_column(table, "prediction")
    if not columns.label and not per_label:
        raise missing_column(table, "label")
    if (
        columns.prediction
        and not options.task
        and not pc.any(pc.not_equal(predictions, "")).as_py()
    ):
        raise Refused(
            f"The column “{columns.prediction}” is empty in every row. If it holds formulas, open "
            "the workbook and save it again."
        )
    labelled = np.asarray(pc.not_equal(pc.utf8_trim_whitespace(labels), ""))
    task = "multilabel" if per_label else options.task or _likely_task(labels, predictions, options)
    if task == "multilabel":
        judged = multilabel.judge_sets(table, columns.label, columns.prediction, options)
        counted = np.asarray(pc.not_equal(judged.labels.dictionary_decode(), "")) & (
            labelled | bool(per_label)
        )
        return Outcome(task, judged, counted, "An error is any missing or extra label.")
    if task == "classification":
        return _classify(table, columns, options, labels, predictions, labelled)
    if not columns.label or not columns.prediction:
        raise missing_column(table, "prediction")
    judged = judged_as_written(labels, predictions)
    if task == "regression":
        return _regress(table, (columns.label, columns.prediction), options, judged, labelled)
    return _match_texts(labels, predictions, options, judged, labelled)


def _match_texts(
    labels: pa.Array, predictions: pa.Array, options: ImportOptions, judged: Judged, labelled: Flags
) -> Outcome:
    but = "but for" if options.case == "ignore" else "even in"
    how = f"An error is any difference in the text, {but} letter case."
    if _lists_answers(labels, predictions):
        how += " Any answer in a label's list is right."
    wrong = texts_differ(labels, predictions, options.case)
    return Outcome("text", replace(judged, wrong=wrong), labelled, how)


def plain_texts(texts: pa.Array, case: str | None) -> pa.Array:
    tidy = pc.utf8_normalize(pc.utf8_trim_whitespace(texts), "NFC")
    return pc.utf8_lower(tidy) if case == "ignore" else tidy


def texts_differ(labels: pa.Array, predictions: pa.Array, case: str | None) -> Flags:
    expected, actual = plain_texts(labels, case), plain_texts(predictions, case)
    wrong = np.array(pc.not_equal(expected, actual))
    if _lists_answers(labels, predictions):
        pairs = zip(expected.to_pylist(), actual.to_pylist(), strict=True)
        wrong &= [answer not in parse_list(accepted) for accepted, answer in pairs]
    return wrong


def _lists_answers(labels: pa.Array, predictions: pa.Array) -> bool:
    return are_lists(labels) and not are_lists(predictions)


def _likely_task(labels: pa.Array, predictions: pa.Array, options: ImportOptions) -> str:
    if options.tolerance:
        return "regression"
    if are_lists(labels):
        hot = multilabel.multi_hot(labels)
        if (
            hot is not None
            and (np.nansum(hot, axis=1) <= 1).all()
            and multilabel.multi_hot(predictions) is None
        ):
            raise Refused(
                "Each label has a single 1. Set the task option to classification, for the "
                "highest score, or to multilabel."
            )
        if not are_lists(predictions) and pc.any(pc.not_equal(predictions, "")).as_py():
            raise Refused(
                "Labels are lists, and predictions are not. Set the task option to text, if any "
                "listed answer is right, or to multilabel."
            )
        return "multilabel"
    distinct = labels.unique()
    words = pc.approximate_median(pc.count_substring(distinct, " ")).as_py() + 1
    if words >= WORDS_IN_FREE_TEXT and len(distinct) > len(labels) / 2:
        return "text"
    names = set(distinct.to_pylist()) - {""}
    for joined in distinct.filter(pc.match_substring_regex(distinct, "[;|]")).to_pylist():
        if names & set(parse_list(joined)):
            raise Refused(
                f"Is “{joined}” several labels, or one class? Set the task option to multilabel or "
                "to classification."
            )
    return "classification"


def _classify(
    table: Table,
    columns: Columns,
    options: ImportOptions,
    labels: pa.Array,
    predictions: pa.Array,
    labelled: Flags,
) -> Outcome:
    per_class = scores.class_columns(table)
    if columns.prediction is None and not scores.are_for_these_classes(per_class, labels):
        raise missing_column(table, "prediction")
    if are_lists(labels) and (hot := multilabel.multi_hot(labels)) is not None:
        labels = scores.highest_place(hot).classes
    if are_lists(predictions) and (vectors := parse_vectors(predictions)) is not None:
        predicted = scores.highest_place(vectors)
    elif columns.prediction is None and len(per_class) > 1:
        predicted = scores.most_probable(table, per_class, labels, labelled)
    elif columns.prediction is None or options.threshold or scores.are_scores(predictions, labels):
        column = columns.prediction or next(iter(per_class.values()))
        predicted = scores.thresholded(table, column, labels, labelled, options)
    else:
        predicted = scores.Predicted(predictions, None, "")
    judged = judge(labels, predicted.classes, options.case, table.place)
    if not options.task and not columns.correct:
        _check_same_names(judged, labelled)
    recased = [
        old
        for old, new in judged.merged.items()
        if old.strip() != new and old.strip().lower() == new.lower()
    ]
    if (
        recased
        and not (options.task or options.case)
        and len(labels.unique()) > max(20, len(labels) / 2)
    ):
        raise Refused(
            f"Nearly every label is different, and the answer “{recased[0]}” differs from one only "
            "in letter case. Set the task option to text if case counts, or else to classification."
        )
    how = predicted.how and f"The prediction is {predicted.how}."
    return Outcome("classification", judged, labelled, how, predicted.confidences)


def _check_same_names(judged: Judged, rows: Flags) -> None:
    """Numbers that never meet the other column are no file of errors, but another kind of file."""
    labels, predictions = (
        each.filter(rows).unique().dictionary_decode()
        for each in (judged.labels, judged.predictions)
    )
    numeric = any(parse_numbers(each)[1] is None for each in (labels, predictions))
    if numeric and len(labels) > 1 and not pc.any(pc.is_in(predictions, labels)).as_py():
        raise Refused(
            f"No prediction, such as “{predictions[0]}”, is one of the labels, such as "
            f"“{labels[0]}”. For measurements, set the tolerance option, and for scores the "
            "threshold option. Otherwise, use the same class names in both, or set the task "
            "option to classification."
        )


def _regress(
    table: Table, names: tuple[str, str], options: ImportOptions, judged: Judged, labelled: Flags
) -> Outcome:
    if options.tolerance is None:
        raise Refused("How far off is an error? Set the tolerance option, such as 0.5 or 10%.")
    labels, predictions = (scores.numbers_in(table, name, labelled) for name in names)
    within = within_tolerance(labels, predictions, options.tolerance)
    how = f"An error is a prediction more than {options.tolerance} from its label."
    return Outcome("regression", replace(judged, wrong=~within), ~np.isnan(labels), how)


def within_tolerance(
    labels: NDArray[np.float64], predictions: NDArray[np.float64], tolerance: str
) -> Flags:
    amount = float(tolerance.removesuffix("%"))
    allowed = np.abs(labels) * amount / 100 if tolerance.endswith("%") else amount
    # Without the slack, 1.1 would be more than 0.1 from 1.
    return np.abs(predictions - labels) <= allowed + 1e-12 * np.maximum(np.abs(labels), allowed)


def _correctness(table: Table, column: str, rows: Flags) -> tuple[Flags, Flags]:
    """Which rows are right, and which say either way."""
    words = pc.utf8_lower(pc.utf8_trim_whitespace(table.column(column)))
    yes, no, empty = (np.asarray(pc.is_in(words, pa.array(each))) for each in (YES, NO, [""]))
    # A cross means yes in a category's column, but could mean either here.
    if (odd := rows & (~(yes | no | empty) | np.asarray(pc.equal(words, "x")))).any():
        row = int(odd.argmax())
        raise Refused(
            f"“{words[row]}” on {table.place(row)} (column “{column}”) is not a yes or a no."
        )
    return yes, rows & ~empty


def _check_agreement(table: Table, column: str, outcome: Outcome) -> None:
    right, known = _correctness(table, column, outcome.counted)
    if (differs := known & (right == outcome.judged.wrong)).any():
        raise Refused(
            f"On {table.place(int(differs.argmax()))}, the column “{column}” disagrees with "
            "comparing label and prediction. Name it with the correct option to trust it, or set "
            "the task option to compare."
        )
