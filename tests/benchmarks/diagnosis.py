"""The Diagnose page with a large training set: python -m tests.benchmarks.diagnosis"""

import sys
import tempfile

from tests.benchmarks.harness import Results, median_ms, predictions, seconds
from tests.support.server import Installation


def main():
    results = Results()
    with tempfile.TemporaryDirectory() as scratch, Installation(scratch) as eyeball:
        rest = eyeball.serve().rest()
        browser = eyeball.signed_in_client()
        for rows in (10_000, 1_000_000):
            project = rest.project()
            for split, size, rate in (
                ("train", rows, 0.02),
                ("train_dev", 5000, 0.05),
                ("dev", 20_000, 0.1),
            ):
                frame = predictions(size, size, rate).assign(source=split)
                run = rest.run(frame.to_csv(index=False).encode(), project, name="v1", split=split)[
                    "id"
                ]
            points = [{"size": 2**n, "dev_error": 0.08 + 2 ** (-n / 2)} for n in range(6, 14)]
            rest.post(f"runs/{run}/curve/", points=points)
            rest.patch(f"projects/{project}/pipeline/", stages=[{"name": "One"}, {"name": "Two"}])
            first = seconds(lambda run=run: rest.computed(f"runs/{run}/diagnosis/"))
            results.add(f"{rows:,} training rows: the first diagnosis", first, "s")
            for path in (f"/runs/{run}/diagnose/", f"/api/v1/runs/{run}/diagnosis/"):
                assert "The problems are" in browser.get(path).text
                elapsed = median_ms(lambda _, path=path: browser.get(path), 15)
                results.add(f"{rows:,} training rows: GET {path}", elapsed, "ms", 100)
    sys.exit(results.missed)


if __name__ == "__main__":
    main()
