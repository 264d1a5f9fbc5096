"""Find which rows, and which comments, are alike. It is a suggestion, never a tag."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.analyses.explore.media_measures import measure_media
from annotations.errors import Refused
from annotations.formats.inputs.features import (
    Numbers,
    column_features,
    plain,
)
from annotations.formats.inputs.long_texts import character_counts
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.lists import parse_vectors
from annotations.models import Comment, Sheet, Split
from annotations.queries.explore.explorations import sliceable_inputs
from annotations.stats.explore import similarity
from annotations.store import tables

MOST_COMMENTS = 3000
MOST_ONE_HOT = 20


def vectors_for(split: Split, kind: str) -> dict[str, Any]:
    """From the user's embeddings; or else the pictures, the main text, or the other columns."""
    sheet = tables.sheet_table(split.folder, kind)
    rows = sheet.table
    cells = {
        name: plain(rows[INPUT_PREFIX + name], name in split.typed_inputs) for name in split.inputs
    }

    def whole_cells(name: str) -> Iterator[pa.Array]:
        for batch in sheet.batches(np.arange(len(rows)), [INPUT_PREFIX + name]):
            yield plain(batch.column(0), name in split.typed_inputs)

    inputs = sliceable_inputs(split)
    embeddings = (
        parse_vectors(pa.concat_arrays(list(whole_cells(name))))
        for name in split.inputs
        if "embed" in name.casefold()
    )
    numbers = next((found for found in embeddings if found is not None), None)
    prose = [
        name
        for name in inputs
        if " " in "".join(cells[name][:50].to_pylist())
        and len(cells[name].unique()) > len(rows) / 2
    ]
    measure_media(split)
    if numbers is not None:
        by, vectors = "direction", similarity.directions(np.nan_to_num(numbers))
    elif split.media_kind != "image" and (prose or split.task == "text"):
        main = max(
            prose, key=lambda name: pc.sum(character_counts(cells[name])).as_py(), default=""
        )
        texts = [
            text[: similarity.COMPARED_CHARACTERS]
            for batch in (whole_cells(main) if main else [rows["label"]])
            for text in batch.to_pylist()
        ]
        by, vectors = "direction", similarity.text_vectors(texts)
    else:
        columns = [
            each
            for name in inputs
            if split.media_kind != "image"
            for each in _as_numbers(name, cells[name])
        ]
        if split.media_kind:
            columns += map(
                np.asarray, tables.read_derived(tables.measures_key(split.folder, kind)).columns
            )
        if not columns:
            raise Refused(
                "This run has no embedding, text, picture or other input to compare rows by."
            )
        by, vectors = "profile", similarity.profiles(np.column_stack(columns))
    table = pa.table(
        {"vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])}
    )
    return {"by": by, "vectors": tables.save_derived(split.folder, table)}


def _as_numbers(name: str, cells: pa.Array) -> Iterator["np.ndarray[Any, Any]"]:
    for feature in column_features(name, cells):
        if isinstance(feature, Numbers):
            yield feature.values
        else:
            common = np.argsort(-np.bincount(feature.codes))[:MOST_ONE_HOT]
            yield from ((feature.codes == code) * 1.0 for code in common)


def group_notes(split: Split) -> dict[str, Any]:
    """Each line of a comment on its own, as people list several things in one."""
    comments = Comment.objects.filter(
        row__sheet__split=split, row__sheet__kind=Sheet.Kind.ERRORS, reply_to=""
    )
    stored = (
        comments.exclude(text="")
        .order_by("-id")
        .values_list("row__position", "text")[:MOST_COMMENTS]
    )
    notes = [
        (at, line.strip()[:300])
        for at, text in stored
        for line in text.splitlines()[:5]
        if line.strip()
    ]
    notes = notes[:MOST_COMMENTS]
    return {
        "groups": [
            {
                "name": group.name,
                "positions": sorted({notes[each][0] for each in group.members}),
                "comments": list(dict.fromkeys(notes[each][1] for each in group.members))[:5],
            }
            for group in similarity.group_comments([text for _, text in notes])
        ]
    }
