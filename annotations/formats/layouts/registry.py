"""Choose a file's reader, by its content, since names are often wrong."""

import gzip
import zlib
from pathlib import Path

from annotations.errors import Refused
from annotations.formats.readers.delimited import read_delimited
from annotations.formats.readers.json_document import read_json
from annotations.formats.readers.parquet import read_parquet
from annotations.formats.readers.workbook import read_workbook
from annotations.formats.table import Table, check_expansion

GZIP = b"\x1f\x8b"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\x93NUMPY": "a NumPy array",
    b"\x80": "a pickle",
    GZIP: "compressed twice",
}
MARKS_AND_SPACE = b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"


def read_table(path: Path, scratch: Path, sheet: str | None = None) -> Table:
    if _start(path).startswith(GZIP):
        path = _unzipped(path, scratch / "unzipped")
    start = _start(path)
    if not start:
        raise Refused("The file is empty.")
    for magic, description in OTHER_FORMATS.items():
        if start.startswith(magic):
            raise Refused(f"The file is {description}. Save it as CSV, xlsx, JSON or Parquet.")
    if start.startswith(WORKBOOKS):
        table = _read_workbook_or_refuse(path, scratch, sheet)
    elif start.startswith(b"PAR1"):
        table = read_parquet(path, scratch)
    elif start.lstrip(MARKS_AND_SPACE).startswith((b"{", b"[")):
        table = read_json(path, scratch)
    else:
        table = read_delimited(path, scratch)
    if not table.rows:
        raise Refused("The file has a header but no rows.")
    return table


def _read_workbook_or_refuse(path: Path, scratch: Path, sheet: str | None) -> Table:
    try:
        return read_workbook(path, scratch, sheet)
    except BaseException as error:
        # The reader is written in Rust. The class of its panics cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise Refused(
            f"The workbook has a cell that cannot be read, such as an impossible date ({error}). "
            "Correct the cell, or save the sheet as CSV."
        ) from None


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(256)


def _unzipped(path: Path, target: Path) -> Path:
    packed = path.stat().st_size
    try:
        with gzip.open(path) as source, target.open("wb") as output:
            while chunk := source.read(2**22):
                output.write(chunk)
                check_expansion(packed, output.tell())
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Refused("The gzip file is damaged or cut off.") from None
    return target
