"""Time imports of each format, and of photos: python -m tests.benchmarks.imports"""

import gzip
import io
import statistics
import sys
import tempfile
import time

import numpy as np
import pandas as pd
from PIL import Image

from tests.benchmarks.harness import Results, predictions, seconds
from tests.support import files
from tests.support.rest import Sheet
from tests.support.server import Installation

PHOTOS = 10_000


def formats(frame):
    """Return each format's content, and its target as a multiple of the CSV's import time."""
    csv = frame.to_csv(index=False).encode()
    return {
        "CSV": (csv, None),
        "CSV with gzip": (gzip.compress(csv, 6), 3),
        "Parquet": (frame.to_parquet(), 3),
        "JSON Lines": (frame.to_json(orient="records", lines=True).encode(), 3),
        "JSON records": (frame.to_json(orient="records").encode(), 3),
        "JSON columns": (frame.to_json().encode(), 3),
        "xlsx": (files.saved(frame, "to_excel", index=False, engine="xlsxwriter"), 10),
        "ods": (ods(frame), 10),
    }


def ods(frame):
    """Write the XML directly, as the libraries take minutes for this many rows."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in [frame.columns, *frame.to_numpy()]
    )
    return files.ods(rows)


def photos():
    """Return a zip of JPEG files, each 640 × 480 and about 45 kB."""
    rng, pictures = np.random.default_rng(0), []
    for _ in range(50):
        blobs = Image.fromarray(rng.integers(256, size=(30, 40, 3), dtype=np.uint8))
        blobs.resize((640, 480)).save(output := io.BytesIO(), "JPEG")
        pictures.append(output.getvalue())
    return files.zipped({f"{n}.jpg": pictures[n % 50] for n in range(PHOTOS)})


def main():
    results = Results()
    with tempfile.TemporaryDirectory() as scratch, Installation(scratch) as eyeball:
        rest = eyeball.serve().rest()
        rest.run()

        def import_seconds(content):
            return statistics.median(seconds(lambda: rest.run(content)) for _ in range(3))

        times = {}
        for name, (content, max_ratio) in formats(predictions(100_000)).items():
            times[name] = import_seconds(content)
            results.add(
                f"100,000 rows of {name}",
                times[name],
                "s",
                max_ratio and round(max_ratio * times["CSV"], 2),
            )
        large = predictions(1_000_000).to_csv(index=False).encode()
        results.add(
            "1,000,000 rows of CSV", import_seconds(large), "s", round(12 * times["CSV"], 2)
        )

        frame = pd.DataFrame(files.examples(PHOTOS, 1000, image=lambda n: f"{n}.jpg"))
        media = photos()
        accepted = rest.upload(rest.project(), frame.to_csv(index=False).encode(), media).json()
        uploaded = time.perf_counter()
        rest.finished(accepted["job"])
        sheet = Sheet(rest, rest.get(f"runs/{accepted['id']}/")["sheet"])
        rows = sheet.rows()
        for row in rows[:15]:
            rest.http.get(row["thumbnail"]).raise_for_status()
        sheet.tag([rows[0]["example"]], sheet.category("Blurry"))
        label = f"{PHOTOS:,} photos ({len(media) >> 20} MB): upload's end to first tag"
        results.add(label, time.perf_counter() - uploaded, "s", 3)
    sys.exit(results.missed)


if __name__ == "__main__":
    main()
