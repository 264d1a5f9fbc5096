"""Generated inputs, timers, and a table of results against targets."""

import statistics
import threading
import time
from contextlib import contextmanager, suppress

import numpy as np
import pandas as pd
import psutil

SENTENCE = "the parcel came late and broken but support was quick to send a new one at no cost"
WORDS = SENTENCE.split()


def predictions(rows, seed=0, error_rate=0.1):
    """Return predictions on product reviews of 10 to 30 words, in three classes."""
    rng = np.random.default_rng(seed)
    texts = np.array(
        [" ".join(rng.choice(WORDS, rng.integers(10, 31))) for _ in range(5000)], object
    )
    classes = np.array(["positive", "negative", "neutral"], object)
    labels = rng.integers(3, size=rows)
    ids = "ex-" + pd.Series(range(rows)).astype(str)
    return pd.DataFrame(
        {
            "id": ids,
            "text": rng.choice(texts, rows) + " " + ids,
            "label": classes[labels],
            "prediction": classes[(labels + (rng.random(rows) < error_rate)) % 3],
            "confidence": rng.uniform(0.34, 1, rows).round(4),
            "source": rng.choice(["web", "mobile", "email"], rows),
        }
    )


def timed(action, *arguments):
    start = time.perf_counter()
    result = action(*arguments)
    return time.perf_counter() - start, result


def seconds(action):
    return timed(action)[0]


def median_ms(action, times=200):
    return 1000 * statistics.median(seconds(lambda n=n: action(n)) for n in range(times))


@contextmanager
def peak_memory(pid):
    """Yields a list whose one item is the process's largest resident size so far, in MB."""
    peak, done, process = [0.0], threading.Event(), psutil.Process(pid)

    def watch():
        with suppress(psutil.NoSuchProcess):
            while not done.wait(0.005):
                peak[0] = max(peak[0], process.memory_info().rss / 2**20)

    threading.Thread(target=watch, daemon=True).start()
    yield peak
    done.set()


class Results:
    def __init__(self):
        self.missed = False

    def add(self, label, value, unit, target=None):
        missed = target is not None and value > target
        self.missed |= missed
        verdict = "" if target is None else f"target {target} {unit}{': MISSED' if missed else ''}"
        print(f"{label:<58}{value:>8.{2 if unit == 's' else 1}f} {unit:<3} {verdict}", flush=True)
