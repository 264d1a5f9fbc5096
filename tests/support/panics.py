"""Files that make a library fail in an unusual way."""

import io

import xlsxwriter


def workbook_with_an_impossible_date():
    """The Rust code that reads workbooks panics on it."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "label", "prediction", "day"])
        sheet.write_row(1, 0, ["a", "cat", "dog"])
        sheet.write_number(1, 3, -(2.0**63), book.add_format({"num_format": "yyyy-mm-dd"}))
    return content.getvalue()
