"""The readers. Each turns one container format into a table, and knows no column's meaning."""

import re
from collections.abc import Callable

from annotations.errors import Refused
from annotations.formats.readers import delimited, json_records, parquet, workbook
from annotations.formats.readers.source_file import GZIP_SIGNATURE, SourceFile
from annotations.formats.table import Table

Reader = Callable[[SourceFile], Table]
# The first reader whose regular expression matches the start of the file reads it.
READERS: dict[bytes, Reader] = {
    workbook.SIGNATURE: workbook.read_workbook,
    parquet.SIGNATURE: parquet.read_parquet,
    json_records.SIGNATURE: json_records.read_json,
    rb"": delimited.read_delimited,
}
UNSUPPORTED_FORMATS = {
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\x93NUMPY": "a NumPy array",
    b"\x80": "a pickle",
    GZIP_SIGNATURE: "compressed twice",
}


def choose_reader(file: SourceFile) -> Reader:
    for signature, description in UNSUPPORTED_FORMATS.items():
        if file.first_bytes.startswith(signature):
            raise Refused(f"The file is {description}. Save it as CSV, xlsx, JSON or Parquet.")
    return next(READERS[pattern] for pattern in READERS if re.match(pattern, file.first_bytes))
