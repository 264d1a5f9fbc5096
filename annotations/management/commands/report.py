import json
import sys
from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Table

from annotations.actions.accounts.users import default_account
from annotations.management.base import EyeballCommand, add_sheet_arguments, chosen_sheet
from annotations.wording.numbers import change, percent, points, points_range, share, share_range

if TYPE_CHECKING:
    from annotations.queries.findings.findings import Findings


class Command(EyeballCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add_sheet_arguments(parser)
        parser.add_argument("--format", choices=["table", "json", "md", "html"], default="table")
        parser.add_argument(
            "--json", dest="format", action="store_const", const="json", help="As REST gives it"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from annotations.actions.findings.handoff import report_file
        from annotations.actions.findings.reports import current_report
        from annotations.actions.operations.run_analysis import compute_inline
        from annotations.queries.findings.findings import Findings

        sheet, user = chosen_sheet(options), default_account()
        report = compute_inline(lambda: current_report(sheet, user))
        if options["format"] == "json":
            self.stdout.write(json.dumps(report, indent=2, default=vars))
        elif options["format"] == "table":
            _print(Findings(sheet, user, report, ""))
        else:
            text = compute_inline(lambda: report_file(sheet, user, options["format"]))
            sys.stdout.buffer.write(text.encode())


def _print(findings: "Findings") -> None:
    sheet, conclusions, metric = findings.sheet, findings.conclusions, findings.report.metric
    console = Console(markup=False, emoji=False, highlight=False)
    rate = findings.split_summary.error_rate
    error = percent(rate) if rate else "unknown"
    console.print(f"{sheet.project.name} / {sheet.split.run.name}: dev error {error}")
    console.print(f"\n{conclusions.headline}", style="bold")
    console.print(*conclusions.caveats, end="\n\n")
    gains = ["Likely gain"] if findings.has_gain else []
    metrics = [metric] if metric and metric.score else []
    headings = ["Ceiling, points", *gains, *(f"In {metric.name}" for metric in metrics)]
    table = Table("Category", "Tagged", "Share", *headings, box=None, pad_edge=False)
    for line in findings.lines:
        stats = line.stats
        rates = [stats.ceiling, line.gain] if gains else [stats.ceiling]
        table.add_row(
            line.name + " (a rule)" * bool(line.category and line.category["rule"]),
            f"{stats.tagged} of {stats.checked}",
            f"{share(stats.share):>4}  {share_range(stats.share)}",
            *(f"{points(rate):>4}  {points_range(rate)}" for rate in rates),
            *(change(line.metric_ceiling, metric.is_rate) for metric in metrics),
        )
    console.print(table)
    for part in findings.parts:
        console.print(f"\n{part.title}", part.answer)
    console.print("\nAre the labels worth fixing?", *conclusions.labels)
    if sign_off := findings.sign_off:
        console.print(f"Signed off by {sign_off['username']}: {sign_off['note']}")
    else:
        console.print("Next step:", conclusions.next_step)
