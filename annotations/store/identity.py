"""The file in which the storage says which database it belongs to."""

import json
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
    try:
        with files.open_file(KEY) as file:
            return StorageIdentity(**json.loads(file.read()))
    except FileNotFoundError:
        return None
    # This is the first use of the storage at start-up, and boto3's errors share no base class.
    except Exception as error:
        raise Refused(f"{location()}/{KEY} cannot be read: {error}") from None


def write(identity: StorageIdentity) -> None:
    # Moved into place, so that no other process reads half of it.
    with files.scratch() as scratch:
        (scratch / KEY).write_text(json.dumps(asdict(identity)))
        files.move_in(scratch / KEY, KEY)
