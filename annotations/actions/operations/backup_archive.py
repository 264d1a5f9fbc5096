"""Open a backup, and check all of it before anything is restored from it."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import orjson
from django.db.migrations.loader import MigrationLoader

from annotations.actions.operations import backups
from annotations.actions.operations.backups import MANIFEST, Migrations, file_member
from annotations.errors import NEWER, Refused
from annotations.store import files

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
        return self.zip.open(file_member(key))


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
    required = set(map(backups.table_member, backups.saved_models(backups.models_at(migrations))))
    if missing := sorted(required - set(archive.namelist())):
        raise Damaged(f"These tables are missing: {', '.join(missing)}.")


def _storage_keys(archive: zipfile.ZipFile) -> set[str]:
    prefix = file_member("")
    names = (name for name in archive.namelist() if name.startswith(prefix))
    keys = {name.removeprefix(prefix) for name in names if not name.endswith("/")}
    for key in keys:
        if not STORAGE_KEY.fullmatch(key):
            raise Damaged(f"{file_member(key)} is not a file that Eyeball stores.")
    return keys
