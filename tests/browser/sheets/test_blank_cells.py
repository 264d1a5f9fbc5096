"""Blank cells at the end of a copied block are pasted too."""

import pytest

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
WRITE = """types => navigator.clipboard.write([new ClipboardItem(Object.fromEntries(
    Object.entries(types).map(([type, text]) => [type, new Blob([text], {type})])))])"""
TABLE = "<table><tr><td>1</td></tr><tr><td></td></tr></table>"


def tagged(sheet):
    return [row["position"] for row in sheet.rows(category=sheet.blurry)]


def test_a_tick_and_a_blank_paste_as_a_tick_and_a_blank(sheet, open_sheet):
    ids = sheet.ids()
    sheet.tag([ids[0], ids[3], ids[4]], sheet.blurry)
    grid = open_sheet(sheet, **CLIPBOARD)
    grid.press("Shift+ArrowDown", "Control+c", "ArrowDown", "Shift+ArrowDown", "Control+v")
    grid.saved()
    assert tagged(sheet) == [0, 2, 4]
    grid.press("Escape", "Control+c", "ArrowDown", "Control+v")
    grid.saved()
    assert tagged(sheet) == [0, 2]


@pytest.mark.parametrize(
    ("copied", "expected"),
    [
        ({"text/plain": "1\r\n\r\n"}, [0]),
        ({"text/plain": "1\r\n"}, [0, 1]),
        ({"text/plain": "1\n", "text/html": f"<google-sheets-html-origin>{TABLE}"}, [0]),
    ],
    ids=["Excel, two cells", "Excel, one cell", "Google Sheets, two cells"],
)
def test_other_spreadsheets_blanks(sheet, open_sheet, copied, expected):
    grid = open_sheet(sheet, **CLIPBOARD)
    grid.page.evaluate(WRITE, copied)
    grid.press("Shift+ArrowDown", "Control+v")
    grid.saved()
    assert tagged(sheet) == expected
