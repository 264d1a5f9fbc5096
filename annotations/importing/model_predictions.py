"""Read a table as the predictions of one or more models. This is the way in to `importing`."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from annotations.formats.media.files import Unreadable, open_media
from annotations.formats.table import Table
from annotations.importing import example_hashes
from annotations.importing.example_hashes import ExampleHashes, hash_examples, hash_file
from annotations.importing.options import ImportOptions, resolve_options
from annotations.importing.predictions import Predictions, read_predictions
from annotations.importing.several_models import split_by_model


@dataclass(frozen=True)
class ModelPredictions:
    """One model's part of a file, which becomes one run."""

    # None if the file has only one model.
    name: str | None
    predictions: Predictions
    # A hash of the ids and labels of each split, by the split's name.
    digests: dict[str, str]
    options: ImportOptions
    # The options that were taken from the project's last import.
    reused_options: dict[str, Any]
    # What to save as `Project.import_choices`, for the project's next import.
    choices: dict[str, Any]
    media: Path | None

    @cached_property
    def hashes(self) -> ExampleHashes:
        """Hashes of every row. They are slow to compute, and a first import does not need them."""
        predictions, column = self.predictions, self.predictions.columns.media
        media_hashes = np.zeros(predictions.table.rows, np.uint64)
        if self.media and column:
            with open_media(self.media) as source:

                @cache
                def hash_media(path: str) -> int:
                    with suppress(Unreadable):
                        return hash_file(source.read(path))
                    return 0

                paths = predictions.table.column(column).to_pylist()
                media_hashes = np.fromiter(map(hash_media, paths), np.uint64)
        batches = (batch for _, batch in predictions.batches())
        return hash_examples(batches, predictions.inputs, column or "", media_hashes)

    def split_hashes(self, split: str) -> ExampleHashes:
        return self.hashes.select(self.predictions.splits[split])


def read_models(
    table: Table, options: ImportOptions, last_choices: dict[str, Any], media: Path | None = None
) -> list[ModelPredictions]:
    media = table.embedded[1] if table.embedded else media
    options, reused, choices = resolve_options(options, table, last_choices)
    models = []
    for name, model_table, model_options in split_by_model(table, options):
        predictions = read_predictions(model_table, model_options)
        ids, labels = predictions.ids, predictions.labels
        digests = {
            split: example_hashes.ids_and_labels_digest(ids.filter(rows), labels.filter(rows))
            for split, rows in predictions.splits.items()
        }
        model = ModelPredictions(name, predictions, digests, model_options, reused, choices, media)
        models.append(model)
    return models
