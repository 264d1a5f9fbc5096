"""Rows of hundreds of kilobytes. The memory that they take is in `benchmarks/memory.py`."""

import csv
import io
import json

import numpy as np
import pyarrow.parquet as pq

from annotations.models import Run
from annotations.models import Sheet as SheetRow
from annotations.queries.sheets.exports import export_run, export_sheet
from annotations.store import tables
from tests.support import files

MOST_BATCH_BYTES = 9 * 2**20


def text(n):
    """The errors are the long ones, but for a few."""
    return (
        f"start {n} "
        + "é word " * (30_000 if n % 10 and n < 400 else n)
        + f"Needle{n}x "
        + "end " * 20
    )


def json_lines(rows):
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode()


def test_a_large_sheet_is_read_in_small_batches_and_loses_no_text(owner, project):
    rows = files.examples(460, 330, text=text, steps=lambda n: n + (0.5 if n == 7 else 0))
    written = {row["id"]: row["text"] for row in rows}
    sheet = owner.sheet(json_lines(rows), project, eyeball="all")
    stored = SheetRow.objects.get(id=sheet.id)

    for batches in (
        tables.batches(stored.split.folder, "errors"),
        export_sheet(stored, owner.user, np.arange(stored.size), "csv").batches,
        export_run(Run.objects.get(id=sheet.run), owner.user).batches,
    ):
        assert max(batch.nbytes for batch in batches) < MOST_BATCH_BYTES
    assert tables.sheet_table(stored.split.folder, "errors").table.nbytes < MOST_BATCH_BYTES
    assert tables.open_rows(stored.split.folder, ["input:text"]).nbytes < MOST_BATCH_BYTES

    shown = sheet.rows(limit=20)
    assert all(row["inputs"]["text"] == written[row["example"]] for row in shown)
    assert sheet.ids(scope="all", search="needle123X") == ["ex-00123"]
    assert sheet.ids(scope="all", search="characters") == []

    exported = pq.read_table(io.BytesIO(sheet.export("parquet", scope="all")))
    assert exported["text"].to_pylist() == [written[each] for each in exported["id"].to_pylist()]
    assert sorted(exported["steps"].to_pylist()) == [row["steps"] for row in rows[:330]]
    exported = list(csv.DictReader(io.StringIO(sheet.export(scope="all").decode())))
    assert [row["id"] for row in exported[:20]] == [row["example"] for row in shown]
    assert len(exported) == 330
    assert all(row["text"] == written[row["id"]] for row in exported)

    condition = {"column": "length of text", "op": "≥", "value": len(text(101).strip())}
    rule = sheet.category("Long", conditions=[condition])
    expected = [row for row in rows[:330] if len(row["text"]) >= len(text(101))]
    assert owner.get(f"{sheet.path}rows/", scope="all", category=rule, limit=0)["count"] == len(
        expected
    )


def test_explore_tells_long_cells_apart_by_their_whole_text(owner, project):
    prompts = ["Be brief. " * 300 + middle + " Be kind." * 300 for middle in ("Guess.", "Check.")]
    guessed = np.random.default_rng(0).random(400) < np.where(np.arange(400) < 120, 0.7, 0.1)
    content = files.predictions(400, 120, prompt=lambda n: prompts[0 if guessed[n] else 1])
    sheet = owner.sheet(content, project, eyeball="all")
    best = owner.computed(f"runs/{sheet.run}/slices/")["results"][0]
    assert (best["examples"], best["errors"]) == (guessed.sum(), guessed[:120].sum())
    assert len(sheet.ids(scope="all", slice=1)) == best["errors"]

    typed = {"column": "prompt", "op": "=", "value": prompts[0]}
    rule = sheet.category("Guesses", conditions=[typed])
    assert len(sheet.ids(scope="all", category=rule)) == best["errors"]
