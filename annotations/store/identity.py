"""The file in which the storage says which database it belongs to."""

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
    """The storage's address for a message, without its credentials."""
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
    # Moved into place, so that no other process reads half of it.
    with files.scratch() as scratch:
        (scratch / KEY).write_text(json.dumps(asdict(identity)))
        with _explaining_failure("written"):
            files.move_in(scratch / KEY, KEY)


@contextmanager
def _explaining_failure(verb: str) -> Iterator[None]:
    """This file is the storage's first use at start-up, and boto3's errors share no base class."""
    try:
        yield
    except Exception as error:
        raise Refused(f"{location()}/{KEY} cannot be {verb}: {error}") from None
