"""A sheet that Eyeball exported, in any of its formats."""

from collections.abc import Callable

from annotations.formats.readers.delimited import read_delimited
from annotations.formats.readers.registry import choose_reader
from annotations.formats.readers.source_file import SourceFile
from annotations.formats.table import StatedRoles, Table
from annotations.formats.writers import export_state
from annotations.formats.writers.exports import unescape_formulas

EXPORT_COLUMNS = {"id", "verdict", "corrected_label", "in_sample"}


def read(file: SourceFile, read_ordinary: Callable[[], Table]) -> Table | None:
    table = read_ordinary()
    if not EXPORT_COLUMNS.issubset(table.names):
        return None
    if choose_reader(file) is read_delimited:
        table = table.map_cells(unescape_formulas)
    table.stated = StatedRoles({"tags": "none"}, (export_state.COLUMN,), has_totals_rows=True)
    return table
