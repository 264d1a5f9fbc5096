"""Whether the storage belongs to this database.

The clean-up deletes files that the database does not know, so two databases must never share one
storage. Each has a random identity, and the storage holds a copy of its database's.
"""

from django.apps.registry import Apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from annotations.errors import Refused
from annotations.models import DatabaseIdentity
from annotations.queries.operations.stored_files import stored_folders
from annotations.store import files, identity
from annotations.store.identity import StorageIdentity

CHECK_SETTINGS = "Check EYEBALL_DATABASE_URL, EYEBALL_DATA_DIR and EYEBALL_STORAGE_URL."


class WrongStorage(Refused):
    pass


def database_identity() -> str | None:
    if DatabaseIdentity._meta.db_table not in connection.introspection.table_names():
        return None
    return DatabaseIdentity.objects.values_list("value", flat=True).first()


def check_storage() -> StorageIdentity | None:
    """Return the storage's identity, or None if it has none and this database may claim it.

    This works before the database is migrated.
    """
    stored = identity.read()
    if stored is None:
        _check_can_claim()
    elif stored.database != database_identity():
        raise WrongStorage(
            f"The storage at {identity.location()} belongs to another database. {CHECK_SETTINGS} "
            "Each database needs a folder or prefix of its own. If the other database is no longer "
            f"used, delete {identity.KEY} in the storage."
        )
    return stored


def _check_can_claim() -> None:
    """Folders have random names, so a database that knows one of them has used this storage."""
    registry = _models_as_migrated()
    known = {stored.folder for stored in stored_folders(registry)} if registry else set()
    present = files.all_folders()
    if known & present:
        return
    if _has_splits(present):
        raise WrongStorage(
            f"The storage at {identity.location()} holds the files of runs, but this database "
            f"knows none of them. {CHECK_SETTINGS} Each database needs a folder or prefix of its "
            "own."
        )
    if _has_splits(known):
        raise WrongStorage(
            f"The files of this database's runs are missing from {identity.location()}. "
            f"{CHECK_SETTINGS}"
        )


def _has_splits(folders: set[str]) -> bool:
    return any(folder.startswith("splits/") for folder in folders)


def _models_as_migrated() -> Apps | None:
    loader = MigrationLoader(connection)
    applied = [key for key in loader.applied_migrations if key[0] == "annotations"]
    return loader.project_state(applied).apps if applied else None
