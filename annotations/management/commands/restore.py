from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.errors import Refused
from annotations.management.base import EyeballCommand
from annotations.management.upgrading import migration_lock, needs_migration, upgrade
from annotations.models import Project
from annotations.queries.operations.storage_identity import WrongStorage


class Command(EyeballCommand):
    upgrades_first = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="A zip from “eyeball backup”")
        parser.add_argument(
            "--reuse-files", action="store_true", help="Take over the files that the storage holds"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from annotations.actions.operations.restoring import check_no_project, open_archive, restore

        needs_migration()  # This refuses a database from a newer version.
        check_no_project()
        with open_archive(options["file"]) as archive:
            if not options["reuse_files"]:
                _claim_storage_first()
            with migration_lock():
                restore(archive)
        self.stdout.write(f"Restored. Projects: {Project.objects.filter(deleted_at=None).count()}.")


def _claim_storage_first() -> None:
    """Claim it before any file is copied, so that a killed restore's files get cleaned up."""
    try:
        upgrade()
    except WrongStorage:
        raise Refused(
            "The storage belongs to another database, so nothing was restored. Use an empty folder "
            "or prefix. If the other database is no longer used, give --reuse-files to take the "
            "storage over."
        ) from None
