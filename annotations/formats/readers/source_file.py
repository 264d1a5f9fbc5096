"""The file that a reader or a layout is given."""

import gzip
import zlib
from dataclasses import dataclass
from pathlib import Path

from annotations.errors import Refused
from annotations.formats.table import check_expansion

GZIP_SIGNATURE = b"\x1f\x8b"


@dataclass(frozen=True)
class SourceFile:
    path: Path
    # Formats are recognised by these bytes, because file names are often wrong.
    first_bytes: bytes
    # A temporary folder that lasts as long as the table that is read from the file.
    scratch: Path
    # The sheet to read, if the file is a workbook.
    sheet: str | None


def open_source_file(path: Path, scratch: Path, sheet: str | None) -> SourceFile:
    """A gzip file is decompressed first."""
    if _first_bytes(path).startswith(GZIP_SIGNATURE):
        path = _decompress(path, scratch / "decompressed")
    if not (first_bytes := _first_bytes(path)):
        raise Refused("The file is empty.")
    return SourceFile(path, first_bytes, scratch, sheet)


def _first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(256)


def _decompress(path: Path, target: Path) -> Path:
    compressed_size = path.stat().st_size
    try:
        with gzip.open(path) as source, target.open("wb") as output:
            while chunk := source.read(2**22):
                output.write(chunk)
                check_expansion(compressed_size, output.tell())
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Refused("The gzip file is damaged or cut off.") from None
    return target
