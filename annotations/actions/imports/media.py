"""Copy the media files of imported rows into a pack."""

from collections.abc import Callable

import pyarrow as pa

from annotations.formats.media.files import MediaSource, Unreadable, url_origin
from annotations.formats.media.images import has_exif_rotation
from annotations.formats.table import INPUT_PREFIX

NOT_SHOWN = "Not shown, as the file"
NOT_REPLACED = "Not replaced, as the new file"
TURNED = "Turned upright by its EXIF data, though the model may have seen it unturned"


class MediaPack:
    """Media files end to end. A row keeps its file's offset and length; 0 length means none."""

    def __init__(
        self,
        column: str,
        kind: str,
        source: MediaSource,
        write: Callable[[bytes], int],
        problems: dict[str, list[str]],
        count_rows: Callable[[int], None],
    ) -> None:
        self._column, self._kind, self._source, self._write = column, kind, source, write
        self._problems, self._count_rows = problems, count_rows
        self._places: dict[str, tuple[int, int]] = {"": (0, 0)}
        self._size = 0

    def add(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        paths = batch[INPUT_PREFIX + self._column].fill_null("").to_pylist()
        for path in paths:
            if path not in self._places:
                self._places[path] = (self._size, self._copy(path))
                self._size += self._places[path][1]
            self._count_rows(1)
        for index, name in enumerate(("media_offset", "media_length")):
            batch = batch.append_column(
                name, pa.array([self._places[p][index] for p in paths], pa.int64())
            )
        return batch

    def _copy(self, path: str) -> int:
        if url_origin(path):
            return 0
        try:
            content = self._source.read(path)
            if self._kind == "image" and has_exif_rotation(content):
                self._problems[TURNED].append(path)
        except Unreadable as reason:
            self._problems[f"{NOT_SHOWN} {reason}"].append(path)
            return 0
        return self._write(content)
