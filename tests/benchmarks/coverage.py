"""The coverage of the 95% confidence intervals: python -m tests.benchmarks.coverage"""

import statistics
import sys

from tests.support.coverage import METRICS, coverage

TRIALS = 1600

missed = False
for metric in METRICS:
    rates = coverage(metric, TRIALS)
    mean, worst = statistics.mean(rates.values()), min(rates, key=rates.get)
    covers = 0.93 <= mean <= 0.98 and rates[worst] >= 0.9
    missed |= not covers
    lowest = f"lowest {rates[worst]:.1%} at {worst[0]} rows and a share of {worst[1]}"
    print(f"{metric:<16} mean {mean:.1%}, {lowest}{'' if covers else ': MISSED'}", flush=True)
sys.exit(missed)
