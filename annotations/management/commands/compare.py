import json
import sys
from argparse import ArgumentParser
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Table

from annotations.actions.accounts.users import default_account
from annotations.errors import Refused
from annotations.management.base import EyeballCommand, add_project_argument, chosen_run
from annotations.models import Run
from annotations.wording.numbers import count, points, points_range, share

if TYPE_CHECKING:
    from annotations.results.comparisons import Comparison

# The exit code. It is not 1 (a failure) or 2 (wrong usage), so that a script can tell them apart.
DOES_NOT_PASS = 3
# A truncated file must not pass just because it has too few examples to look worse.
MIN_COVERAGE = 0.9
PASSING_VERDICTS = {"not-worse": ("better", "unclear"), "better": ("better",)}


class Command(EyeballCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("base", nargs="?", help="By default, the run before the new one")
        parser.add_argument("new", nargs="?", help="By default, the newest run")
        add_project_argument(parser)
        parser.add_argument(
            "--require",
            choices=list(PASSING_VERDICTS),
            default="not-worse",
            help=f"Exit with {DOES_NOT_PASS} unless the new run is this, and meets the thresholds",
        )
        parser.add_argument(
            "--same-dev", action="store_true", help="Files of errors only cover the same dev set"
        )
        parser.add_argument("--json", action="store_true", help="As REST gives it")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotations.actions.operations.run_analysis import compute_inline
        from annotations.queries.compare.comparisons import compare

        new = chosen_run(options["project"], options["new"])
        base = _base_run(new, options["base"])
        user, same_dev = default_account(), options["same_dev"]
        comparison = compute_inline(lambda: compare(base, new, user, same_dev))
        if options["json"]:
            self.stdout.write(json.dumps(asdict(comparison), indent=2))
        else:
            _print(comparison)
        reasons = list(comparison.other.out)
        if comparison.verdict not in PASSING_VERDICTS[options["require"]]:
            relation = "worse" if comparison.verdict == "worse" else "not clearly better"
            reasons.insert(0, f"It is {relation} than “{base.name}”.")
        compared, expected = comparison.examples or 0, comparison.base.examples or 0
        if compared < MIN_COVERAGE * expected:
            reasons.append(
                f"It covers only {compared:,} of the {expected:,} examples of “{base.name}”."
            )
        if reasons:
            self.stderr.write(f"“{new.name}” does not pass. {' '.join(reasons)}")
            sys.exit(DOES_NOT_PASS)


def _base_run(new: Run, name: str | None) -> Run:
    from annotations.queries.compare.comparisons import previous_run

    base = new.project.runs.filter(name=name).first() if name else previous_run(new)
    if base is None:
        named = f"no run named “{name}”" if name else "no other run with a dev split"
        raise Refused(f"The project “{new.project.name}” has {named}.")
    return base


def _print(comparison: "Comparison") -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(comparison.headline, style="bold")
    console.print(*comparison.basis, end="\n\n")
    headings = ("", "Fixed", "Broken", "Wrong in both", "Change in error, points")
    table = Table(*headings, box=None, pad_edge=False)
    for name, part in (("Dev", comparison), ("Blackbox", comparison.blackbox)):
        if part:
            change = f"{points(part.difference)}  {points_range(part.difference)}"
            table.add_row(name, *map(count, (part.fixed, part.broken, part.both_wrong)), change)
    console.print(table)
    if (gains := comparison.categories) and gains.results:
        table = Table("Category", "Promised, points", "Gained", "Fixed", box=None, pad_edge=False)
        rows = [(gain.name, gain.promised, gain) for gain in gains.results]
        for name, promised, errors in [*rows, ("All sampled errors", None, gains.all)]:
            fixed = f"{errors.fixed} of {errors.rows}  {share(errors.share_fixed)}"
            table.add_row(name, points(promised), points(errors.gained), fixed)
        caveat = " So far: that sample is not fully checked." if gains.provisional else ""
        console.print("", table, f"These are rows that the team has seen.{caveat}", sep="\n")
    if comparison.on_labels:
        console.print("\nCould wrong labels reverse the ranking?", comparison.on_labels)
