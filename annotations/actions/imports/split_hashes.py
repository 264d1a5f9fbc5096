"""The hashes by which the examples of a file, or of a stored split, are recognised."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from annotations.analyses.whole_splits import all_batches, media_files
from annotations.formats.media.files import Unreadable, open_media
from annotations.formats.table import INPUT_PREFIX
from annotations.importing.example_hashes import ExampleHashes, hash_examples, hash_file
from annotations.importing.predictions import Predictions
from annotations.models import Split
from annotations.stats import splitting
from annotations.store import file_names, files, media, sealed, tables
from annotations.store.parquet import Reader
from annotations.task_kinds.base import Flags

HASHED_AT_ONCE = 200_000


@dataclass(frozen=True)
class HashedSplit:
    """`draws` is each id's number from 0 to 1, by which dev is split."""

    examples: ExampleHashes
    open: Flags
    draws: NDArray[np.float64]


def hash_file_examples(predictions: Predictions, media_path: Path | None) -> ExampleHashes:
    """An entry for each row of the file."""
    column = predictions.columns.media
    contents = np.zeros(predictions.table.rows, np.uint64)
    with open_media(media_path) if media_path and column else nullcontext() as source:
        if source and column:

            @cache
            def hash_of(path: str) -> int:
                with suppress(Unreadable):
                    return hash_file(source.read(path))
                return 0

            paths = predictions.table.column(column).to_pylist()
            contents = np.fromiter(map(hash_of, paths), np.uint64)
    batches = (batch for _, batch in predictions.batches())
    return hash_examples(batches, predictions.inputs, column or "", contents)


def draws_of(ids: pa.Array | pa.ChunkedArray, salt: str) -> NDArray[np.float64]:
    parts = (
        splitting.draws(np.asarray(ids[at : at + HASHED_AT_ONCE].cast(pa.string()), object), salt)
        for at in range(0, len(ids), HASHED_AT_ONCE)
    )
    return np.concatenate([np.zeros(0), *parts])


def hashed_split(split: Split, salt: str) -> HashedSplit:
    """Computed when first needed, and then kept beside the sealed examples."""
    if not files.exists(key := _key(split.folder)):
        save_hashes(split.folder, hashed := _hash_stored(split, salt))
        return hashed
    with sealed.open_sealed(key) as file:
        table = Reader(file).read()
    return HashedSplit(
        ExampleHashes.from_table(table), table["open"].to_numpy(), table["draws"].to_numpy()
    )


def save_hashes(folder: str, hashed: HashedSplit) -> None:
    table = hashed.examples.to_table().append_column("open", pa.array(hashed.open))
    tables.save(_key(folder), table.append_column("draws", pa.array(hashed.draws)))


def _key(folder: str) -> str:
    return f"{folder}/{file_names.SEALED_HASHES}"


def _hash_stored(split: Split, salt: str) -> HashedSplit:
    draws = np.concatenate(
        [draws_of(batch["example"], salt) for _, batch in all_batches(split, ["example"])]
    )
    contents = np.zeros(len(draws), np.uint64)
    if split.media_column and files.exists(media.pack_key(split.folder)):
        contents = np.fromiter(map(hash_file, media_files(split)), np.uint64)
    columns = ["example", "label", *(INPUT_PREFIX + name for name in split.inputs)]
    batches = (batch for _, batch in all_batches(split, columns))
    examples = hash_examples(batches, split.inputs, split.media_column, contents)
    # The open examples are read first.
    return HashedSplit(examples, np.arange(len(draws)) < split.open_examples, draws)
