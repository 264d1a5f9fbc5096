"""Split a file that holds several models' predictions, in a column or a row for each model."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from annotations.errors import Refused
from annotations.formats.table import Table
from annotations.importing.columns import guess_column, named_column
from annotations.importing.options import ImportOptions
from annotations.task_kinds.score_columns import are_scores

MAX_MODELS = 50
MODEL_COLUMN = re.compile(
    r"(?:y_pred|prediction|pred)[_. -](.+)|(.+)[_. -](?:prediction|pred)", re.I
)
NOT_A_MODEL = re.compile(r"prob|score|conf|logit|^(label|class|name|id|idx|index|text|time)$", re.I)


class ModelTable(NamedTuple):
    """`name` is None if the file has only one model."""

    name: str | None
    table: Table
    options: ImportOptions


def split_by_model(table: Table, options: ImportOptions) -> list[ModelTable]:
    models = _by_column(table, options) or _by_row(table, options)
    return models or [ModelTable(None, table, options)]


def _by_column(table: Table, options: ImportOptions) -> list[ModelTable]:
    if options.prediction and "," in options.prediction and options.prediction not in table.names:
        names = options.prediction.split(",")
        columns = [named_column(table, "prediction", name.strip()) for name in names]
        model_columns = dict(zip(columns, columns, strict=True))
    elif options.prediction or guess_column(table.names, "prediction"):
        return []
    else:
        matches = filter(None, map(MODEL_COLUMN.fullmatch, table.names))
        model_columns = {
            name: match[0]
            for match in matches
            if not NOT_A_MODEL.search(name := match[1] or match[2])
        }
        label = options.label or guess_column(table.names, "label")
        if not (label and model_columns):
            return []
        labels = table.column(named_column(table, "label", label))
        # Columns such as pred_cat may hold each class's probability.
        scores = (are_scores(table.column(column), labels) for column in model_columns.values())
        if not options.tolerance and any(scores):
            return []
    _check_count(len(model_columns))
    several = len(model_columns) > 1
    return [
        ModelTable(name if several else None, table, replace(options, prediction=column))
        for name, column in model_columns.items()
    ]


def _by_row(table: Table, options: ImportOptions) -> list[ModelTable]:
    given = options.model and named_column(table, "model", options.model)
    column = given or guess_column(table.names, "model")
    if column is None:
        return []
    values = pc.utf8_trim_whitespace(table.column(column))
    names = [name for name in values.unique().to_pylist() if name and name != column]
    if not options.model and not 1 < len(names) <= MAX_MODELS:
        return []
    _check_count(len(names))
    rows = {name: np.asarray(pc.equal(values, name)) for name in names}
    if not options.model and not _examples_repeat(table, column, options, list(rows.values())):
        return []
    if (unnamed := np.asarray(pc.equal(values, ""))).any():
        raise Refused(
            f"The model on {table.place(int(unnamed.argmax()))} (column “{column}”) is empty."
        )
    return [ModelTable(name, table.part(rows[name], without=column), options) for name in names]


def _examples_repeat(
    table: Table, column: str, options: ImportOptions, models: list[np.ndarray]
) -> bool:
    """Whether the models share their examples. A “model” column could also describe cars."""
    given = options.id and named_column(table, "id", options.id)
    if (ids := given or guess_column(table.names, "id")) and not ids.startswith("Unnamed"):
        return len(table.column(ids).unique()) < table.rows
    first = table.column(next(name for name in table.names if name not in (column, ids)))
    varied = len(first.unique()) > 1
    return varied and all(first.filter(rows).equals(first.filter(models[0])) for rows in models[1:])


def _check_count(models: int) -> None:
    if models > MAX_MODELS:
        raise Refused(f"The file has {models:,} models, and one import can take {MAX_MODELS}.")
