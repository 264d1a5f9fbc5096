"""Small prediction files."""

import csv
import io
import zipfile

from PIL import Image

CLASSES = ["cat", "dog", "lynx"]


def to_csv(rows, **dialect):
    output = io.StringIO()
    writer = csv.DictWriter(output, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return output.getvalue().encode()


def from_csv(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def examples(count=30, errors=10, **columns):
    """The first `errors` rows are wrong. Each extra column is a function of the row's number."""
    return [
        {
            "id": f"ex-{n:05d}",
            "text": f"A photo from the zoo, number {n:05d}",
            "label": CLASSES[n % 3],
            "prediction": CLASSES[(n + (n < errors)) % 3],
            "confidence": round(0.34 + (n * 37 % 66) / 100, 2),
        }
        | {name: value(n) for name, value in columns.items()}
        for n in range(count)
    ]


def predictions(count=30, errors=10, **columns):
    return to_csv(examples(count, errors, **columns))


def image(size=(28, 28), colour="teal", kind="PNG", mode="RGB", **options):
    output = io.BytesIO()
    Image.new(mode, size, colour).save(output, kind, **options)
    return output.getvalue()


def zipped(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def zipped_by_macos(members):
    """Return a zip as macOS makes it: the names are UTF-8, but the UTF-8 flag is not set."""
    placeholders = {
        name: f"<{index}>".ljust(len(name.encode()), "_") for index, name in enumerate(members)
    }
    content = zipped({placeholders[name]: member for name, member in members.items()})
    for name, placeholder in placeholders.items():
        content = content.replace(placeholder.encode(), name.encode())
    return content


def repeated_ods(rows, columns, text="a"):
    """Return an ods file with a header, one repeated cell, and blanks as Calc writes them."""
    cell = (
        '<table:table-cell office:value-type="string" table:number-columns-repeated="{}">'
        "<text:p>{}</text:p></table:table-cell>"
    )
    blanks = '<table:table-cell table:number-columns-repeated="16000"/>'
    row = '<table:table-row table:number-rows-repeated="{}">{}' + blanks + "</table:table-row>"
    header = row.format(1, cell.format(1, "label") + cell.format(1, "prediction"))
    return ods(header + row.format(rows, cell.format(columns, text)) + row.format(100_000, ""))


def ods(rows):
    """Return an ods file, given the XML of its rows."""
    names = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"'
        for prefix in ("office", "table", "text")
    )
    table = f'<table:table table:name="dev">{rows}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    content = f"<office:document-content {names}>{body}</office:document-content>"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped(
        {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content}
    )


def saved(frame, method, **options):
    """Return the bytes that a pandas method such as `to_excel` writes."""
    output = io.BytesIO()
    getattr(frame, method)(output, **options)
    return output.getvalue()
