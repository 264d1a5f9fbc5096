"""The CPU time of one tag in a project's first run, with the jobs that follow from it.

uv run pytest -s tests/benchmarks/many_runs.py
"""

import statistics
import time

import pytest

from annotations.tasks.workers import run_queued_jobs
from tests.support import files
from tests.support.rest import Sheet


def cpu_ms(action):
    start = time.process_time()
    action()
    return 1000 * (time.process_time() - start)


@pytest.mark.parametrize("runs", [10, 100])
def test_a_tag_in_the_first_run(owner, project, runs):
    def import_run(number):
        run = owner.upload(project, files.predictions(300 + number, 100)).json()["id"]
        run_queued_jobs("bulk")
        return Sheet(owner, owner.get(f"runs/{run}/")["sheet"])

    first = import_run(0)
    ids, blurry = first.ids(), first.category("Blurry")
    first.review(ids)
    # Each later sheet starts with a copy of those 100 reviews.
    sheets = [import_run(number) for number in range(1, runs)]
    owner.work()

    def tag(example):
        first.tag([example], blurry)
        owner.work()

    tagging = statistics.median(cpu_ms(lambda example=example: tag(example)) for example in ids[:3])
    reading = cpu_ms(sheets[-2].rows)
    print(f"\n{runs} runs: a tag {tagging:.0f} ms, then reading an older run {reading:.0f} ms")
    assert len(sheets[-2].ids(category=blurry)) == 3
