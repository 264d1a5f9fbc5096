import json
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from annotations.management.base import EyeballCommand
from annotations.management.importing import add_import_arguments, import_file
from annotations.queries.projects.runs import describe_run


class Command(EyeballCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="CSV, xlsx, ods, JSON, JSON Lines or Parquet")
        parser.add_argument("--json", action="store_true", help="Print the run as REST does")
        add_import_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        run, outcome = import_file(options)
        if options["json"]:
            self.stderr.write(outcome, style_func=str)
            self.stdout.write(json.dumps(asdict(describe_run(run)), indent=2))
        else:
            self.stdout.write(outcome)
