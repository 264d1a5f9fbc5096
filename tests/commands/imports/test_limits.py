"""Past a limit, an import is refused in one line, under a cap on its memory."""

import gzip
import io
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest

from tests.support import files
from tests.support.server import SCRIPT

resource = pytest.importorskip("resource")
CAP = 2 * 2**30
HEADER = b"id,label,prediction,image\n"


def stray_cell():
    book, output = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "label", "x"
    book.save(output)
    return output.getvalue()


def long_predictions():
    frame = pd.DataFrame({"label": "a", "prediction": pd.Categorical(["word " * 20_000] * 3000)})
    return frame.to_parquet()


def capped(eyeball, content, *options):
    (eyeball.cwd / "file").write_bytes(content)
    return subprocess.run(
        [SCRIPT, "import", "file", *options],
        env=eyeball.environment
        | {
            "OPENBLAS_NUM_THREADS": "1",
            "OMP_NUM_THREADS": "2",
            "ARROW_DEFAULT_MEMORY_POOL": "system",
        },
        cwd=eyeball.cwd,
        capture_output=True,
        text=True,
        preexec_fn=lambda: (
            sys.platform == "linux" and resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
        ),
    )


PAST_A_LIMIT = {
    "far more than its size": lambda: gzip.compress(b"a,a\n" * 2**22) * 200,
    "more than 5,000 columns": lambda: b"\n".join([b",".join(b"c%d" % n for n in range(5001))] * 2),
    "over 16 MB long": lambda: b'{"label": "a"}\n{"label": "' + b"a" * 2**25 + b'"}\n',
    "over 4 MB": lambda: HEADER + b"1,a,b," + b"x" * 9 * 2**20 + b"\n",
    "more than 32 levels": lambda: b'{"label": "a", "x": ' + b'{"x": ' * 40 + b"1" + b"}" * 41,
    "nested too deeply": lambda: b"[" * 100_000,
    "over 50,000,000 cells": stray_cell,
    "row 900,001 and column 100": lambda: files.repeated_ods(rows=900_000, columns=100),
    "“prediction” holds over 250 MB": long_predictions,
}


@pytest.mark.parametrize("message", PAST_A_LIMIT)
def test_past_a_limit(eyeball, message):
    finished = capped(eyeball, PAST_A_LIMIT[message]())
    assert (finished.returncode, finished.stderr.count("\n")) == (1, 1), finished.stderr
    assert message in finished.stderr


def test_media_past_a_limit_are_not_read(eyeball):
    (eyeball.cwd / "bomb.zip").write_bytes(files.zipped({"a.png": bytes(150 * 2**20)}))
    assert (
        "far more than its size"
        in capped(eyeball, HEADER + b"1,a,b,a.png\n", "--media", "bomb.zip").stderr
    )
    (eyeball.cwd / "a.png").write_bytes(files.image((9200, 9000), 0, mode="1"))
    assert "over 80 million pixels: a.png" in capped(eyeball, HEADER + b"1,a,b,a.png\n").stdout


def test_2000_columns_and_a_megabyte_in_a_cell_are_within_the_limits(eyeball):
    wide = {f"feature {n}": lambda row: row for n in range(2000)}
    content = files.predictions(20, 5, text=lambda n: "word " * (220_000 if n == 0 else 1), **wide)
    # Not under the cap, which also counts the address space that Arrow reserves for each column.
    (eyeball.cwd / "wide.csv").write_bytes(content)
    assert "5 errors in 20 examples" in eyeball.output("import", "wide.csv")
