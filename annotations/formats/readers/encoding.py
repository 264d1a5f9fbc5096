"""Detect a text file's encoding, and read its lines."""

import re
from collections.abc import Iterator
from pathlib import Path

import chardet

from annotations.errors import Refused
from annotations.formats.table import MAX_LINE

SAMPLE_BYTES = 4 * 2**20
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
UNDECODED = re.compile("[\udc80-\udcff]")


def detect_encoding(path: Path) -> str:
    with path.open("rb") as file:
        sample = file.read(SAMPLE_BYTES)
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
