"""The file that a reader or a layout is given, and the functions that read it as text."""

import gzip
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import chardet

from annotations.errors import Refused
from annotations.formats.table import MAX_LINE, check_expansion

GZIP_SIGNATURE = b"\x1f\x8b"
SAMPLE_BYTES = 4 * 2**20
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
UNDECODED = re.compile("[\udc80-\udcff]")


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


def _first_bytes(path: Path, count: int = 256) -> bytes:
    with path.open("rb") as file:
        return file.read(count)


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


def detect_encoding(path: Path) -> str:
    sample = _first_bytes(path, SAMPLE_BYTES)
    guess = chardet.detect(sample, max_bytes=SAMPLE_BYTES, include_encodings=ENCODINGS)
    return guess["encoding"] or "utf-8"


def numbered_lines(path: Path, encoding: str, longest: int = MAX_LINE) -> Iterator[tuple[int, str]]:
    number = 0
    try:
        with path.open(encoding=encoding, errors="surrogateescape", newline="") as file:
            for number, line in enumerate(iter(lambda: file.readline(longest + 1), ""), 1):
                if len(line) > longest:
                    raise Refused(f"Line {number} is over {longest // 2**20} MB long.")
                if not line.isascii() and UNDECODED.search(line):
                    raise Refused(f"Line {number} is not {encoding} text. Save the file as UTF-8.")
                yield number, line
    except UnicodeError:
        raise Refused(f"The file is not {encoding} text after line {number}.") from None
