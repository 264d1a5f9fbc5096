"""The export formats, by file suffix."""

from collections.abc import Callable, Iterator

from annotations.errors import Refused
from annotations.formats.writers.exports import Export, write_csv, write_json_lines, write_parquet
from annotations.formats.writers.xlsx import write_xlsx

Writer = Callable[[Export], Iterator[bytes]]
WRITERS: dict[str, tuple[Writer, str]] = {
    "csv": (write_csv, "text/csv; charset=utf-8"),
    "xlsx": (write_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "jsonl": (write_json_lines, "application/jsonl; charset=utf-8"),
    "parquet": (write_parquet, "application/vnd.apache.parquet"),
}


def writer_for(suffix: str) -> tuple[Writer, str]:
    """Return the format's writer and content type."""
    if suffix not in WRITERS:
        raise Refused(f"Exports come as {', '.join(WRITERS)}, not as “{suffix}”.")
    return WRITERS[suffix]
