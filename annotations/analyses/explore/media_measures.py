"""Measure a split's open pictures or sounds, for rules, slices and likeness."""

from typing import Any

import numpy as np
import pyarrow as pa

from annotations.actions.locks import writing
from annotations.actions.sheets.revisions import log_sheet_change
from annotations.formats.media.measures import measure, measure_names
from annotations.models import Category, Split
from annotations.store import media, tables


def measure_media(split: Split) -> dict[str, Any]:
    """Once for a split. Rules that waited for it then apply."""
    if split.measured or not split.media_kind:
        return {}
    names = measure_names(split.media_kind)
    for kind in tables.KINDS:
        rows = tables.sheet_table(split.folder, kind).table
        places = zip(
            *(
                rows[n].to_pylist() if n in rows.column_names else [0] * len(rows)
                for n in ("media_offset", "media_length")
            ),
            strict=True,
        )
        files = (media.original(split.folder, *place) if place[1] else b"" for place in places)
        values = np.array([measure(each, split.media_kind) for each in files]).reshape(
            -1, len(names)
        )
        tables.save(tables.measures_key(split.folder, kind), pa.table(list(values.T), names))
    split.measured = True
    with writing(split.run.project_id):
        Split.objects.filter(id=split.id, folder=split.folder).update(measured=True)
        if Category.objects.filter(
            project=split.run.project_id, group="", rule__isnull=False
        ).exists():
            log_sheet_change(list(split.sheets.all()), None, {"rules": True})
    return {}
