"""Read a learning curve: a table of training sizes and the error rates measured at each."""

import re
from typing import Any

import numpy as np

from annotations.errors import Refused
from annotations.formats.table import Table
from annotations.formats.values.typed_numbers import read_whole_number
from annotations.task_kinds.score_columns import numbers_in

MAX_POINTS = 1000
MAX_SIZE = 10**15
NAMES = {
    "size": ("train_size", "training_size", "size", "n", "examples"),
    "dev_error": ("dev_error", "val_error", "validation_error", "valid_error"),
    "train_error": ("train_error", "training_error"),
    "model": ("model", "run"),
}


def read_curve(table: Table, run: str) -> list[dict[str, Any]]:
    """If the table names several models, only the rows of this run are read."""
    normalized = {re.sub(r"[\s_-]+", "_", name).casefold(): name for name in table.names}
    columns = {
        role: next((normalized[n] for n in names if n in normalized), None)
        for role, names in NAMES.items()
    }
    if not (columns["size"] and columns["dev_error"]) or table.rows > MAX_POINTS:
        raise Refused(
            f"A learning curve has up to {MAX_POINTS:,} rows, with the columns train_size, "
            "dev_error and, if you have it, train_error. This one has: "
            f"{', '.join(table.names[:20])}."
        )
    rows = np.ones(table.rows, bool)
    cells = table.column(columns["model"]).to_pylist() if columns["model"] else []
    models = [cell.strip() for cell in cells]
    if len(set(models)) > 1:
        rows = np.array([name.casefold() == run.casefold() for name in models])
        if not rows.any():
            raise Refused(
                f"The table has the models {', '.join(sorted(set(models))[:20])}, and none is "
                f"named “{run}” like this run. Keep only its rows."
            )
    sizes = table.column(columns["size"]).to_pylist()
    errors = {
        role: numbers_in(table, name, rows)
        for role in ("dev_error", "train_error")
        if (name := columns[role])
    }
    points = []
    for row in np.flatnonzero(rows).tolist():
        if (size := read_whole_number(sizes[row])) is None or size > MAX_SIZE:
            raise Refused(f"The size “{sizes[row]}” on {table.place(row)} is not a whole number.")
        rates = {role: float(values[row]) for role, values in errors.items()}
        points.append({"size": size} | {role: r for role, r in rates.items() if not np.isnan(r)})
    return points
