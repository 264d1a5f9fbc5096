"""Read a file as one or more models' predictions, with the choices that its project made before."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from annotations.actions.imports.parts import digest_of
from annotations.actions.imports.split_hashes import hash_file_examples
from annotations.formats.layouts.registry import read_table
from annotations.formats.table import Table
from annotations.importing.example_hashes import ExampleHashes
from annotations.importing.options import (
    ImportOptions,
    given_options,
    lasting_choices,
    parse_options,
    reusable_choices,
)
from annotations.importing.predictions import Predictions, read_predictions
from annotations.importing.several_models import models_in
from annotations.models import Project
from annotations.store import files


@dataclass(frozen=True)
class ReadModel:
    """`name` is None for a file's only model. `choices` is what the project's next run reuses."""

    name: str | None
    predictions: Predictions
    digests: dict[str, str]
    options: ImportOptions
    reused: dict[str, Any]
    choices: dict[str, Any]
    # Computed on first use, as a project with nothing sealed needs none.
    hashes: Callable[[], ExampleHashes]


@dataclass(frozen=True)
class OpenFile:
    table: Table
    fingerprint: str
    scratch: Path


@contextmanager
def open_file(path: Path, options: ImportOptions, fingerprint: str = "") -> Iterator[OpenFile]:
    with files.scratch() as scratch:
        yield OpenFile(read_table(path, scratch, options.sheet), fingerprint, scratch)


def read_models(
    table: Table, options: ImportOptions, project: Project | None, media: Path | None = None
) -> list[ReadModel]:
    media = table.embedded[1] if table.embedded else media
    earlier = project.import_choices.get("options", {}) if project else {}
    # The user's options override the layout's, and both override those of the last import.
    stated = replace(parse_options(table.stated.options), **given_options(options))
    reused = reusable_choices(stated, earlier, table.names)
    choices = {"columns": table.names, "options": lasting_choices(replace(options, **reused))}
    options = replace(stated, **reused)
    read = []
    for model in models_in(table, options):
        predictions = read_predictions(model.table, model.options)
        digests = {name: digest_of(predictions, rows) for name, rows in predictions.splits.items()}
        hashes = cache(partial(hash_file_examples, predictions, media))
        read.append(
            ReadModel(model.name, predictions, digests, model.options, reused, choices, hashes)
        )
    return read
