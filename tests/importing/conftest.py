import tempfile
from pathlib import Path

import pytest

from annotations.formats.layouts.registry import read_table
from annotations.importing.options import parse_options
from annotations.importing.predictions import read_predictions


@pytest.fixture
def read(tmp_path):
    """A file's dev examples as they would be stored, each with whether it is wrong."""

    def read_rows(content, **options):
        scratch, chosen = Path(tempfile.mkdtemp(dir=tmp_path)), parse_options(options)
        (scratch / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        found = read_predictions(read_table(scratch / "file", scratch, chosen.sheet), chosen)
        rows = [row for _, batch in found.batches() for row in batch.to_pylist()]
        judged = zip(rows, found.wrong, found.splits["dev"], strict=True)
        return [row | {"wrong": bool(wrong)} for row, wrong, labelled in judged if labelled]

    return read_rows
