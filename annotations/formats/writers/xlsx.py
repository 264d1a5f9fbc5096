"""Write a sheet as an xlsx workbook, with thumbnails, totals and a Findings tab."""

from collections.abc import Iterator
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO, Any

import orjson
import xlsxwriter
from PIL import Image

from annotations.errors import Refused
from annotations.formats.writers import export_state
from annotations.formats.writers.exports import Export, build_on_disk

MAX_ROWS = 50_000
MAX_CELL = 32_767
CUT_OFF = "… [cut off]"
MAX_IMAGES = 1000
IMAGE_SIDE = 56
ROWS_FOR_WIDTHS = 100
HEADING = {"bold": True, "bg_color": "#eef1fe"}


def write_xlsx(export: Export) -> Iterator[bytes]:
    if export.rows > MAX_ROWS:
        raise Refused(f"An xlsx export can have {MAX_ROWS:,} rows. Filter them, or export as CSV.")

    def write(output: IO[bytes], folder: Path) -> None:
        # In this mode a row goes to disk when the next one starts, so rows are written in order.
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with xlsxwriter.Workbook(output, options) as book:
            _write_rows(book, export)
            if export.findings:
                _write_findings(book, export.findings)

    return build_on_disk(write, export.scratch)


def _write_rows(book: Any, export: Export) -> None:
    sheet = book.add_worksheet("Sheet")
    bold = book.add_format(HEADING | {"text_wrap": True, "valign": "vcenter"})
    # As text, or Excel would turn the id 007 into 7 once someone edits the cell.
    text = book.add_format({"num_format": "@", "valign": "vcenter"})
    centred = book.add_format({"align": "center", "valign": "vcenter"})
    batches = iter(export.batches)
    first = next(batches)
    names, head = first.column_names, first[:ROWS_FOR_WIDTHS].to_pylist()
    longest = {n: max((len(str(record[n] or "")) for record in head), default=0) for n in names}
    for column, name in enumerate(names):
        sheet.write_string(0, column, name, bold)
        width = min(50, max(11, longest[name] + 2))
        sheet.set_column(column, column, width, None, {"hidden": name == export_state.COLUMN})
    id_pixels = 7 * min(longest["id"], 30) + 12
    if export.thumbnail:
        sheet.set_column_pixels(0, 0, id_pixels + IMAGE_SIDE + 6)
    records = (record for batch in chain([first], batches) for record in batch.to_pylist())
    row = 0
    for row, record in enumerate(records, 1):
        if row <= MAX_IMAGES and export.thumbnail and (image := export.thumbnail(record["id"])):
            _add_image(sheet, row, image, id_pixels)
        for column, (name, value) in enumerate(record.items()):
            value = _cell_value(value, name in export.json_columns)
            if isinstance(value, str):
                sheet.write_string(row, column, value, text)
            elif value is not None:
                sheet.write_number(row, column, value, centred)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, row, len(names) - 1)
    if export.shares:
        total = book.add_format(HEADING | {"num_format": "0%", "align": "center"})
        sheet.write_string(row + 2, 0, "Share", bold)
        for name, share in export.shares.items():
            sheet.write(row + 2, names.index(name), share, total)


def _cell_value(value: Any, is_json: bool) -> Any:
    """Return a number if Excel can hold it exactly, or else text that fits in a cell."""
    if not isinstance(value, str):
        return value
    if is_json and value and value[0] in "-0123456789" and len(value) < 16:
        return orjson.loads(value)
    return value if len(value) <= MAX_CELL else f"{value[: MAX_CELL - 12]}{CUT_OFF}"


def _add_image(sheet: Any, row: int, content: bytes, x_offset: int) -> None:
    """The image floats in the id cell, so the columns are the same as in the other formats."""
    scale = IMAGE_SIDE / max(Image.open(BytesIO(content)).size)
    size = {"x_scale": scale, "y_scale": scale}
    position = {"x_offset": x_offset, "y_offset": 2, "object_position": 1}
    sheet.set_row_pixels(row, IMAGE_SIDE + 4)
    sheet.insert_image(row, 0, "thumbnail", {"image_data": BytesIO(content), **size, **position})


def _write_findings(book: Any, rows: list[list[Any]]) -> None:
    sheet = book.add_worksheet("Findings")
    bold, percent = book.add_format({"bold": True}), book.add_format({"num_format": "0.0%"})
    sheet.set_column(0, 0, 30)
    sheet.set_column(1, 12, 13)
    for row, cells in enumerate(rows):
        heading = row == 0 or (len(cells) > 1 and all(isinstance(cell, str) for cell in cells))
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                sheet.write_string(row, column, cell, bold if heading else None)
            elif cell is not None:
                sheet.write_number(row, column, cell, percent if isinstance(cell, float) else None)
