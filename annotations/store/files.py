"""Files and folders, on the local disk or in an object store. A key is a path in storage."""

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

TOP_FOLDERS = ("splits", "audits", "uploads")
COPY_BYTES = 2**24


class _MovableFile(File):  # type: ignore[type-arg]
    """Django's file storage moves a file that has a `temporary_file_path`, instead of copying."""

    def temporary_file_path(self) -> str:
        return str(self.name)


class _RangeReader(io.RawIOBase):
    """Reads an S3 object by byte range. django-storages would download the whole object."""

    def __init__(self, stored: Any) -> None:
        self._s3_object, self._position = stored, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._s3_object.content_length)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        end = min(self._position + size if size >= 0 else 2**62, self._s3_object.content_length)
        if end <= self._position:
            return b""
        start, self._position = self._position, end
        return bytes(self._s3_object.get(Range=f"bytes={start}-{end - 1}")["Body"].read())


def s3_errors() -> tuple[type[Exception], ...]:
    """Return the exceptions of the object store. It is a function as boto3 is slow to import."""
    if not settings.STORAGE_URL:
        return ()
    from boto3.exceptions import Boto3Error
    from botocore.exceptions import BotoCoreError, ClientError

    return Boto3Error, BotoCoreError, ClientError


def new_folder(parent: str) -> str:
    return f"{parent}/{secrets.token_hex(12)}"


@contextmanager
def scratch() -> Iterator[Path]:
    """Make a temporary folder in the data folder, because /tmp may be small or in memory."""
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR, ignore_cleanup_errors=True) as path:
        yield Path(path)


def save(key: str, content: "File[bytes]") -> None:
    default_storage.save(key, content)


def move_in(path: Path, key: str) -> None:
    with path.open("rb") as file:
        default_storage.save(key, _MovableFile(file, str(path)))


def save_atomically(key: str, content: bytes) -> None:
    """The file is moved into place, so that no other process can read half of it."""
    with scratch() as folder:
        (folder / "file").write_bytes(content)
        move_in(folder / "file", key)


def move(key: str, new_key: str) -> None:
    with on_disk(key) as path:
        move_in(path, new_key)
    default_storage.delete(key)


def open_file(key: str) -> IO[bytes]:
    return open_unchecked(_require_unsealed(key))


def open_unchecked(key: str) -> IO[bytes]:
    """Open any file, even a sealed one. Only `store.sealed` may call this."""
    file: Any = default_storage.open(key, "rb")
    return _RangeReader(file.obj) if settings.STORAGE_URL else file  # type: ignore[return-value]


@contextmanager
def on_disk(key: str) -> Iterator[Path]:
    """Yield a local path to the file, which is a temporary copy if storage is remote."""
    if not settings.STORAGE_URL:
        yield Path(default_storage.path(_require_unsealed(key)))
        return
    with scratch() as folder:
        with open_file(key) as stored, (folder / "copy").open("wb") as copy:
            shutil.copyfileobj(stored, copy, COPY_BYTES)
        yield folder / "copy"


def exists(key: str) -> bool:
    return default_storage.exists(key)


def all_folders() -> set[str]:
    return {f"{parent}/{name}" for parent in TOP_FOLDERS for name in _list_folder(parent)[0]}


def keys_in(folder: str) -> Iterator[str]:
    folders, names = _list_folder(folder)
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


def _require_unsealed(key: str) -> str:
    if "/sealed/" in key:
        raise PermissionError(f"{key} is sealed")
    return key


def _list_folder(folder: str) -> tuple[list[str], list[str]]:
    with suppress(FileNotFoundError, NotADirectoryError):
        return default_storage.listdir(folder)
    return [], []
