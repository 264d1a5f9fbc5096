"""The example hashes of stored splits, which imports are matched against."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from annotations.analyses.whole_splits import all_batches, media_files
from annotations.formats.table import INPUT_PREFIX
from annotations.importing.example_hashes import ExampleHashes, hash_examples, hash_file, id_draws
from annotations.importing.sealing import EarlierSplit, HashedSplit
from annotations.models import Split
from annotations.queries.imports.earlier_splits import has_sealed_examples
from annotations.store import file_names, files, sealed, tables
from annotations.store.parquet import Reader


def as_earlier_splits(splits: list[Split], salt: str) -> list[EarlierSplit]:
    """The list is empty if nothing is sealed, so that the import need not hash anything."""
    if not any(map(has_sealed_examples, splits)):
        return []
    return [
        EarlierSplit(
            name=split.name,
            load=partial(load_hashes, split, salt),
            fraction=split.eyeball_fraction,
            errors_only=split.errors_only,
            states_sides=split.states_sides,
            unsealed=split.unsealed > 0,
        )
        for split in splits
    ]


def load_hashes(split: Split, salt: str) -> HashedSplit:
    """The hashes are computed on first use, and cached in the split's sealed folder."""
    if not files.exists(key := _cache_key(split.folder)):
        ids = (batch["example"] for _, batch in all_batches(split, ["example"]))
        draws = np.concatenate([id_draws(chunk, salt) for chunk in ids])
        is_open = np.arange(len(draws)) < split.open_examples
        hashed = HashedSplit(hash_first_rows(split, len(draws)), is_open, draws)
        cache_hashes(split.folder, hashed)
        return hashed
    with sealed.open_sealed(key) as file:
        table = Reader(file).read()
    examples = ExampleHashes.from_table(table)
    return HashedSplit(examples, table["open"].to_numpy(), table["draws"].to_numpy())


def cache_hashes(folder: str, hashed: HashedSplit) -> None:
    table = hashed.examples.to_table().append_column("open", pa.array(hashed.open))
    tables.save(_cache_key(folder), table.append_column("draws", pa.array(hashed.draws)))


def _cache_key(folder: str) -> str:
    return f"{folder}/{file_names.SEALED_HASHES}"


def hash_first_rows(split: Split, rows: int) -> ExampleHashes:
    """The open examples come first, and then the sealed ones."""

    def batches(remaining: int) -> Iterator[pa.Table]:
        columns = ["example", "label", *(INPUT_PREFIX + name for name in split.inputs)]
        for _, batch in all_batches(split, columns):
            yield batch[:remaining]
            if (remaining := remaining - len(batch)) <= 0:
                return

    media_hashes = np.zeros(rows, np.uint64)
    if split.media_column and files.exists(f"{split.folder}/{file_names.MEDIA_PACK}"):
        media_hashes = np.fromiter(map(hash_file, media_files(split)), np.uint64, count=rows)
    return hash_examples(batches(rows), split.inputs, split.media_column, media_hashes)
