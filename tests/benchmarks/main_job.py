"""Time importing, tagging and exporting: python -m tests.benchmarks.main_job [--ten-million]"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.harness import Results, median_ms, peak_memory, predictions, seconds
from tests.support.server import Installation


def import_by_rest(results, eyeball, rest, file, label, target=None, memory=None):
    with peak_memory(eyeball.family(eyeball.server)[1].pid) as peak, file.open("rb") as content:
        results.add(f"Import {label}, REST", seconds(lambda: rest.run(content)), "s", target)
    if memory:
        results.add("  peak memory of the worker", peak[0], "MB", memory)


def import_by_command(results, eyeball, file, label, target=None, memory=None):
    process = eyeball.start("import", file, "--project", label)
    with peak_memory(process.pid) as peak:
        results.add(f"Import {label}, command", seconds(process.wait), "s", target)
    assert process.returncode == 0, process.log.read_text()
    if memory:
        results.add("  peak memory", peak[0], "MB", memory)


def measure_sheet(results, sheet, name):
    rest, ids, category = sheet.rest, sheet.ids(), sheet.category("Late delivery")

    def tag(n):
        sheet.edit({"example": ids[n % 100], "category": category, "value": n < 100}, key=f"{n}")

    def page(_, **query):
        rest.http.get(f"{sheet.path}rows/", params=query).raise_for_status()

    results.add(f"{name}: save a tag", median_ms(tag), "ms", 10)
    sheet.review(ids)
    sheet.report()
    results.add(f"{name}: a page of 100 rows", median_ms(page), "ms", 20)
    searched = partial(page, scope="all", search="late and", ordering="-confidence")
    results.add(f"{name}: a searched and sorted page", median_ms(searched, 50), "ms")
    results.add(
        f"{name}: export every row as CSV", median_ms(lambda _: sheet.export(scope="all"), 5), "ms"
    )


def main():
    results = Results()
    with tempfile.TemporaryDirectory() as scratch, Installation(scratch) as eyeball:
        folder = Path(scratch)
        results.add("eyeball --help", seconds(lambda: eyeball.output("--help")), "s")
        results.add("First start", seconds(eyeball.serve), "s", 5)
        rest = eyeball.rest()
        rest.run()

        frame = predictions(100_000)
        frame.to_csv(folder / "small.csv", index=False)
        import_by_rest(results, eyeball, rest, folder / "small.csv", "100,000 rows of CSV", 1)
        import_by_command(results, eyeball, folder / "small.csv", "100,000 rows of CSV")
        measure_sheet(results, rest.sheet((folder / "small.csv").read_bytes()), "500 errors")

        predictions(1_000_000).to_csv(folder / "large.csv", index=False)
        import_by_rest(
            results, eyeball, rest, folder / "large.csv", "1,000,000 rows of CSV", 10, 600
        )
        import_by_command(results, eyeball, folder / "large.csv", "1,000,000 rows of CSV", 10, 600)
        measure_sheet(
            results,
            rest.sheet((folder / "large.csv").read_bytes(), eyeball="all"),
            "100,000 errors",
        )
        if "--ten-million" in sys.argv:
            for part in range(10):
                frame = predictions(1_000_000, seed=part)
                frame["id"] += f"-{part}"
                frame.to_csv(folder / "huge.csv", index=False, mode="a", header=not part)
            label = "10,000,000 rows of CSV"
            import_by_command(results, eyeball, folder / "huge.csv", label, memory=2000)
    sys.exit(results.missed)


if __name__ == "__main__":
    main()
