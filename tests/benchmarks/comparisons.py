"""Time comparisons and the leaderboard: python -m tests.benchmarks.comparisons"""

import sys
import tempfile

import numpy as np

from tests.benchmarks.harness import Results, median_ms, peak_memory, predictions, seconds
from tests.support.server import Installation


def next_model(frame, seed):
    """Return shuffled predictions that fix half of the errors and break about 2% of the rows."""
    chance = np.random.default_rng(seed).random(len(frame))
    predicted = (
        frame["prediction"].where(chance > 0.5, frame["label"]).where(chance < 0.98, "neutral")
    )
    return frame.assign(prediction=predicted).sample(frac=1, random_state=seed)


def main():
    results = Results()
    for rows, eyeball_part in ((10_000, ""), (1_000_000, ""), (1_000_000, "all")):
        with tempfile.TemporaryDirectory() as scratch, Installation(scratch) as eyeball:
            measure(eyeball, rows, eyeball_part, results)
    sys.exit(results.missed)


def measure(eyeball, rows, eyeball_part, results):
    name, frame = f"{rows:,} rows{', all eyeball' * bool(eyeball_part)}", predictions(rows)
    for number, model in enumerate([frame, next_model(frame, 1), next_model(frame, 2)], 1):
        model.to_parquet(eyeball.cwd / f"v{number}.parquet")
        eyeball.output("import", f"v{number}.parquet", "--eyeball", eyeball_part)
    process = eyeball.start("compare", "v2", "v3")
    with peak_memory(process.pid) as peak:
        results.add(f"{name}: eyeball compare", seconds(process.wait), "s", 3)
    assert "Wrong in both" in process.log.read_text()
    results.add(f"{name}: its peak memory", peak[0], "MB", 1000)

    rest = eyeball.serve().rest()
    with peak_memory(eyeball.family(eyeball.server)[1].pid) as peak:
        results.add(f"{name}: compare by REST", seconds(lambda: rest.compare(1, 2)), "s", 3)
    results.add(f"{name}: the worker's peak memory", peak[0], "MB", 1000)
    rest.post("projects/1/objective/", optimise=[{"metric": "macro_f1"}], reason="A benchmark")
    ranking_time = seconds(lambda: rest.computed("projects/1/leaderboard/"))
    results.add(f"{name}: rank three by macro F1", ranking_time, "s")
    rest.computed("runs/2/dev-set/")
    browser = eyeball.signed_in_client()
    rows_against_v1 = "/api/v1/sheets/2/rows/?scope=all&against=1&other_right=true"
    for path in (
        "/runs/2/compare/",
        "/projects/1/leaderboard/",
        "/runs/2/dev-set/",
        rows_against_v1,
    ):
        assert "Working out" not in browser.get(path).text
        elapsed = median_ms(lambda _, path=path: browser.get(path).raise_for_status(), 15)
        results.add(f"{name}: GET {path.split('?')[0]}", elapsed, "ms", 200)


if __name__ == "__main__":
    main()
