import json
import sys
from argparse import ArgumentParser
from typing import Any

from rich.console import Console
from rich.table import Table

from annotations.actions.accounts.users import default_account
from annotations.errors import Refused
from annotations.management.base import EyeballCommand, add_project_argument, chosen_run
from annotations.models import Run
from annotations.wording.numbers import count, points, points_range, share

# Apart from 1 for a failure and 2 for wrong usage, so that a script can tell them apart.
GATE_CLOSED = 3
# A file that was cut short must not pass for want of evidence against it.
LEAST_COVERAGE = 0.9
PASSING = {"not-worse": ("better", "unclear"), "better": ("better",)}


class Command(EyeballCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("base", nargs="?", help="By default, the run before the new one")
        parser.add_argument("new", nargs="?", help="By default, the newest run")
        add_project_argument(parser)
        parser.add_argument(
            "--require",
            choices=list(PASSING),
            default="not-worse",
            help=f"Exit with {GATE_CLOSED} unless the new run is this, and meets the thresholds",
        )
        parser.add_argument(
            "--same-dev", action="store_true", help="Files of errors only cover the same dev set"
        )
        parser.add_argument("--json", action="store_true", help="As REST gives it")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotations.actions.operations.run_analysis import compute_inline
        from annotations.queries.compare.comparisons import compare

        new = chosen_run(options["project"], options["new"])
        base = _base_for(new, options["base"])
        found = compute_inline(lambda: compare(base, new, default_account(), options["same_dev"]))
        if options["json"]:
            self.stdout.write(json.dumps(found, indent=2))
        else:
            _print(found)
        reasons = found["other"]["out"]
        if found["verdict"] not in PASSING[options["require"]]:
            worse = found["verdict"] == "worse"
            reasons = [
                f"It is {'worse' if worse else 'not clearly better'} than “{base.name}”.",
                *reasons,
            ]
        compared, expected = found["examples"] or 0, found["base"]["examples"] or 0
        if compared < LEAST_COVERAGE * expected:
            reasons.append(
                f"It covers only {compared:,} of the {expected:,} examples of “{base.name}”."
            )
        if reasons:
            self.stderr.write(f"“{new.name}” does not pass. {' '.join(reasons)}")
            sys.exit(GATE_CLOSED)


def _base_for(new: Run, name: str | None) -> Run:
    from annotations.queries.compare.comparisons import previous_run

    base = new.project.runs.filter(name=name).first() if name else previous_run(new)
    if base is None:
        named = f"no run named “{name}”" if name else "no other run with a dev split"
        raise Refused(f"The project “{new.project.name}” has {named}.")
    return base


def _print(found: dict[str, Any]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(found["headline"], style="bold")
    console.print(*found["basis"], end="\n\n")
    table = Table(
        "", "Fixed", "Broken", "Wrong in both", "Change in error, points", box=None, pad_edge=False
    )
    for name, part in (("Dev", found), ("Blackbox", found["blackbox"])):
        if part:
            counts = (count(part[each]) for each in ("fixed", "broken", "both_wrong"))
            table.add_row(
                name, *counts, f"{points(part['difference'])}  {points_range(part['difference'])}"
            )
    console.print(table)
    if found["categories"] and found["categories"]["results"]:
        table = Table("Category", "Promised, points", "Gained", "Fixed", box=None, pad_edge=False)
        for line in [*found["categories"]["results"], found["categories"]["all"]]:
            fixed = f"{line['fixed']} of {line['rows']}  {share(line['share_fixed'])}"
            name = line.get("name", "All sampled errors")
            table.add_row(name, points(line.get("promised")), points(line["gained"]), fixed)
        state = " So far: that sample is not fully checked." * found["categories"]["provisional"]
        console.print("", table, f"These are rows that the team has seen.{state}", sep="\n")
    if found["on_labels"]:
        console.print("\nCould wrong labels reverse the ranking?", found["on_labels"])
