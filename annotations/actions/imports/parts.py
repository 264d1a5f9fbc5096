"""Write each split of a file as its open and sealed parts. Nothing here touches the database."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from secrets import randbits

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from annotations.actions.imports.media import MediaPack
from annotations.formats.media.files import MediaSource, url_origin
from annotations.importing.predictions import Predictions
from annotations.stats import splitting
from annotations.store import files, media, sealed, tables
from annotations.task_kinds.base import Flags

HASHED_AT_ONCE = 200_000
MAX_ORIGINS = 20


@dataclass(frozen=True)
class SplitPlan:
    """Which rows of the file belong to the split, and which of those people may see."""

    folder: str
    rows: Flags
    open: Flags


def digest_of(predictions: Predictions, rows: Flags) -> str:
    ids, labels = predictions.ids.filter(rows), predictions.labels.filter(rows)
    total = sum(
        splitting.content_digest(_objects(ids, at), _objects(labels, at))
        for at in range(0, len(ids), HASHED_AT_ONCE)
    )
    return f"{total % 2**64:016x}"


def has_any_of(predictions: Predictions, folder: str) -> bool:
    """Whether the file has an id of that split's open examples."""
    known = tables.open_rows(folder, ["example"])["example"]
    return bool(pc.any(pc.is_in(predictions.ids, known)).as_py())


def origins_in(predictions: Predictions, rows: Flags) -> list[str]:
    """The web hosts that these rows' media are on."""
    if predictions.columns.media is None:
        return []
    paths = predictions.table.column(predictions.columns.media).filter(rows)
    starts = pc.extract_regex(paths, r"(?i)^\s*(?P<start>https?://[^/]*/)").drop_null()
    origins = {url_origin(start) for start in starts.field("start").unique().to_pylist()}
    return sorted(filter(None, origins))[:MAX_ORIGINS]


def write_parts(
    predictions: Predictions,
    plans: list[SplitPlan],
    source: MediaSource | None,
    scratch: Path,
    progress: Callable[[float], None],
) -> dict[str, list[str]]:
    """Returns, by reason, the media paths of open rows that need a remark."""
    wrong = predictions.wrong
    problems: dict[str, list[str]] = defaultdict(list)
    written: dict[str, Path] = {}
    done, total = 0, sum(int(plan.rows.sum()) for plan in plans)

    def count_rows(rows: int) -> None:
        nonlocal done
        done += rows
        progress(done / total)

    def path_for(key: str) -> Path:
        return written.setdefault(key, scratch / f"part-{len(written)}")

    with ExitStack() as stack:

        def pack(key: str, problems: dict[str, list[str]]) -> MediaPack | None:
            if source is None:
                return None
            file = stack.enter_context(path_for(key).open("wb"))
            column, kind = predictions.columns.media or "", predictions.columns.media_kind or ""
            return MediaPack(column, kind, source, file.write, problems, count_rows)

        parts = []
        for plan in plans:
            shown = pack(media.pack_key(plan.folder), problems)
            hidden = pack(sealed.pack_key(plan.folder), defaultdict(list))
            parts += [
                _Part(path_for(key), rows, part_pack, stack)
                for key, rows, part_pack in (
                    (tables.table_key(plan.folder, "errors"), plan.open & wrong, shown),
                    (tables.table_key(plan.folder, "correct"), plan.open & ~wrong, shown),
                    (sealed.table_key(plan.folder), plan.rows & ~plan.open, hidden),
                )
            ]
        for rows, batch in predictions.batches():
            judged = batch.append_column("wrong", pa.array(wrong[rows]))
            for part in parts:
                added = part.write(rows, judged)
                count_rows(0 if source else added)
    for key, path in written.items():
        files.move_in(path, key)
    return problems


def table_writer(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    """No input goes in a dictionary, so that `store.parquet` can tell its size from the file."""
    return pq.ParquetWriter(
        path, schema, use_dictionary=["label", "prediction"], write_statistics=False
    )


class _Part:
    """One Parquet file. `position` gives its rows a random order that no other run shares."""

    def __init__(self, path: Path, rows: Flags, pack: MediaPack | None, stack: ExitStack) -> None:
        self._path, self._rows, self._pack, self._stack = path, rows, pack, stack
        self._positions = splitting.random_order(int(rows.sum()), seed=randbits(64))
        self._writer: pq.ParquetWriter | None = None

    def write(self, rows: slice, batch: pa.RecordBatch) -> int:
        kept = batch.filter(self._rows[rows])
        positions, self._positions = np.split(self._positions, [kept.num_rows])
        kept = kept.append_column("position", pa.array(positions))
        if self._pack:
            kept = self._pack.add(kept)
        if self._writer is None:
            self._writer = self._stack.enter_context(table_writer(self._path, kept.schema))
        if kept.num_rows:
            self._writer.write(kept)
        return int(kept.num_rows)


def _objects(texts: pa.Array, start: int) -> "np.ndarray[tuple[int], np.dtype[np.object_]]":
    return np.asarray(texts[start : start + HASHED_AT_ONCE].cast(pa.string()), dtype=object)
