"""Seeded trials of the slice search and of ordering by similarity."""

import math

import numpy as np
import pandas as pd

from annotations.stats.explore.slices import find_slices, numeric_column, value_column

ROWS = 5000


def table(rng):
    """Return ten numeric columns, and ten categorical ones of 2 to 20 values."""
    numbers = {
        f"x{n}": rng.lognormal(n, 1, ROWS) if n % 2 else rng.normal(size=ROWS) for n in range(10)
    }
    sizes = (2, 3, 4, 5, 5, 8, 10, 12, 20, 20)
    return numbers | {f"c{n}": rng.integers(size, size=ROWS) for n, size in enumerate(sizes)}


def search(columns, wrong):
    prepared = [
        numeric_column(name, values)
        if name[0] == "x"
        else value_column(name, values, [*map(str, range(20))][: values.max() + 1])
        for name, values in columns.items()
    ]
    return find_slices(prepared, wrong)


def rows_of(columns, found):
    tests = {"<": np.less, "≥": np.greater_equal, "=": np.equal, "≠": np.not_equal}
    return np.all(
        [tests[each.op](columns[each.column], float(each.value)) for each in found.conditions],
        axis=0,
    )


def planted_is_found(seed, conditions):
    """Return whether a top-three slice overlaps the planted one by half (Jaccard index)."""
    rng = np.random.default_rng(seed)
    columns = table(rng)

    def top(name, share):
        return columns[name] >= np.quantile(columns[name], 1 - share)

    planted = {
        1: [top("x3", 0.05), columns["c8"] == 7],
        2: [
            top("x2", 0.25) & (columns["c3"] == 1),
            top("x1", 0.224) & ~top("x4", 0.776),
            (columns["c2"] == 0) & (columns["c4"] == 2),
        ],
    }[conditions]
    rows = planted[seed % len(planted)]
    found = [
        rows_of(columns, each)
        for each in search(columns, rng.random(ROWS) < np.where(rows, 0.4, 0.1))[:3]
    ]
    return any((each & rows).sum() >= (each | rows).sum() / 2 for each in found)


def noise_gives_a_slice(seed):
    rng = np.random.default_rng(seed)
    return bool(search(table(rng), rng.permutation(np.arange(ROWS) < 575)))


def rows_to_find_most(sheet, members, seed, name):
    """Tag ten members, and return the rows needed to find 80% of the rest, relative to chance."""
    seeds = list(np.random.default_rng(seed).choice(sorted(members), 10, replace=False))
    sheet.tag(seeds, category := sheet.category(name))
    ordered = sheet.rest.computed(
        f"{sheet.path}rows/", scope="all", ordering=f"like.{category}", limit=1000
    )
    hits = np.array(
        [row["example"] in members for row in ordered["results"] if row["example"] not in seeds]
    )
    needed = math.ceil(0.8 * hits.sum())
    return (np.flatnonzero(hits)[needed - 1] + 1) / (needed * (len(hits) + 1) / (hits.sum() + 1))


def average_precision(hits):
    return float((np.cumsum(hits) / np.arange(1, len(hits) + 1))[hits].mean())


def suspects_precision(rest, folder, name):
    sheet = rest.sheet((folder / f"{name}_predictions.csv").read_bytes(), eyeball="all")
    verdicts = pd.read_csv(folder / f"{name}_verdicts.csv", dtype=str).query(
        "verdict != 'label_ok'"
    )
    return average_precision(np.isin(sheet.ids(scope="all", ordering="suspect"), verdicts["id"]))
