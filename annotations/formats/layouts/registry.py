"""The layouts. Each turns a known tool's file into a table whose column roles are stated."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from annotations.errors import Refused
from annotations.formats.layouts import eyeball_export
from annotations.formats.readers.registry import choose_reader
from annotations.formats.readers.source_file import SourceFile, open_source_file
from annotations.formats.table import Table

# A layout gets the file, and a function that reads it with the ordinary reader. It returns a table
# with `stated` set, or None if the file is not its tool's.
Layout = Callable[[SourceFile, Callable[[], Table]], Table | None]
# Layouts that parse the file themselves go first, because the ordinary reader may refuse it.
LAYOUTS: list[Layout] = [
    eyeball_export.read,
]


def read_table(path: Path, scratch: Path, sheet: str | None = None) -> Table:
    """Read a file with the first layout that recognises it, or else as an ordinary table."""
    file = open_source_file(path, scratch, sheet)
    read_ordinary = cache(lambda: choose_reader(file)(file))
    recognised = filter(None, (layout(file, read_ordinary) for layout in LAYOUTS))
    table = next(recognised, None) or read_ordinary()
    if not table.rows:
        raise Refused("The file has a header but no rows.")
    return table
