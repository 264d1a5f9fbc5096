"""The import options. The command, the upload page and REST all build their fields from here."""

# ruff: noqa: RUF009 (`_option` returns a dataclass field)

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import IO, Any

from annotations.errors import Refused
from annotations.formats.table import Table
from annotations.formats.values.typed_numbers import read_number, read_whole_number
from annotations.task_kinds.registry import TASK_KINDS

SPLITS = ("train", "train_dev", "dev", "test")
PARTS = (*SPLITS, "eyeball", "blackbox")
PART_SPELLINGS = {part: part for part in PARTS} | {
    "training": "train",
    "val": "dev",
    "valid": "dev",
    "validation": "dev",
    "testing": "test",
}
COLUMN_OPTIONS = ("id", "label", "prediction", "confidence", "correct", "model", "comments")
SCORING_OPTIONS = ("correct", "tolerance", "threshold", "positive")
# These are reused by the project's next import. The other options describe one file only.
REMEMBERED_OPTIONS = (*COLUMN_OPTIONS[:-1], "task", "tolerance", "threshold", "positive", "case")


def canonical_part(spelling: str) -> str | None:
    return PART_SPELLINGS.get(re.sub("[ -]", "_", spelling.strip().lower()))


def _one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        choice = text.strip().lower().replace("-", "_")
        if choice not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return choice

    return parse


def _fraction(text: str) -> float:
    example = "a fraction above 0 and up to 1, such as 0.25 or 25%"
    value = _number(text.strip().removesuffix("%"), example) / (100 if "%" in text else 1)
    if not 0 < value <= 1:
        raise ValueError(example)
    return value


def _fraction_or_all(text: str) -> float:
    return 1.0 if text.strip().lower() == "all" else _fraction(text)


def _size(text: str) -> int:
    size = read_whole_number(text)
    if not size or size >= 10**9:
        raise ValueError("a whole number of examples, such as 5000")
    return size


def _number(text: str, example: str) -> float:
    if (value := read_number(text)) is None:
        raise ValueError(example)
    return value


def _tolerance(text: str) -> str:
    example = "a number of 0 or more, such as 0.5 or 10%"
    if (amount := _number(text.strip().removesuffix("%"), example)) < 0:
        raise ValueError(example)
    return f"{amount:.15g}{'%' if '%' in text else ''}"


def _thresholds(text: str) -> dict[str, float]:
    """The default threshold, for labels that are not listed, is under the empty name."""
    # In cat=0,3 the comma may be a decimal one, or may start the next item.
    if "=" in text and re.search(r"(^|[=,])\s*[+-]?\d+,\d+\s*(,|$)", text):
        raise ValueError("a list with decimal points, such as cat=0.3,dog=0.6")
    parts = [part.rpartition("=") for part in (text.split(",") if "=" in text else [text])]
    return {
        name.strip(): _number(value, "a number, or a list such as cat=0.3,dog=0.6")
        for name, _, value in parts
    }


def _custom_metrics(text: str) -> dict[str, float]:
    example = "names and numbers, such as latency_ms=80,size_mb=12.5"
    # A comma before a name separates two metrics. Any other comma is part of a number.
    parts = [part.partition("=") for part in re.split(r"[;\n]|,(?=[^,]*=)", text) if part.strip()]
    if any(not name.strip() for name, _, _ in parts):
        raise ValueError(example)
    return {name.strip(): _number(value, example) for name, _, value in parts}


def _option(description: str, parse: Callable[[str], object] = str) -> Any:
    """`parse` raises a ValueError that says what was expected."""
    return field(default=None, metadata={"description": description, "parse": parse})


@dataclass(frozen=True)
class ImportOptions:
    id: str | None = _option("Column of example ids")
    label: str | None = _option("Column of true labels")
    prediction: str | None = _option("Column of predictions")
    confidence: str | None = _option("Column of confidences")
    correct: str | None = _option("Column that says if a row is right")
    model: str | None = _option("Column that names each row's model")
    sheet: str | None = _option("Sheet of a workbook")
    split: str | None = _option(
        "What the file holds: train, train_dev, dev or test", _one_of(*SPLITS)
    )
    task: str | None = _option(f"One of {', '.join(TASK_KINDS)}", _one_of(*TASK_KINDS))
    tolerance: str | None = _option(
        "For regression: how far off is right, or a percentage", _tolerance
    )
    threshold: dict[str, float] | None = _option(
        "For scores: 0.5, or for each label as cat=0.3,dog=0.6", _thresholds
    )
    positive: str | None = _option("The class that a high score means")
    tags: str | None = _option("Columns of an old spreadsheet's tags, or none")
    comments: str | None = _option("Column of its comments")
    sampled: str | None = _option(
        "How its rows were chosen: random or picked", _one_of("random", "picked")
    )
    case: str | None = _option(
        "Letter case in class names: keep or ignore", _one_of("keep", "ignore")
    )
    eyeball: float | None = _option(
        "Part of dev that people may look at: a fraction, or all", _fraction_or_all
    )
    unseal: str | None = _option(
        "Open the file's examples that the project has sealed: blackbox, test or all",
        _one_of("blackbox", "test", "all"),
    )
    dev_size: int | None = _option("For a file of errors only: examples in dev", _size)
    error_rate: float | None = _option("For a sample of errors only: dev error rate", _fraction)
    figures: dict[str, float] | None = _option(
        "Numbers that come with the run: latency_ms=80,size_mb=12", _custom_metrics
    )


DESCRIPTIONS: dict[str, str] = {f.name: f.metadata["description"] for f in fields(ImportOptions)}


def parse_options(given: Mapping[str, Any]) -> ImportOptions:
    """Parse the options in `given`, ignoring other keys and empty values."""
    parsed = {}
    for option in fields(ImportOptions):
        text = given.get(option.name)
        if text is None or text == "":
            continue
        try:
            parsed[option.name] = option.metadata["parse"](str(text))
        except ValueError as expected:
            name = option.name.replace("_", "-")
            raise Refused(f"The {name} option must be {expected}, not “{text}”.") from None
    return ImportOptions(**parsed)


def _as_dict(options: ImportOptions) -> dict[str, Any]:
    return {name: value for name, value in vars(options).items() if value is not None}


def resolve_options(
    given: ImportOptions, table: Table, last_choices: Mapping[str, Any]
) -> tuple[ImportOptions, dict[str, Any], dict[str, Any]]:
    """The user's options override the layout's, and both override those of the last import.

    Return the result, the options that were reused, and the choices to save for the next import.
    """
    options = replace(parse_options(table.stated.options), **_as_dict(given))
    earlier = last_choices.get("options", {})
    task_changed = options.task not in (None, earlier.get("task", options.task))
    reused = {
        name: value
        for name, value in earlier.items()
        if getattr(options, name) is None
        and (name not in COLUMN_OPTIONS or value in table.names)
        and not (task_changed and name in SCORING_OPTIONS)
    }
    chosen = _as_dict(given) | reused
    remembered = {name: chosen[name] for name in REMEMBERED_OPTIONS if name in chosen}
    return replace(options, **reused), reused, {"columns": table.names, "options": remembered}


def import_fingerprint(file: IO[bytes], options: ImportOptions, media_identity: object) -> str:
    """Hash a file with its options, to recognise an import that is repeated.

    `media_identity` is anything that tells sets of media apart without reading them.
    """
    digest = hashlib.sha256()
    while chunk := file.read(2**24):
        digest.update(chunk)
    digest.update(repr((sorted(_as_dict(options).items()), media_identity)).encode())
    return digest.hexdigest()
