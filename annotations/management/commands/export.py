import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.actions.accounts.users import default_account
from annotations.management.base import EyeballCommand, add_sheet_arguments, chosen_sheet


class Command(EyeballCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="By default, standard output")
        parser.add_argument(
            "--format", help="csv, xlsx, jsonl or parquet; by default, the file's suffix"
        )
        parser.add_argument("--scope", choices=["sample", "all"], default="sample")
        add_sheet_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from annotations.actions.findings.reports import update_reports
        from annotations.actions.operations.run_analysis import compute_and_save
        from annotations.formats.writers.registry import writer_for
        from annotations.queries.sheets.exports import export_sheet
        from annotations.queries.sheets.selection import RowFilter, select

        file: Path | None = options["file"]
        suffix = options["format"] or (file.suffix[1:].lower() if file else "csv")
        write, _ = writer_for(suffix)
        sheet, row_filter = chosen_sheet(options), RowFilter(scope=options["scope"])
        if suffix == "xlsx" and (losses := update_reports(sheet.split)):
            compute_and_save(losses)
            update_reports(sheet.split)
        reader = default_account()
        chunks = write(export_sheet(sheet, reader, select(sheet, reader, row_filter), suffix))
        if file is None:
            sys.stdout.buffer.writelines(chunks)
            return
        # The file gets its real name only once it is complete.
        partial_path = file.with_name(f"{file.name}.part")
        with partial_path.open("wb") as output:
            output.writelines(chunks)
        partial_path.replace(file)
