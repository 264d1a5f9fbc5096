import sys
from argparse import ArgumentParser
from typing import Any

from annotations.management.base import EyeballCommand
from annotations.models import Job
from annotations.queries.operations.readiness import readiness


class Command(EyeballCommand):
    upgrades_first = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--lane", choices=list(Job.LANES), help="Of the workers, only this one")

    def handle(self, *args: Any, **options: Any) -> None:
        parts = readiness([options["lane"]] if options["lane"] else list(Job.LANES))
        for name, ready in parts.items():
            self.stdout.write(f"{name}: {'ok' if ready else 'not ready'}")
        sys.exit(not all(parts.values()))
