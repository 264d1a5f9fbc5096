"""Whole files and folders, on this machine's disk or in an object store."""

import io
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

PARENTS = ("splits", "audits", "uploads")
COPY_BYTES = 2**24


class _Movable(File):  # type: ignore[type-arg]
    """File storage moves a file that can say where it lies, instead of copying it."""

    def temporary_file_path(self) -> str:
        return str(self.name)


class _Ranged(io.RawIOBase):
    """An object that is read a range at a time. Storage's own file would download all of it for
    one column or one picture."""

    def __init__(self, stored: Any) -> None:
        self._stored, self._at = stored, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self._stored.content_length)[whence]
        return self._at

    def read(self, size: int = -1) -> bytes:
        end = min(self._at + size if size >= 0 else 2**62, self._stored.content_length)
        if end <= self._at:
            return b""
        start, self._at = self._at, end
        return bytes(self._stored.get(Range=f"bytes={start}-{end - 1}")["Body"].read())


def s3_errors() -> tuple[type[Exception], ...]:
    """What a request to an object store can raise. A function, as boto3 is slow to import."""
    if not settings.STORAGE_URL:
        return ()
    from boto3.exceptions import Boto3Error
    from botocore.exceptions import BotoCoreError, ClientError

    return Boto3Error, BotoCoreError, ClientError


def new_folder(parent: str) -> str:
    return f"{parent}/{secrets.token_hex(12)}"


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder beside the data, since the system's own may be small or kept in memory."""
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR, ignore_cleanup_errors=True) as path:
        yield Path(path)


def save(key: str, content: "File[bytes]") -> None:
    default_storage.save(key, content)


def move_in(path: Path, key: str) -> None:
    with path.open("rb") as file:
        default_storage.save(key, _Movable(file, str(path)))


def move(key: str, new_key: str) -> None:
    with on_disk(key) as path:
        move_in(path, new_key)
    default_storage.delete(key)


def open_file(key: str) -> IO[bytes]:
    return open_unchecked(_unsealed(key))


def open_unchecked(key: str) -> IO[bytes]:
    """For `store.sealed` alone."""
    file: Any = default_storage.open(key, "rb")
    return _Ranged(file.obj) if settings.STORAGE_URL else file  # type: ignore[return-value]


@contextmanager
def on_disk(key: str) -> Iterator[Path]:
    """The file itself, or a copy of it that lasts as long as the block."""
    if not settings.STORAGE_URL:
        yield Path(default_storage.path(_unsealed(key)))
        return
    with scratch() as folder:
        with open_file(key) as stored, (folder / "copy").open("wb") as copy:
            shutil.copyfileobj(stored, copy, COPY_BYTES)
        yield folder / "copy"


def exists(key: str) -> bool:
    return default_storage.exists(key)


def all_folders() -> set[str]:
    return {f"{parent}/{name}" for parent in PARENTS for name in _listing(parent)[0]}


def keys_in(folder: str) -> Iterator[str]:
    folders, names = _listing(folder)
    yield from (f"{folder}/{name}" for name in names)
    for name in folders:
        yield from keys_in(f"{folder}/{name}")


def modified_at(key: str) -> datetime:
    return default_storage.get_modified_time(key)


def delete(key: str) -> None:
    default_storage.delete(key)


def delete_folder(folder: str) -> None:
    if settings.STORAGE_URL:
        for key in keys_in(folder):
            delete(key)
        return
    with suppress(FileNotFoundError):
        shutil.rmtree(default_storage.path(folder))


def _unsealed(key: str) -> str:
    if "/sealed/" in key:
        raise PermissionError(f"{key} is sealed")
    return key


def _listing(folder: str) -> tuple[list[str], list[str]]:
    with suppress(FileNotFoundError, NotADirectoryError):
        return default_storage.listdir(folder)
    return [], []
