"""One round of error analysis, timed and checked in the same way for each tool."""

import csv
import io
import itertools
import random
import statistics
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
import psutil

from tests.benchmarks.compared_tools import CATEGORIES, PAGE
from tests.benchmarks.harness import predictions, seconds, timed

ANNOTATORS = 20
SAVES_EACH = 50
REPEATS = 100
STEP_TIME_LIMIT = 10  # seconds after which a step starts no more requests
MIN_ROWS = 2000  # a row for each save, and five full pages of each class


def until_time_limit(items):
    deadline = time.monotonic() + STEP_TIME_LIMIT
    return itertools.takewhile(lambda _: time.monotonic() < deadline, items)


@contextmanager
def peak_memory_of_all(tool):
    """Yields a list whose one item is the largest sum of the server's resident sizes, in MB."""
    peak, done = [0.0], threading.Event()

    def watch():
        family = []
        for tick in itertools.count():
            if done.wait(0.01):
                return
            with suppress(psutil.NoSuchProcess):
                # Finding children reads every process of the machine, so it is done less often.
                if tool.server and tick % 50 == 0:
                    family = tool.family(tool.server)
                peak[0] = max(peak[0], sum(process.memory_info().rss for process in family) / 2**20)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


class Workload:
    def __init__(self, tool, frame):
        self.tool, self.frame = tool, frame
        self.acknowledged, self.failed = {}, []
        self.unsaved = random.Random(0).sample(range(len(frame)), len(frame))

    def measure(self):
        """Return each step's measurement, by the step's name."""
        steps = [self.start, self.load, self.page, self.filtered, self.save, self.team, self.export]
        measurements = {}
        with peak_memory_of_all(self.tool) as peak:
            for step in steps:
                print(f"{self.tool.name}: {step.__name__}", file=sys.stderr, flush=True)
                measurements[step.__name__] = step()
        return measurements | {"memory": peak[0]}

    def start(self):
        return seconds(self.tool.first_start)

    def load(self):
        """Time one import, after a small warm-up. More copies would slow the later steps."""
        self.owner = self.tool.sign_in()
        for name, frame in [("Warm-up", predictions(PAGE)), ("Reviews", self.frame)]:
            self.tool.new_project(name)
            elapsed, response = timed(self.tool.import_file, frame.to_csv(index=False).encode())
            assert self.tool.read_import(response) == len(frame)
        self.rows = self.tool.open_rows(response, self.frame)
        return elapsed

    def page(self):
        view, times = self.tool.view(), []
        for n in until_time_limit(range(1 + REPEATS)):
            elapsed, _ = self._page(view, n % 10, len(self.frame))
            times.append(elapsed)
        return 1000 * statistics.median(times[1:] or times)

    def filtered(self):
        """Cycle through classes and sort directions, so that no request repeats the last."""
        views, times = [], []
        for label, rows in self.frame.groupby("label"):
            for descending in (True, False):
                confidences = sorted(rows["confidence"], reverse=descending)
                views.append((self.tool.view(label, descending), label, confidences))
        for n in until_time_limit(range(1 + REPEATS)):
            view, label, confidences = views[n % len(views)]
            number = n // len(views) % 5
            elapsed, rows = self._page(view, number, len(confidences))
            assert {row["label"] for row in rows} == {label}
            assert [float(row["confidence"]) for row in rows] == confidences[PAGE * number :][:PAGE]
            times.append(elapsed)
        return 1000 * statistics.median(times[1:] or times)

    def save(self):
        times = [
            self._save(self.owner, row) for row in until_time_limit(self._take_unsaved(1 + REPEATS))
        ]
        assert not self.failed, self.failed
        return 1000 * statistics.median(times[1:] or times)

    def team(self):
        """Return acknowledged saves a second. Annotators have their own rows, and never retry."""
        clients = [self.tool.annotator(f"annotator{n}") for n in range(ANNOTATORS)]
        shares = [self._take_unsaved(SAVES_EACH) for _ in clients]
        before = len(self.acknowledged)

        def annotate(http, rows):
            for row in until_time_limit(rows):
                self._save(http, row)

        with ThreadPoolExecutor(ANNOTATORS) as pool:
            elapsed = seconds(lambda: list(pool.map(annotate, clients, shares)))
        return (len(self.acknowledged) - before) / elapsed

    def export(self):
        """Time the export, and count the acknowledged saves that it lacks."""
        exports = [timed(self.tool.export) for _ in until_time_limit(range(5))]
        rows = list(csv.DictReader(io.StringIO(exports[-1][1].decode())))
        # A text ends with its row's id. The peer puts its own numbers in the id column.
        texts = self.frame["text"]
        assert sorted(row["text"] for row in rows) == sorted(texts)
        marks = {row["text"]: self.tool.read_marks(row) for row in rows}
        self.lost = sum(marks[texts[row]] != saved for row, saved in self.acknowledged.items())
        return statistics.median(elapsed for elapsed, _ in exports)

    def _page(self, view, number, expected):
        elapsed, response = timed(self.tool.page, view, number)
        count, rows = self.tool.read_page(response.raise_for_status().json())
        assert (count, len(rows)) == (expected, PAGE)
        return elapsed, rows

    def _take_unsaved(self, count):
        return [self.unsaved.pop() for _ in range(count)]

    def _save(self, http, row):
        tags, comment = random.Random(row).sample(CATEGORIES, 2), f"A remark on row {row}"
        try:
            elapsed, response = timed(self.tool.save, http, self.rows[row], tags, comment)
            response.raise_for_status()
        except httpx.HTTPError as failure:
            self.failed.append(failure)
            return None
        self.acknowledged[row] = set(tags), comment
        return elapsed
