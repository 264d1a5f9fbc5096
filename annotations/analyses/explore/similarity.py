"""Find which rows, and which comments, are similar. The results are only suggestions."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.errors import Refused
from annotations.formats.inputs.features import NumericFeature, column_features, input_cells
from annotations.formats.inputs.long_texts import character_counts
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.lists import parse_vectors
from annotations.models import Comment, Sheet, Split
from annotations.queries.explore.explorations import sliceable_inputs
from annotations.results.explorations import CommentGroups, Proposal, RowVectors
from annotations.stats.explore import similarity
from annotations.stats.metrics import Floats
from annotations.store import tables

MAX_COMMENTS = 3000
MAX_ONE_HOT = 20


def row_vectors(split: Split, kind: str) -> tuple[RowVectors, dict[str, pa.Table]]:
    """Return a vector for each row of a sheet, as a result and the table that it refers to.

    They come from the user's embeddings, or else from the pictures (which must have been
    measured), the main text, or the other columns.
    """
    sheet = tables.sheet_table(split.folder, kind)
    rows = sheet.table
    cells = {name: input_cells(rows, name, split.typed_inputs) for name in split.inputs}

    def full_texts(name: str) -> Iterator[pa.Array]:
        for batch in sheet.batches(np.arange(len(rows)), [INPUT_PREFIX + name]):
            yield input_cells(batch, name, split.typed_inputs)

    is_pictures = split.media_kind == "image"
    inputs = [] if is_pictures else sliceable_inputs(split)
    embeddings = (
        parse_vectors(pa.concat_arrays(list(full_texts(name))))
        for name in split.inputs
        if "embed" in name.casefold()
    )
    embedded = next((matrix for matrix in embeddings if matrix is not None), None)
    text_lengths = {
        name: pc.sum(character_counts(cells[name])).as_py()
        for name in inputs
        if " " in "".join(cells[name][:50].to_pylist())
        and len(cells[name].unique()) > len(rows) / 2
    }
    by: Literal["direction", "profile"]
    if embedded is not None:
        by, vectors = "direction", similarity.unit_vectors(np.nan_to_num(embedded))
    elif text_lengths or (split.task_kind.has_free_text and not is_pictures):
        main = max(text_lengths, key=text_lengths.__getitem__, default="")
        texts = [
            text[: similarity.COMPARED_CHARACTERS]
            for batch in (full_texts(main) if main else [rows["label"]])
            for text in batch.to_pylist()
        ]
        by, vectors = "direction", similarity.text_vectors(texts)
    else:
        columns = [numbers for name in inputs for numbers in _as_numbers(name, cells[name])]
        if split.media_kind:
            measures = tables.read_derived(tables.measures_key(split.folder, kind))
            columns += map(np.asarray, measures.columns)
        if not columns:
            raise Refused(
                "This run has no embedding, text, picture or other input to compare rows by."
            )
        by, vectors = "profile", similarity.normal_scores(np.column_stack(columns))
    column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
    key = tables.new_derived_key(split.folder)
    return RowVectors(by, key), {key: pa.table({"vector": column})}


def _as_numbers(name: str, cells: pa.Array) -> Iterator[Floats]:
    for feature in column_features(name, cells):
        if isinstance(feature, NumericFeature):
            yield feature.values
        else:
            common = np.argsort(-np.bincount(feature.codes))[:MAX_ONE_HOT]
            yield from ((feature.codes == code) * 1.0 for code in common)


def group_comments(split: Split) -> CommentGroups:
    """Each line of a comment is grouped on its own, since people list several things in one."""
    on_errors = Comment.objects.filter(row__sheet__split=split, row__sheet__kind=Sheet.Kind.ERRORS)
    comments = on_errors.filter(reply_to="").exclude(text="")
    newest = comments.order_by("-id").values_list("row__position", "text")
    lines = [
        (position, line.strip()[:300])
        for position, text in newest[:MAX_COMMENTS]
        for line in text.splitlines()[:5]
        if line.strip()
    ][:MAX_COMMENTS]
    groups = []
    for group in similarity.group_comments([text for _, text in lines]):
        positions, texts = zip(*(lines[index] for index in group.members), strict=True)
        groups.append(Proposal(group.name, sorted({*positions}), [*dict.fromkeys(texts)][:5]))
    return CommentGroups(groups)
