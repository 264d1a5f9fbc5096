"""Time reports and their pages: python -m tests.benchmarks.findings"""

import sys
import tempfile

from tests.benchmarks.harness import Results, median_ms, predictions
from tests.support.server import Installation

# Run by `eyeball shell`, this times the same work as a worker's report job.
COMPUTE = """
import statistics, time
from annotations.actions.findings.reports import update_reports
from annotations.models import Report, Sheet
times = []
for _ in range(15):
    Report.objects.all().delete()
    start = time.perf_counter()
    update_reports(Sheet.objects.get(id={sheet}).split)
    times.append(time.perf_counter() - start)
print(1000 * statistics.median(times))
"""


def tag_sample(sheet, categories, rows):
    """Tag the categories about equally often, which is the slowest case for the bootstrap."""
    sheet.rest.post(f"{sheet.path}draw/", size=rows)
    ids = sheet.ids()
    for n, category in enumerate(categories):
        sheet.tag(ids[n % 10 :: 10], category)
    sheet.review(ids)


def main():
    results = Results()
    with tempfile.TemporaryDirectory() as scratch, Installation(scratch) as eyeball:
        rest = eyeball.serve().rest()
        browser = eyeball.signed_in_client()
        for rows in (10_000, 1_000_000):
            sheet = rest.sheet(predictions(rows).to_csv(index=False).encode(), eyeball="all")
            categories = [sheet.category(f"Category {n}") for n in range(30)]

            def time_report(label, target, sheet=sheet, rows=rows):
                assert not sheet.report()["provisional"]
                elapsed = eyeball.output(
                    "shell", "--no-imports", "-c", COMPUTE.format(sheet=sheet.id)
                )
                results.add(f"{rows:,} rows: compute {label}", float(elapsed), "ms", target)

            tag_sample(sheet, categories, 500)
            time_report("500 rows by 30 categories", 100)
            tag_sample(sheet.controls(), categories, 500)
            time_report("the same with 500 controls", None)
            sheet.report()
            rest.computed(f"runs/{sheet.run}/diagnosis/")
            joint = "&".join(f"category={category}" for category in categories[:3])
            paths = [f"/sheets/{sheet.id}/{page}/" for page in ("findings", "review", "labels")]
            paths += [
                f"/api/v1/{sheet.path}{name}"
                for name in ("report/", "report.html", f"what-if/?{joint}")
            ]
            for path in paths:
                elapsed = median_ms(lambda _, path=path: browser.get(path).raise_for_status(), 15)
                results.add(f"{rows:,} rows: GET {path.split('?')[0]}", elapsed, "ms", 200)
    sys.exit(results.missed)


if __name__ == "__main__":
    main()
