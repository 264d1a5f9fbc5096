"""The file in storage that records which database the storage belongs to."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass

from django.conf import settings

from annotations.errors import Refused
from annotations.store import files

KEY = "identity.json"


@dataclass(frozen=True)
class StorageIdentity:
    database: str
    # Folders that the database did not know when it took the storage over. They may be another
    # database's, so the clean-up never deletes them.
    foreign_folders: list[str]


def location() -> str:
    """Describe the storage's address for a message, without its credentials."""
    options = settings.STORAGES["default"]["OPTIONS"]
    assert isinstance(options, dict)
    if settings.STORAGE_URL:
        return f"s3://{options['bucket_name']}/{options['location']}".rstrip("/")
    return str(options["location"])


def read() -> StorageIdentity | None:
    with _explaining_failure("read"), suppress(FileNotFoundError), files.open_file(KEY) as file:
        return StorageIdentity(**json.loads(file.read()))
    return None


def write(identity: StorageIdentity) -> None:
    with _explaining_failure("written"):
        files.save_atomically(KEY, json.dumps(asdict(identity)).encode())


@contextmanager
def _explaining_failure(verb: str) -> Iterator[None]:
    """Catch everything: this is the first use of storage, and boto3's errors share no base."""
    try:
        yield
    except Exception as error:
        raise Refused(f"{location()}/{KEY} cannot be {verb}: {error}") from None
