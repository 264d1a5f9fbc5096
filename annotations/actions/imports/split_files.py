"""Write each split's open and sealed files. `store.file_names` lists them."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from secrets import randbits

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from annotations.formats.media.files import MediaSource, Unreadable, open_media, url_origin
from annotations.formats.media.images import has_exif_rotation
from annotations.formats.table import INPUT_PREFIX
from annotations.importing.predictions import Predictions
from annotations.importing.sealing import Sides
from annotations.models import Split
from annotations.stats import splitting
from annotations.stats.findings.shares import Flags
from annotations.store import file_names, files
from annotations.wording.imports.notes import NOT_SHOWN, ROTATED, MediaProblems

RANGE_COLUMNS = ["media_offset", "media_length"]
# Receives the share of the work that is done, from 0 to 1.
Progress = Callable[[float], None]


@dataclass
class MediaPack:
    """Concatenates media files. A row stores its file's offset and length, or 0 for no file."""

    split: Split
    source: MediaSource
    write: Callable[[bytes], int]
    problems: MediaProblems
    count_rows: Callable[[int], None]
    _ranges: dict[str, tuple[int, int]] = field(default_factory=lambda: {"": (0, 0)})
    _size: int = 0

    def add(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        paths = batch[INPUT_PREFIX + self.split.media_column].fill_null("").to_pylist()
        for path in paths:
            if path not in self._ranges:
                self._ranges[path] = (self._size, self._copy(path))
                self._size += self._ranges[path][1]
            self.count_rows(1)
        for index, name in enumerate(RANGE_COLUMNS):
            values = [self._ranges[path][index] for path in paths]
            batch = batch.append_column(name, pa.array(values, pa.int64()))
        return batch

    def _copy(self, path: str) -> int:
        if url_origin(path):
            return 0
        try:
            content = self.source.read(path)
            if self.split.media_kind == "image" and has_exif_rotation(content):
                self.problems[ROTATED].append(path)
        except Unreadable as reason:
            self.problems[f"{NOT_SHOWN} {reason}"].append(path)
            return 0
        return self.write(content)


def write_split_files(
    predictions: Predictions,
    splits: list[Split],
    sides_by_name: dict[str, Sides],
    media_path: Path | None,
    progress: Progress,
) -> MediaProblems:
    """Write all files in one pass over the rows, and return the open rows' media problems."""
    wrong = predictions.wrong
    open_problems: MediaProblems = defaultdict(list)
    local_paths: dict[str, Path] = {}
    count_rows = row_counter(progress, sum(int(s.rows.sum()) for s in sides_by_name.values()))

    def local_path(split: Split, name: str) -> Path:
        return local_paths.setdefault(f"{split.folder}/{name}", scratch / str(len(local_paths)))

    def new_pack(split: Split, name: str, problems: MediaProblems) -> MediaPack | None:
        if source is None:
            return None
        file = stack.enter_context(local_path(split, name).open("wb"))
        return MediaPack(split, source, file.write, problems, count_rows)

    with files.scratch() as scratch:
        with ExitStack() as stack:
            source = stack.enter_context(open_media(media_path)) if media_path else None
            table_files = []
            for split in splits:
                sides = sides_by_name[split.name]
                open_pack = new_pack(split, file_names.MEDIA_PACK, open_problems)
                sealed_pack = new_pack(split, file_names.SEALED_MEDIA_PACK, defaultdict(list))
                table_files += [
                    _TableFile(local_path(split, name), rows, pack, stack)
                    for name, rows, pack in (
                        (file_names.table_name("errors"), sides.open & wrong, open_pack),
                        (file_names.table_name("correct"), sides.open & ~wrong, open_pack),
                        (file_names.SEALED_TABLE, sides.rows & ~sides.open, sealed_pack),
                    )
                ]
            for rows, batch in predictions.batches():
                scored = batch.append_column("wrong", pa.array(wrong[rows]))
                for table_file in table_files:
                    written = table_file.write(rows, scored)
                    # A media pack counts its rows itself, as it copies their files.
                    count_rows(0 if source else written)
        for key, path in local_paths.items():
            files.move_in(path, key)
    return open_problems


def row_counter(progress: Progress, total: int) -> Callable[[int], None]:
    """Return a function to call with the number of rows that have just been written."""
    done = 0

    def count_rows(rows: int) -> None:
        nonlocal done
        done += rows
        progress(done / total)

    return count_rows


def delete_if_unused(folder: str) -> None:
    """Clean up after a failure. Ctrl+C can arrive just after the commit, so check first."""
    if not Split.objects.filter(folder=folder).exists():
        files.delete_folder(folder)


def table_writer(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    """Inputs are not dictionary-encoded, so that `store.parquet` can trust the file's sizes."""
    return pq.ParquetWriter(
        path, schema, use_dictionary=["label", "prediction"], write_statistics=False
    )


class _TableFile:
    """One Parquet file. Its `position` column is a random order that no other run shares."""

    def __init__(self, path: Path, rows: Flags, pack: MediaPack | None, stack: ExitStack) -> None:
        self._path, self._rows, self._pack, self._stack = path, rows, pack, stack
        self._positions = splitting.random_order(int(rows.sum()), seed=randbits(64))
        self._writer: pq.ParquetWriter | None = None

    def write(self, rows: slice, batch: pa.RecordBatch) -> int:
        """Write the rows of the batch that belong in this file, and return their number."""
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
