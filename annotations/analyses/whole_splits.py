"""Read a split's open and sealed examples together. Results must never identify a sealed one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from annotations.formats.inputs import identity
from annotations.formats.inputs.long_texts import shorten_long_inputs
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.numbers import parse_floats
from annotations.models import Split
from annotations.stats.findings.shares import Flags
from annotations.stats.metrics import Floats, Indices
from annotations.store import media, sealed, tables
from annotations.task_kinds.base import TaskKind

SAMPLE_ROWS = 2000
MAX_IDENTITY_COLUMNS = 3


@dataclass(frozen=True)
class SplitPredictions:
    """The labels and predictions of all examples in a split."""

    task_kind: TaskKind
    ids: pa.Array
    labels: pa.Array
    predictions: pa.Array
    wrong: Flags
    open: Flags
    # Each row's position on the sheet of errors, or −1.
    sheet_positions: Indices
    # Of the input columns that can tell one example from another.
    input_hashes: dict[str, Indices]
    columns: dict[str, Floats]


def all_batches(split: Split, columns: Sequence[str]) -> Iterator[tuple[str, pa.Table]]:
    """Yield each batch with the part that it is from: errors, correct or sealed."""
    for kind in tables.KINDS:
        for batch in tables.batches(split.folder, kind, columns):
            yield kind, batch
    for batch in sealed.batches(split.folder, columns):
        yield "sealed", batch


def first_rows(split: Split, inputs: Sequence[str]) -> pa.Table:
    batches: list[pa.Table] = []
    for _, batch in all_batches(split, ["example", *(INPUT_PREFIX + name for name in inputs)]):
        batches.append(shorten_long_inputs(batch[: SAMPLE_ROWS - sum(map(len, batches))]))
        if sum(map(len, batches)) >= SAMPLE_ROWS:
            break
    return pa.concat_tables(batches)


def media_files(split: Split) -> Iterator[bytes]:
    """Yield each example's media file, or empty bytes, in the order of `all_batches`."""
    for part, batch in all_batches(split, ["media_offset", "media_length"]):
        read = sealed.original if part == "sealed" else media.original
        for offset, length in zip(*batch.to_pydict().values(), strict=True):
            yield read(split.folder, offset, length) if length else b""


def read_split_predictions(split: Split, number_columns: Sequence[str] = ()) -> SplitPredictions:
    """Read a split. To save memory, only hashes and the `number_columns` of its inputs are kept."""
    candidates = [name for name in split.inputs if not identity.may_be_model_output(name)]
    hashed = identity.identifying_columns(first_rows(split, candidates), candidates)[
        :MAX_IDENTITY_COLUMNS
    ]
    numeric = {*number_columns} & {*split.inputs}
    inputs = [INPUT_PREFIX + name for name in {*hashed, *numeric}]
    texts: dict[str, list[pa.Array]] = {"example": [], "label": [], "prediction": []}
    wrong, is_open, positions = [], [], []
    hashes, numbers = defaultdict(list), defaultdict(list)
    for part, batch in all_batches(split, [*texts, "wrong", "position", *inputs]):
        for name, chunks in texts.items():
            chunks += batch[name].chunks
        wrong.append(np.asarray(batch["wrong"]))
        is_open.append(np.full(len(batch), part != "sealed"))
        positions.append(np.where(part == "errors", batch["position"], -1))
        for name in hashed:
            hashes[name].append(identity.value_hashes(batch[INPUT_PREFIX + name]))
        for name in numeric:
            numbers[name].append(parse_floats(batch[INPUT_PREFIX + name]))
    ids, labels, predictions = map(pa.concat_arrays, texts.values())
    return SplitPredictions(
        task_kind=split.task_kind,
        ids=ids,
        labels=labels,
        predictions=predictions,
        wrong=np.concatenate(wrong),
        open=np.concatenate(is_open),
        sheet_positions=np.concatenate(positions),
        input_hashes={name: np.concatenate(parts) for name, parts in hashes.items()},
        columns={name: np.concatenate(parts) for name, parts in numbers.items()},
    )
