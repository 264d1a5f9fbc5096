"""Measure the pictures or sounds of open examples, for rules, slices and similarity."""

import numpy as np
import pyarrow as pa

from annotations.formats.media.measures import measure, measure_names
from annotations.models import Split
from annotations.store import media, tables


def measure_media(split: Split, sheet_kind: str) -> pa.Table:
    """Return a column for each measure, and a row for each row of the sheet."""
    names = measure_names(split.media_kind)
    rows = tables.sheet_table(split.folder, sheet_kind).table
    offsets, lengths = (
        rows[name].to_pylist() if name in rows.column_names else [0] * len(rows)
        for name in ("media_offset", "media_length")
    )
    values = [
        measure(media.original(split.folder, offset, length) if length else b"", split.media_kind)
        for offset, length in zip(offsets, lengths, strict=True)
    ]
    return pa.table(list(np.array(values).reshape(-1, len(names)).T), names)
