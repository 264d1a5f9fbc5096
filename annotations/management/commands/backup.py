from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.errors import Refused
from annotations.management.base import EyeballCommand
from annotations.models import Project


class Command(EyeballCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="The zip to write")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotations.actions.operations.backups import back_up

        if not Project.objects.exists():
            raise Refused(
                "There is no project to back up. Check EYEBALL_DATA_DIR and EYEBALL_DATABASE_URL."
            )
        back_up(options["file"])
        self.stdout.write(
            f"Saved {options['file']}, with sealed examples and password hashes. Projects: "
            f"{Project.objects.filter(deleted_at=None).count()}."
        )
