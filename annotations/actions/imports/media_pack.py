"""Copy the media files of imported rows into one file, the media pack."""

from collections.abc import Callable

import pyarrow as pa

from annotations.formats.media.files import MediaSource, Unreadable, url_origin
from annotations.formats.media.images import has_exif_rotation
from annotations.formats.table import INPUT_PREFIX
from annotations.wording.imports.notes import NOT_SHOWN, ROTATED, MediaProblems

RANGE_COLUMNS = ["media_offset", "media_length"]


class MediaPack:
    """Concatenates media files. A row stores its file's offset and length, or 0 for no file."""

    def __init__(
        self,
        column: str,
        kind: str,
        source: MediaSource,
        write: Callable[[bytes], int],
        problems: MediaProblems,
        count_rows: Callable[[int], None],
    ) -> None:
        self._column, self._kind, self._source, self._write = column, kind, source, write
        self._problems, self._count_rows = problems, count_rows
        self._ranges: dict[str, tuple[int, int]] = {"": (0, 0)}
        self._size = 0

    def add(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        paths = batch[INPUT_PREFIX + self._column].fill_null("").to_pylist()
        for path in paths:
            if path not in self._ranges:
                self._ranges[path] = (self._size, self._copy(path))
                self._size += self._ranges[path][1]
            self._count_rows(1)
        for index, name in enumerate(RANGE_COLUMNS):
            batch = batch.append_column(
                name, pa.array([self._ranges[path][index] for path in paths], pa.int64())
            )
        return batch

    def _copy(self, path: str) -> int:
        if url_origin(path):
            return 0
        try:
            content = self._source.read(path)
            if self._kind == "image" and has_exif_rotation(content):
                self._problems[ROTATED].append(path)
        except Unreadable as reason:
            self._problems[f"{NOT_SHOWN} {reason}"].append(path)
            return 0
        return self._write(content)
