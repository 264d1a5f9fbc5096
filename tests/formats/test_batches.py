"""However a file stores its rows, they are handled in batches of a bounded size."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from annotations.formats.exports import Export, write_parquet
from annotations.formats.reading import read_table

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
