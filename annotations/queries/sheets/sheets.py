"""A sheet and its rows, as REST and the browser see them."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import orjson

from annotations.formats.inputs.features import input_cells
from annotations.formats.media.files import url_origin
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.numbers import parse_numbers
from annotations.models import Sheet, Split, User
from annotations.queries.labels.scorers import split_scorer
from annotations.queries.sheets import marks
from annotations.queries.sheets.categories import sheet_categories
from annotations.store.tables import references, sheet_table


def describe_sheet(sheet: Sheet) -> dict[str, Any]:
    split = sheet.split
    return {
        "id": sheet.id,
        "project": sheet.project_id,
        "run": split.run_id,
        "split": split.name,
        "kind": sheet.kind,
        "size": sheet.size,
        "sample": sheet.sample,
        "revision": sheet.revision,
        "note": sheet.note,
        "task": split.task,
        "hand_picked": sheet.hand_picked,
        "inputs": split.inputs,
        "stage_outputs": {
            stage["output"]: stage["name"]
            for stage in sheet.project.pipeline
            if stage["output"] in split.inputs
        },
        "media_column": split.media_column or None,
        "media_kind": split.media_kind or None,
        "categories": sheet_categories(sheet),
        "sign_off": describe_sign_off(sheet),
    }


def describe_sign_off(sheet: Sheet) -> dict[str, Any] | None:
    if not sheet.signed_off:
        return None
    frozen = sheet.sign_off
    return {"username": frozen.user.username, "time": frozen.created_at, "note": frozen.note}


def other_sheet_of_split(sheet: Sheet) -> Sheet | None:
    """The controls of a sheet of errors, and the reverse."""
    return sheet.split.sheets.exclude(id=sheet.id).first()


def describe_rows(
    sheet: Sheet, reader: User, positions: Sequence[int], media_url: str
) -> list[dict[str, Any]]:
    """`media_url` is the sheet's media address, to which each row adds its example."""
    stored_marks, untouched = marks.marks_at(sheet, reader, positions), marks.Marks()
    return [
        {
            **describe_example(sheet.split, stored, media_url),
            "position": stored["position"],
            "in_sample": stored["position"] < sheet.sample,
            **vars(stored_marks.get(stored["position"], untouched)),
        }
        for stored in marks.table_of(sheet).records(positions)
    ]


def describe_references(sheet: Sheet, label: str, media_url: str) -> list[dict[str, Any]]:
    """A few open examples of the class that the model got right."""
    if not sheet.split.task_kind.has_single_class:
        return []
    examples = references(sheet.split.folder).get(label, [])
    return [describe_example(sheet.split, stored, media_url) for stored in examples]


def class_names_of(split: Split) -> list[str]:
    """Only where an example has one class."""
    return split_scorer(split).classes if split.task_kind.has_single_class else []


def numeric_inputs(split: Split) -> list[str]:
    """The input columns whose cells are numbers in the first 100 errors."""
    rows = sheet_table(split.folder, Sheet.Kind.ERRORS).table[:100]
    cells = {name: input_cells(rows, name, split.typed_inputs) for name in split.inputs}
    return [name for name in cells if parse_numbers(cells[name])[1] is None]


def is_fully_reviewed(sheet: Sheet) -> bool:
    reviewed = sheet.rows.filter(reviewed=True, position__lt=sheet.sample)
    return reviewed.count() == sheet.sample > 0


def progress_of(sheet: Sheet, reader: User) -> dict[str, list[int]]:
    """The positions that are reviewed, and those on which the reader owes an opinion."""
    owed = marks.opinions_owed_by(sheet.project_id, reader).filter(row__sheet=sheet)
    reviewed = sheet.rows.filter(reviewed=True).exclude(id__in=marks.withheld_rows(sheet, reader))
    return {
        "reviewed": list(reviewed.values_list("position", flat=True)),
        "blind": list(owed.values_list("row__position", flat=True)),
    }


def describe_example(split: Split, stored: dict[str, Any], media_url: str) -> dict[str, Any]:
    inputs = {name: stored[INPUT_PREFIX + name] for name in split.inputs}
    for name in split.typed_inputs:
        inputs[name] = inputs[name] and orjson.Fragment(inputs[name])
    url = None
    if stored.get("media_length"):
        # Browsers cache media, and another server's sheet can have the same address.
        url = f"{media_url}?v={split.folder[-8:]}&example={quote(stored['example'], safe='')}"
    thumbnail = url and f"{url}&size=thumbnail"
    address = (stored[INPUT_PREFIX + split.media_column] or "") if split.media_origins else ""
    if address and url_origin(address) in split.run.project.allowed_origins:
        url = thumbnail = address.strip()
    image = url if split.media_kind == "image" else None
    return {
        "example": stored["example"],
        "label": stored["label"],
        "prediction": stored["prediction"],
        "confidence": stored["confidence"],
        "inputs": inputs,
        "image": image,
        "thumbnail": image and thumbnail,
        "audio": url if split.media_kind == "audio" else None,
    }


def example_preview(described: dict[str, Any]) -> dict[str, Any]:
    """A thumbnail or a snippet that stands for an example in a table."""
    texts = [value for value in described["inputs"].values() if isinstance(value, str)]
    caption = f"{described['label']} taken for {described['prediction'] or 'nothing'}"
    longest = max(texts, key=len, default="")
    snippet = longest if " " in longest and not described["audio"] else caption
    return {
        "example": described["example"],
        "thumbnail": described["thumbnail"],
        "prediction": described["prediction"],
        "caption": caption,
        "snippet": snippet,
    }
