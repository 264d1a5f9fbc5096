"""The quality and speed of Explore: python -m tests.benchmarks.exploring [REAL_DATA]"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from annotations.demo import DATA
from tests.benchmarks.harness import Results, peak_memory, predictions, seconds
from tests.support import patterns
from tests.support.server import Installation


def main():
    results = Results()
    for conditions in (1, 2):
        missed = np.mean([not patterns.planted_is_found(seed, conditions) for seed in range(300)])
        results.add(f"A planted slice of {conditions}, missed in 300 trials", 100 * missed, "%", 10)
    noise = np.mean([patterns.noise_gives_a_slice(seed) for seed in range(600)])
    results.add("Any slice in noise, in 600 trials", 100 * noise, "%", 5)
    with tempfile.TemporaryDirectory() as scratch, Installation(scratch) as eyeball:
        measure_speed(eyeball, results)
        rest = eyeball.rest()
        measure_image_similarity(rest, results)
        if len(sys.argv) > 1:
            measure_real_data(rest, Path(sys.argv[1]), results)
    sys.exit(bool(results.missed))


def measure_speed(eyeball, results):
    rng, frame = np.random.default_rng(0), predictions(100_000)
    for n in range(9):
        frame[f"x{n}"], frame[f"c{n}"] = (
            rng.normal(size=len(frame)),
            rng.integers(3 + 4 * n, size=len(frame)).astype(str) + "th",
        )
    frame.loc[
        (frame["x1"] > 1) & (frame["c0"] == "1th") & (rng.random(len(frame)) < 0.4), "prediction"
    ] = "none"
    frame.to_csv(eyeball.cwd / "wide.csv", index=False)
    eyeball.output("import", "wide.csv", "--eyeball", "all")
    rest = eyeball.serve().rest()
    with peak_memory(eyeball.family(eyeball.server)[1].pid) as peak:
        results.add(
            "Slices of 100,000 rows and 20 columns",
            seconds(lambda: rest.computed("runs/1/slices/")),
            "s",
            3,
        )
    assert rest.get("runs/1/slices/")["count"]
    results.add("The worker's peak memory", peak[0], "MB", 500)


def measure_similarity(sheet, members, name, results, target=50):
    shares = [
        patterns.rows_to_find_most(sheet, members, seed, f"{name} {seed}") for seed in range(10)
    ]
    results.add(
        f"Rows to find 80% of “{name}”, against random order", 100 * np.mean(shares), "%", target
    )


def measure_image_similarity(rest, results):
    sheet = rest.sheet(
        (DATA / "v1.parquet").read_bytes(), media=(DATA / "images.zip").read_bytes(), eyeball="all"
    )
    known = pd.read_parquet(DATA / "known.parquet").set_index("id").loc[sheet.ids(scope="all")]
    for flaw in ("blurry", "dark", "cropped"):
        measure_similarity(
            sheet, set(known.index[known[flaw]]), flaw, results, None if flaw == "cropped" else 50
        )


def measure_real_data(rest, folder, results):
    sheet = rest.sheet((folder / "banking77/v1_dev.csv").read_bytes(), eyeball="all")
    for topic in ("top_up", "transfer", "virtual_card"):
        members = {row["example"] for row in sheet.rows(scope="all") if topic in row["label"]}
        measure_similarity(sheet, members, topic, results, target=None)
    for name in ("mnist", "cifar10"):
        precision = patterns.suspects_precision(rest, folder / "label-errors", name)
        print(f"Average precision of the suspect labels of {name}: {precision:.4f}")


if __name__ == "__main__":
    main()
