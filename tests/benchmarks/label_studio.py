"""Compare with Label Studio: python -m tests.benchmarks.label_studio --peer PROGRAM

Install the peer in an environment of its own:

    uv venv PEER
    uv pip install --python PEER --compile-bytecode label-studio==1.23.2

PROGRAM is then PEER/bin/label-studio. Both import the same file. Eyeball's sheet holds only errors,
so its later steps use a copy with every prediction wrong, to have as many rows as the peer.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.compared_tools import Eyeball, LabelStudio
from tests.benchmarks.harness import predictions
from tests.benchmarks.workload import ANNOTATORS, MIN_ROWS, Workload

# Each step's label, unit and target: how many times better than Label Studio Eyeball should be.
TABLE = {
    "start": ("First start", "s", 8),
    "load": ("Import", "s", 15),
    "page": ("A page of 100 rows", "ms", 10),
    "filtered": ("A filtered and sorted page", "ms", 20),
    "save": ("Save two tags and a comment", "ms", 12),
    "team": (f"{ANNOTATORS} annotators at once", "saves/s", 15),
    "export": ("Export every row as CSV", "s", 150),
    "memory": ("Peak memory, all processes", "MB", 2),
}
DECIMALS = {"s": 3, "ms": 1, "saves/s": 1, "MB": 0}


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rows", type=int, default=100_000, help="The targets are for 100,000")
    against = parser.add_mutually_exclusive_group(required=True)
    against.add_argument("--peer", metavar="PROGRAM", help="The path of label-studio")
    against.add_argument("--alone", action="store_true", help="Time only Eyeball")
    arguments = parser.parse_args()
    if arguments.rows < MIN_ROWS:
        parser.error(f"--rows must be at least {MIN_ROWS}")
    if arguments.peer is not None:
        program = shutil.which(arguments.peer) or parser.error(
            f"“{arguments.peer}” is not a program"
        )
        arguments.peer = Path(program).absolute()
    return arguments


def print_row(label, cells, verdict=""):
    print(f"{label:<30}{''.join(f'{cell:>16}' for cell in cells)}{verdict}")


def report(measurements, workloads):
    """Print the table, Eyeball first, and return whether Eyeball missed a target."""
    ours, compared = workloads[0], len(workloads) == 2
    missed = bool(ours.lost or ours.failed)
    heading = f"{'Ratio':>10}  Target" if compared else ""
    print_row(f"{len(ours.frame):,} rows", [workload.tool.name for workload in workloads], heading)
    for step, (label, unit, target) in TABLE.items():
        values, verdict = [by_step[step] for by_step in measurements], ""
        if compared:
            ratio = values[0] / values[1] if unit == "saves/s" else values[1] / values[0]
            missed |= ratio < target
            verdict = f"{ratio:>9.1f}×  {target}×{': MISSED' if ratio < target else ''}"
        print_row(label, [f"{value:.{DECIMALS[unit]}f} {unit}" for value in values], verdict)
    for label, counts in [
        ("Saves that failed", [len(workload.failed) for workload in workloads]),
        ("Acknowledged saves lost", [workload.lost for workload in workloads]),
    ]:
        print_row(label, counts, f"{'':>10}  none{': MISSED' if counts[0] else ''}")
    print_row("Acknowledged saves checked", [len(workload.acknowledged) for workload in workloads])
    return missed


def main():
    arguments = parse_arguments()
    frame = predictions(arguments.rows)
    with tempfile.TemporaryDirectory() as scratch:
        tools = [Eyeball(Path(scratch, "eyeball"))]
        if arguments.peer:
            tools.append(LabelStudio(Path(scratch, "peer"), arguments.peer))
        workloads, measurements = [Workload(tool, frame) for tool in tools], []
        for workload in workloads:
            with workload.tool:
                measurements.append(workload.measure())
    sys.exit(report(measurements, workloads))


if __name__ == "__main__":
    main()
