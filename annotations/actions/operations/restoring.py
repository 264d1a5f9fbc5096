"""Check a backup, and restore it into an empty installation, completely or not at all."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

import orjson
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import DateTimeField, Model

from annotations.actions.operations import backups
from annotations.actions.operations.backups import MANIFEST, Migrations, models_at, table_member
from annotations.actions.operations.storage_identity import claim_storage
from annotations.errors import NEWER, Refused
from annotations.models import Analysis, DatabaseIdentity, Split
from annotations.queries.operations.storage_identity import database_identity
from annotations.queries.operations.stored_files import describe_missing, stored_folders
from annotations.store import files, identity

# No part of a key starts with a dot, so none leads out of its folder.
STORAGE_KEY = re.compile(rf"({'|'.join(files.TOP_FOLDERS)})(/\w[\w.-]*){{2,}}")
# zipfile raises the last three for damaged offsets, names, flags and compression methods.
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)


class Damaged(Exception):
    """`open_archive` turns this into a refusal that names the archive."""


@dataclass(frozen=True)
class Archive:
    zip: zipfile.ZipFile
    migrations: Migrations
    # The storage keys of its files.
    keys: set[str]

    def open_file(self, key: str) -> IO[bytes]:
        return self.zip.open(backups.file_member(key))


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        with path.open("rb") as file, _open_and_verify(file) as archive:
            migrations = _read_migrations(archive)
            _check_tables(archive, migrations)
            yield Archive(archive, migrations, _storage_keys(archive))
    except Damaged as error:
        raise Refused(
            f"Nothing was restored, as {path} is not a whole backup of Eyeball. {error}"
        ) from None


def _open_and_verify(file: IO[bytes]) -> zipfile.ZipFile:
    """Reading a member to its end checks its CRC."""
    name = "Its list of contents"
    try:
        archive = zipfile.ZipFile(file)
        for name in archive.namelist():
            with archive.open(name) as member:
                while member.read(files.COPY_BYTES):
                    pass
    except UNREADABLE as error:
        raise Damaged(f"{name} cannot be read ({error}).") from None
    return archive


def _read_migrations(archive: zipfile.ZipFile) -> Migrations:
    try:
        manifest = orjson.loads(archive.read(MANIFEST))
        applied = {(app, name) for app, name in manifest["migrations"]}
        newer = manifest["format"] > backups.FORMAT
    except (KeyError, TypeError, ValueError):
        raise Damaged(f"{MANIFEST} is missing or damaged.") from None
    if newer or applied - set(MigrationLoader(None).graph.nodes):
        raise Refused(f"The backup {NEWER}")
    if not any(app == "annotations" for app, _ in applied):
        raise Damaged(f"{MANIFEST} lists none of Eyeball's tables.")
    return sorted(applied)


def _check_tables(archive: zipfile.ZipFile, migrations: Migrations) -> None:
    required = set(map(table_member, backups.saved_models(models_at(migrations))))
    if missing := sorted(required - set(archive.namelist())):
        raise Damaged(f"These tables are missing: {', '.join(missing)}.")


def _storage_keys(archive: zipfile.ZipFile) -> set[str]:
    prefix = backups.file_member("")
    names = (name for name in archive.namelist() if name.startswith(prefix))
    keys = {name.removeprefix(prefix) for name in names if not name.endswith("/")}
    for key in keys:
        if not STORAGE_KEY.fullmatch(key):
            raise Damaged(f"{backups.file_member(key)} is not a file that Eyeball stores.")
    return keys


def restore(archive: Archive) -> None:
    """This takes over the storage, so the caller must have checked that it may.

    The database changes in one transaction, which commits after the files are stored. A restore
    that is killed leaves only files that nothing refers to, and the clean-up removes those.
    """
    check_no_project()
    owner = identity.read()
    is_ours = owner is not None and owner.database == database_identity()
    # SQLite changes tables only with foreign keys off, and cannot turn them off in a transaction.
    with _undo_folders_on_error(), connection.constraint_checks_disabled(), transaction.atomic():
        _drop_tables()
        _migrate(list(dict(sorted(archive.migrations)).items()))
        _load_tables(archive)
        _migrate(MigrationExecutor(connection).loader.graph.leaf_nodes())
        _restore_files(archive)
        if owner and is_ours:
            DatabaseIdentity.objects.create(value=owner.database)
        else:
            claim_storage()


def check_no_project() -> None:
    if _has_projects():
        raise Refused(
            "This database has projects, which a restore would replace. Restore into an empty "
            "data folder or database."
        )


def _has_projects() -> bool:
    if "annotations_project" not in connection.introspection.table_names():
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM annotations_project LIMIT 1")
        return bool(cursor.fetchone())


@contextmanager
def _undo_folders_on_error() -> Iterator[None]:
    before = files.all_folders()
    try:
        yield
    except BaseException:
        # Ctrl+C can also arrive just after the commit.
        if not _has_projects():
            # A failure here must not hide the first one. The clean-up removes what is left.
            with suppress(OSError, *files.s3_errors()):
                for folder in files.all_folders() - before:
                    files.delete_folder(folder)
        raise


def _drop_tables() -> None:
    recorder = MigrationRecorder(connection)
    applied = list(recorder.applied_migrations())
    with connection.schema_editor() as editor:
        for model in models_at(applied).get_models(include_auto_created=True):
            table = editor.quote_name(model._meta.db_table)
            editor.execute(editor.sql_delete_table % {"table": table})
    if applied:
        recorder.flush()


def _migrate(targets: Migrations) -> None:
    def after_each(action: str, *details: object) -> None:
        # A data migration leaves deferred checks pending, and PostgreSQL then alters no table.
        if action == "apply_success":
            connection.check_constraints()

    MigrationExecutor(connection, after_each).migrate(targets)


def _load_tables(archive: Archive) -> None:
    models = backups.saved_models(models_at(archive.migrations))
    for label, model in models.items():
        try:
            _load_table(archive.zip, label, model)
        except (TypeError, ValueError, ValidationError, DataError, IntegrityError) as error:
            raise Damaged(f"{table_member(label)} cannot be loaded ({error}).") from None
    try:
        connection.check_constraints()
    except IntegrityError as error:
        raise Damaged(f"Its tables do not fit together: {error}") from None
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [*models.values()]):
            cursor.execute(statement)


def _load_table(archive: zipfile.ZipFile, label: str, model: type[Model]) -> None:
    for field in model._meta.concrete_fields:
        if isinstance(field, DateTimeField):
            field.auto_now = field.auto_now_add = False
    with archive.open(table_member(label)) as lines:
        rows = (model(**orjson.loads(line)) for line in lines)
        while batch := list(islice(rows, backups.ROWS_PER_BATCH)):
            model._base_manager.bulk_create(batch)


def _restore_files(archive: Archive) -> None:
    """A file that the archive lacks may be in the storage already."""
    folders = stored_folders()
    present = archive.keys | {key for stored in folders for key in files.keys_in(stored.folder)}

    def open_file(key: str) -> IO[bytes]:
        return archive.open_file(key) if key in archive.keys else files.open_file(key)

    if missing := describe_missing(folders, present, open_file):
        raise Damaged(f"These files are missing from it, and from the storage:{missing}")
    # A project whose analyses have lost their tables computes them again.
    incomplete = {stored.project_id for stored in folders if not present.issuperset(stored.derived)}
    Analysis.objects.filter(project__in=incomplete).delete()
    Split.objects.filter(run__project__in=incomplete).update(measured=False)
    with files.scratch() as scratch:
        for key in archive.keys:
            with archive.open_file(key) as source, (scratch / "file").open("wb") as copy:
                shutil.copyfileobj(source, copy, files.COPY_BYTES)
            files.move_in(scratch / "file", key)
