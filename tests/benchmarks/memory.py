"""Peak memory on files with long rows: python -m tests.benchmarks.memory"""

import io
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tests.benchmarks.harness import WORDS, Results, peak_memory
from tests.support import files
from tests.support.rest import Sheet
from tests.support.server import Installation

TARGET_MB = 700
ROWS, ROW_BYTES = 5000, 200_000


def long_texts():
    """Nine rows in ten are errors, so the sheet holds nearly all of the text."""
    words = " ".join(np.random.default_rng(0).choice(WORDS, ROW_BYTES // 2))
    rows = files.examples(ROWS, ROWS * 9 // 10, tokens=lambda n: n)
    return pd.DataFrame(rows).assign(text=[f"{n} {words[n : n + ROW_BYTES]}" for n in range(ROWS)])


def repeated_prompt():
    """A small Parquet file with the same prompt of 50 KB in each of 50,000 rows."""
    table = pa.Table.from_pylist(files.examples(50_000, 25_000))
    prompts = pa.DictionaryArray.from_arrays(np.zeros(50_000, np.int32), ["word " * 10_000])
    pq.write_table(
        table.append_column("prompt", prompts), output := io.BytesIO(), store_schema=False
    )
    return output.getvalue()


def measure(results, name, content, all_steps=False):
    """Use a new server, so that memory which an earlier case left allocated is not counted."""
    with tempfile.TemporaryDirectory() as scratch, Installation(scratch) as eyeball:
        rest = eyeball.serve().rest()
        rest.run()

        @contextmanager
        def step(label):
            with ExitStack() as stack:
                family = eyeball.family(eyeball.server)
                peaks = [stack.enter_context(peak_memory(process.pid)) for process in family]
                start = time.perf_counter()
                yield
            label = f"{name}: {label} ({time.perf_counter() - start:.1f} s)"
            results.add(label, max(peaks)[0], "MB", TARGET_MB)

        def download(path):
            with rest.http.stream("GET", path, params={"scope": "all"}) as response:
                for _ in response.raise_for_status().iter_raw():
                    pass

        with step("import"):
            project = rest.project("Long rows")
            job = rest.finished(rest.upload(project, content, eyeball="all").json()["job"])
        if job["error"]:
            print(f"  Refused: {job['error']}")
        if not all_steps:
            return
        sheet = Sheet(rest, rest.get(f"runs/{job['run']}/")["sheet"])
        with step("first page of rows"):
            sheet.tag(sheet.ids(limit=100), sheet.category("Long"))
        with step("search"):
            sheet.rows(scope="all", search="not there")
        with step("Explore"):
            rest.computed(f"runs/{job['run']}/slices/")
        for suffix in ("csv", "jsonl", "parquet", "xlsx"):
            with step(f"export sheet, {suffix}"):
                download(f"{sheet.path}export.{suffix}")
        with step("export run, csv"):
            download(f"runs/{job['run']}/export.csv")
        with step("next run, with tags"):
            rest.run(content, project, name="v2")


def main():
    results, frame = Results(), long_texts()
    measure(results, "200 KB rows, CSV", frame.to_csv(index=False).encode(), all_steps=True)
    measure(
        results, "200 KB rows, JSON Lines", frame.to_json(orient="records", lines=True).encode()
    )
    measure(results, "200 KB rows, Parquet", frame.to_parquet())
    answers = frame.assign(prediction=frame["text"]).drop(columns="text")
    measure(results, "200 KB predictions", answers.to_csv(index=False).encode())
    measure(results, "Repeated prompt, Parquet", repeated_prompt())
    measure(results, "Repeated cells, ods", files.repeated_ods(rows=900_000, columns=100))
    sys.exit(results.missed)


if __name__ == "__main__":
    main()
