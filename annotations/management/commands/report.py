import json
import sys
from argparse import ArgumentParser
from typing import Any

from rich.console import Console
from rich.table import Table

from annotations.actions.accounts.users import default_account
from annotations.management.base import EyeballCommand, add_sheet_arguments, chosen_sheet
from annotations.wording.numbers import change, percent, points, points_range, share, share_range


class Command(EyeballCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add_sheet_arguments(parser)
        parser.add_argument("--format", choices=["table", "json", "md", "html"], default="table")
        parser.add_argument(
            "--json", dest="format", action="store_const", const="json", help="As REST gives it"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from annotations.actions.findings.handoff import report_file
        from annotations.actions.findings.reports import compute_reports
        from annotations.actions.operations.run_analysis import compute_inline
        from annotations.analyses.findings.metric_ceilings import losses_for
        from annotations.queries.findings.findings import findings_of
        from annotations.queries.findings.reports import stored_report

        sheet, user = chosen_sheet(options), default_account()
        compute_inline(lambda: losses_for(sheet.split))
        if stored_report(sheet, user).stale:
            compute_reports(sheet.split)
        report = stored_report(sheet, user).figures or {}
        if options["format"] == "json":
            self.stdout.write(json.dumps(report, indent=2))
        elif options["format"] == "table":
            _print(findings_of(sheet, user, report, ""))
        else:
            text = compute_inline(lambda: report_file(sheet, user, options["format"]))
            sys.stdout.buffer.write(text.encode())


def _print(findings: dict[str, Any]) -> None:
    sheet, conclusions = findings["sheet"], findings["conclusions"]
    console = Console(markup=False, emoji=False, highlight=False)
    rate = findings["measured"].error_rate
    error = percent(rate) if rate else "unknown"
    console.print(f"{sheet.project.name} / {sheet.split.run.name}: dev error {error}")
    console.print(f"\n{conclusions.headline}", style="bold")
    console.print(*conclusions.basis, end="\n\n")
    gains = ["Likely gain"] if findings["has_gain"] else []
    metrics = [each for each in [findings["report"]["metric"]] if each and each["score"]]
    headings = ["Ceiling, points", *gains, *(f"In {each['name']}" for each in metrics)]
    table = Table("Category", "Tagged", "Share", *headings, box=None, pad_edge=False)
    for line in findings["lines"]:
        rates = [line["ceiling"], *(line.get("gain") for _ in gains)]
        table.add_row(
            line["name"] + " (a rule)" * bool(line.get("rule")),
            f"{line['tagged']} of {line['checked']}",
            f"{share(line['share']):>4}  {share_range(line['share'])}",
            *(f"{points(each):>4}  {points_range(each)}" for each in rates),
            *(change(line["in_metric"], each["is_rate"]) for each in metrics),
        )
    console.print(table)
    for part in findings["parts"]:
        console.print(f"\n{part['title']}", part["answer"])
    console.print("\nAre the labels worth fixing?", *conclusions.labels)
    if signed := findings["sign_off"]:
        console.print(f"Signed off by {signed['username']}: {signed['note']}")
    else:
        console.print("Next step:", conclusions.next_step)
