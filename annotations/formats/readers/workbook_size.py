"""Refuse a workbook that would not fit in memory, before the reader tries.

The reader holds every cell of a sheet, with the empty ones, each with its own copy of its text.
A small file can ask for a great deal: ods repeats rows and cells, and xlsx shares its texts.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.parsers import expat

from annotations.errors import Refused
from annotations.formats.table import check_expansion, expansion_limit

MAX_CELLS = 50_000_000
# What the reader needs for a cell, besides its text.
CELL_BYTES = 32
CHUNK_BYTES = 2**22
XLSX_EXTENT = re.compile(rb'<dimension ref="(?:[A-Z]+\d+:)?([A-Z]+)(\d+)"')
XLSX_SHARED_TEXT = re.compile(rb' t="s"[^>]*>\s*<v>(\d{1,9})<')
ODS_CELLS = ("table:table-cell", "table:covered-table-cell")


def check_workbook_size(path: Path) -> None:
    compressed_size = path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        check_expansion(compressed_size, sum(member.file_size for member in archive.infolist()))
        is_ods = "content.xml" in archive.namelist()
        size = _ods_bytes(archive) if is_ods else _xlsx_bytes(archive)
    if size > (limit := expansion_limit(compressed_size)):
        raise Refused(
            f"The workbook's cells, with the empty and repeated ones, take over {limit // 2**20:,} "
            "MB, far more than its size. Delete stray cells, or save it as CSV."
        )


def _check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise Refused(
            f"A sheet reaches to row {rows:,} and column {columns:,}, which is over {MAX_CELLS:,} "
            "cells. Delete stray cells, or save it as CSV."
        )


def _xlsx_bytes(archive: zipfile.ZipFile) -> int:
    """Estimate the memory of the largest sheet, because sheets are loaded one at a time."""
    lengths: list[int] = []
    if "xl/sharedStrings.xml" in archive.namelist():
        with archive.open("xl/sharedStrings.xml") as member:
            for chunk in _chunks(member, b"</si>"):
                lengths += map(len, re.split(rb"</si>|<si/>", chunk)[:-1])
    sizes = [0]
    for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
        with archive.open(name) as member:
            if extent := XLSX_EXTENT.search(member.read(4096)):
                letters = enumerate(reversed(extent[1]))
                columns = sum(26**index * (code - 64) for index, code in letters)
                _check_cells(int(extent[2]), columns)
        with archive.open(name) as member:
            chunks = _chunks(member, b"</c>")
            used = (int(number) for chunk in chunks for number in XLSX_SHARED_TEXT.findall(chunk))
            sizes.append(sum(lengths[index] for index in used if index < len(lengths)))
    return max(sizes)


def _chunks(member: IO[bytes], end: bytes) -> Iterator[bytes]:
    """Yield chunks that end after a closing tag, so that no element is cut in two."""
    rest = b""
    while chunk := member.read(CHUNK_BYTES):
        whole, tag, tail = chunk.rpartition(end)
        if tag:
            yield rest + whole + tag
        rest = tail if tag else rest[-CHUNK_BYTES:] + tail
    yield rest


def _ods_bytes(archive: zipfile.ZipFile) -> int:
    """Estimate the memory of all sheets, because they are loaded together."""
    counter, parser = _OdsCounter(), expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = counter.start, counter.add_text
    with archive.open("content.xml") as member:
        parser.ParseFile(member)
    return counter.size


class _OdsCounter:
    """Empty cells count only up to the last filled row and column, as in the reader."""

    def __init__(self) -> None:
        self.size = 0
        self._row_repeats = self._cell_repeats = 0
        self._row = self._column = self._width = self._cells = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ODS_CELLS:
            self._cell_repeats = _repeat_count(attributes, "table:number-columns-repeated")
            self._column += self._cell_repeats
            if any(name.endswith(("value", "value-type", "formula")) for name in attributes):
                self._extend_to_this_cell()
                self.add_text(attributes.get("office:string-value", ""))
                self.add_text(attributes.get("table:formula", ""))
        elif tag == "table:table-row":
            self._row_repeats = _repeat_count(attributes, "table:number-rows-repeated")
            self._row, self._column = self._row + self._row_repeats, 0
        elif tag == "table:table":
            self._row = self._width = self._cells = 0
        elif tag == "text:s":
            spaces = _repeat_count(attributes, "text:c")
            self.size += spaces * self._row_repeats * self._cell_repeats

    def add_text(self, text: str) -> None:
        # The space between the tags of an indented file is in no cell.
        if not text.isspace():
            self.size += len(text) * self._row_repeats * self._cell_repeats

    def _extend_to_this_cell(self) -> None:
        self._width = max(self._width, self._column)
        _check_cells(self._row, self._width)
        self.size += CELL_BYTES * (self._row * self._width - self._cells)
        self._cells = self._row * self._width


def _repeat_count(attributes: dict[str, str], name: str) -> int:
    """Read a repeat count. The reader itself refuses one that is not a number."""
    digits = attributes.get(name, "1").lstrip("+0")
    return int(digits[:18]) if digits.isdecimal() else 1
