"""However a file stores its rows, they are handled in batches of a bounded size."""

import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from annotations.errors import Refused
from annotations.formats.layouts.registry import read_table
from annotations.formats.writers.exports import Export, write_parquet
from tests.support import files

MOST_BATCH_BYTES = 9 * 2**20
PROMPTS = ["short"] * 10 + ["word " * 10_000] * 600


def as_parquet(column):
    return lambda path: pq.write_table(pa.table({"prompt": column()}), path)


WRITERS = {
    "Parquet": as_parquet(lambda: PROMPTS),
    "Parquet with categories": as_parquet(lambda: pa.array(PROMPTS).dictionary_encode()),
    "Parquet with lists": as_parquet(lambda: [[each] for each in PROMPTS]),
    "JSON": lambda path: path.write_text(json.dumps([{"prompt": each} for each in PROMPTS])),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_long_text_that_repeats_is_read_in_small_batches(tmp_path, kind):
    WRITERS[kind](tmp_path / "file")
    batches = [
        part["prompt"] for _, part in read_table(tmp_path / "file", tmp_path).batches(["prompt"])
    ]
    assert max(batch.nbytes for batch in batches) < MOST_BATCH_BYTES
    assert [cell.strip('["]') for batch in batches for cell in batch.to_pylist()] == PROMPTS


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", None, "2.5"], [1.0, None, 2.5]),
        (["[]", "[1]", "[0.5, null]"], [[], [1.0], [0.5, None]]),
        (['[{"a": 1}]', '[{"b": 2}]'], [[{"a": 1, "b": None}], [{"a": None, "b": 2}]]),
        (["1", "[1]"], ["1", "[1]"]),
        ([str(2**60 + 1), "0.5"], [str(2**60 + 1), "0.5"]),
    ],
)
def test_a_parquet_export_gives_a_column_one_type_over_all_batches(tmp_path, cells, expected):
    batches = [pa.table({"value": pa.array([cell], pa.string())}) for cell in cells]
    content = b"".join(write_parquet(Export(batches, frozenset(["value"]), len(cells), tmp_path)))
    assert pq.read_table(pa.BufferReader(content))["value"].to_pylist() == expected
    assert list(tmp_path.iterdir()) == []


def xlsx_with_one_text(rows):
    frame = pd.DataFrame({"label": "a", "prompt": ["word " * 6000] * rows})
    return files.saved(frame, "to_excel", index=False, engine="xlsxwriter")


@pytest.mark.parametrize(
    "workbook",
    [lambda: xlsx_with_one_text(1000), lambda: files.repeated_ods(1000, 2, "word " * 3000)],
)
def test_a_workbook_that_repeats_a_text_is_read_in_small_batches(tmp_path, workbook):
    (tmp_path / "file").write_bytes(workbook())
    table = read_table(tmp_path / "file", tmp_path)
    assert table.rows == 1000
    for _, columns in table.batches(table.names):
        assert sum(column.nbytes for column in columns.values()) < MOST_BATCH_BYTES


@pytest.mark.parametrize(
    "workbook",
    [
        lambda: xlsx_with_one_text(4000),
        lambda: files.repeated_ods(50_000, 100),
        lambda: files.repeated_ods(2000, 2, "word " * 6000),
        lambda: files.repeated_ods(2000, 2, 'a<text:s text:c="30000"/>'),
    ],
)
def test_a_small_workbook_that_stands_for_a_huge_one_is_refused(tmp_path, workbook):
    (tmp_path / "file").write_bytes(workbook())
    with pytest.raises(Refused, match="over 100 MB, far more than its size"):
        read_table(tmp_path / "file", tmp_path)
