"""Back up everything to one zip: each table as JSON Lines, and the stored files.

Tables are read through the models as their migrations describe them. This version can therefore
back up data that it has not yet migrated, and later versions can restore the backup.
"""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from itertools import islice
from pathlib import Path

import msgspec
from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from annotations.errors import Refused
from annotations.queries.operations import stored_files
from annotations.store import file_names, files, identity, sealed

FORMAT = 1
MANIFEST = "manifest.json"
ROWS_PER_BATCH = 2000
# A restored database is another database, so it does not get this one's identity.
NOT_SAVED = (
    "sessions.",
    "axes.",
    "annotations.worker",
    "annotations.presence",
    "annotations.databaseidentity",
)
Migrations = list[tuple[str, str]]


def table_member(label: str) -> str:
    return f"tables/{label}.jsonl"


def file_member(key: str) -> str:
    return f"files/{key}"


def back_up(path: Path, with_files: bool = True) -> None:
    """Save a consistent snapshot while people go on tagging. The zip is named once complete."""
    if path.is_dir() or not path.parent.is_dir():
        raise Refused(f"{path} is not the name of a file in a folder that exists.")
    partial_path = path.with_name(f"{path.name}.part")
    partial_path.touch(mode=0o600)
    try:
        with zipfile.ZipFile(partial_path, "w") as archive:
            with _snapshot():
                applied = sorted(MigrationLoader(connection).applied_migrations)
                registry = models_at(applied)
                for label, model in saved_models(registry).items():
                    _write_table(archive, label, model)
                folders = stored_files.stored_folders(registry) if with_files else []
            manifest = {"format": FORMAT, "version": version("eyeball-dev"), "migrations": applied}
            archive.writestr(MANIFEST, msgspec.json.encode(manifest))
            _write_files(archive, folders)
        partial_path.replace(path)
    finally:
        partial_path.unlink(missing_ok=True)


@contextmanager
def _snapshot() -> Iterator[None]:
    connection.ensure_connection()
    # An immediate transaction would hold SQLite's write lock throughout.
    original_mode = vars(connection).get("transaction_mode")
    vars(connection)["transaction_mode"] = None
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                connection.cursor().execute(
                    "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
                )
            yield
    finally:
        vars(connection)["transaction_mode"] = original_mode


def models_at(applied: Migrations) -> Apps:
    return MigrationLoader(None).project_state(applied).apps


def saved_models(registry: Apps) -> dict[str, type[Model]]:
    models = {m._meta.label_lower: m for m in registry.get_models(include_auto_created=True)}
    return {label: model for label, model in models.items() if not label.startswith(NOT_SAVED)}


def _write_table(archive: zipfile.ZipFile, label: str, model: type[Model]) -> None:
    names = [field.attname for field in model._meta.concrete_fields]
    member = zipfile.ZipInfo(table_member(label))
    member.compress_type = zipfile.ZIP_DEFLATED
    with archive.open(member, "w", force_zip64=True) as output:
        rows = model._base_manager.order_by("pk").values(*names).iterator(ROWS_PER_BATCH)
        while batch := list(islice(rows, ROWS_PER_BATCH)):
            output.write(msgspec.json.Encoder().encode_lines(batch))


def _write_files(archive: zipfile.ZipFile, folders: list[stored_files.StoredFolder]) -> None:
    keys = {key for stored in folders for key in files.keys_in(stored.folder)}
    if missing := stored_files.describe_missing(folders, keys, files.open_file):
        raise Refused(
            f"No backup was made, as these files are missing from {identity.location()}:{missing}\n"
            "Put them back, or delete the run or project for good."
        )
    saved = set()
    for key in sorted(key for key in keys if f"/{file_names.THUMBNAILS}/" not in key):
        # A file disappears if its import ends, or its run is purged, during the backup.
        with suppress(FileNotFoundError), sealed.open_sealed(key) as stored:
            with archive.open(file_member(key), "w", force_zip64=True) as output:
                shutil.copyfileobj(stored, output, files.COPY_BYTES)
            saved.add(key)
    missing = stored_files.describe_missing(folders, saved, lambda k: archive.open(file_member(k)))
    if missing:
        raise Refused(
            f"No backup was made, as these files were deleted meanwhile:{missing}\nRun it again."
        )
