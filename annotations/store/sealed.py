"""Read blackbox and test examples. import-linter stops request code from importing this."""

from collections.abc import Iterator, Sequence
from typing import IO

import pyarrow as pa

from annotations.store import file_names
from annotations.store.files import open_unchecked
from annotations.store.parquet import Reader


def open_sealed(key: str) -> IO[bytes]:
    return open_unchecked(key)


def batches(folder: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
    with open_sealed(f"{folder}/{file_names.SEALED_TABLE}") as file:
        yield from Reader(file).batches(columns)


def original(folder: str, offset: int, length: int) -> bytes:
    with open_sealed(f"{folder}/{file_names.SEALED_MEDIA_PACK}") as pack:
        pack.seek(offset)
        return bytes(pack.read(length))
