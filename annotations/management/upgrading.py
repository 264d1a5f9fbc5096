"""At start-up, check that the storage belongs to this database, and apply migrations."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from annotations.actions.operations.storage_identity import claim_storage
from annotations.errors import NEWER, Refused
from annotations.queries.operations.storage_identity import check_storage

ADVISORY_LOCK = 0x657965


def upgrade() -> None:
    """Nothing is changed if the data is from a newer version or the storage is another's."""
    if not needs_migration() and check_storage():
        return
    with migration_lock():
        outdated, claimed = needs_migration(), check_storage()
        if outdated:
            if "annotations_project" in connection.introspection.table_names():
                _back_up()
            call_command("migrate", verbosity=0, skip_checks=True)
        if not claimed:
            claim_storage()


def needs_migration() -> bool:
    """Data from a newer version is refused."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    if any(key not in graph.nodes for key in executor.loader.applied_migrations):
        raise Refused(f"This data {NEWER}")
    return bool(executor.migration_plan(graph.leaf_nodes()))


def _back_up() -> None:
    """Only the database is saved, because migrations change no stored file."""
    from annotations.actions.operations.backups import back_up

    path = settings.DATA_DIR / "backups" / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.zip"
    path.parent.mkdir(exist_ok=True)
    back_up(path, with_files=False)
    print(f"Upgrading the database. A copy of it is in {path}", file=sys.stderr)


@contextmanager
def migration_lock() -> Iterator[None]:
    """PostgreSQL uses an advisory lock, because other machines share no file with this one."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
