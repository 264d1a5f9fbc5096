"""Read a split's open and sealed examples together. What comes of them must name no sealed one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from annotations.formats.inputs.identity import fingerprints, identifying, may_be_model_output
from annotations.formats.inputs.long_texts import shorten_long_inputs
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.numbers import floats_of
from annotations.models import Split
from annotations.store import media, sealed, tables
from annotations.task_kinds.pairing import Answers

ROWS_TO_JUDGE_COLUMNS_BY = 2000
IDENTITY_COLUMNS = 3


def all_batches(split: Split, columns: Sequence[str]) -> Iterator[tuple[str, pa.Table]]:
    """Each with the part that it is from: errors, correct or sealed."""
    for kind in tables.KINDS:
        for batch in tables.batches(split.folder, kind, columns):
            yield kind, batch
    for batch in sealed.batches(split.folder, columns):
        yield "sealed", batch


def first_rows(split: Split, inputs: Sequence[str]) -> pa.Table:
    taken: list[pa.Table] = []
    for _, batch in all_batches(split, ["example", *(INPUT_PREFIX + name for name in inputs)]):
        taken.append(shorten_long_inputs(batch[: ROWS_TO_JUDGE_COLUMNS_BY - sum(map(len, taken))]))
        if sum(map(len, taken)) >= ROWS_TO_JUDGE_COLUMNS_BY:
            break
    return pa.concat_tables(taken)


def _identity_columns(split: Split) -> list[str]:
    inputs = [name for name in split.inputs if not may_be_model_output(name)]
    return identifying(first_rows(split, inputs), inputs)[:IDENTITY_COLUMNS]


def media_files(split: Split) -> Iterator[bytes]:
    """In the order of `all_batches`; empty where an example has none."""
    for part, batch in all_batches(split, ["media_offset", "media_length"]):
        read = sealed.original if part == "sealed" else media.original
        for offset, length in zip(*batch.to_pydict().values(), strict=True):
            yield read(split.folder, offset, length) if length else b""


def read_split_predictions(split: Split, numbers: Sequence[str] = ()) -> Answers:
    """Of its inputs, only fingerprints and these numbers are kept, so long texts take no room."""
    identities, numbers = _identity_columns(split), [n for n in numbers if n in split.inputs]
    inputs = [INPUT_PREFIX + name for name in {*identities, *numbers}]
    texts: dict[str, list[pa.Array]] = {"example": [], "label": [], "prediction": []}
    arrays = defaultdict(list)
    for part, batch in all_batches(split, [*texts, "wrong", "position", *inputs]):
        for name, chunks in texts.items():
            chunks += batch[name].chunks
        arrays["wrong"].append(np.asarray(batch["wrong"]))
        arrays["open"].append(np.full(len(batch), part != "sealed"))
        arrays["places"].append(np.where(part == "errors", batch["position"], -1))
        for name in identities:
            arrays[f"identity {name}"].append(fingerprints(batch[INPUT_PREFIX + name]))
        for name in numbers:
            arrays[f"number {name}"].append(floats_of(batch[INPUT_PREFIX + name]))
    whole = {name: np.concatenate(parts) for name, parts in arrays.items()}
    ids, labels, predictions = map(pa.concat_arrays, texts.values())
    return Answers(
        task_kind=split.task_kind,
        ids=ids,
        labels=labels,
        predictions=predictions,
        wrong=whole["wrong"],
        open=whole["open"],
        places=whole["places"],
        identities={name: whole[f"identity {name}"] for name in identities},
        columns={name: whole[f"number {name}"] for name in numbers},
    )
