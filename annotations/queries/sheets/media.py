"""An example's image or sound. It is found through the open tables, so it is never sealed."""

from itertools import chain
from typing import Any

from annotations.errors import NotFound
from annotations.formats.media import images
from annotations.formats.media.files import Unreadable, audio_type
from annotations.formats.table import INPUT_PREFIX
from annotations.models import Sheet, Split
from annotations.queries.sheets.marks import table_of
from annotations.store import media
from annotations.store.tables import references


def media_of(sheet: Sheet, example: str, thumbnail: bool) -> tuple[bytes, str]:
    """The bytes to serve, and their content type."""
    split, table = sheet.split, table_of(sheet)
    rows = table.records([position for position, _ in table.find([example]).values()])
    if not rows:
        correct_examples = chain.from_iterable(references(split.folder).values())
        rows = [row for row in correct_examples if row["example"] == example]
    if not rows or not rows[0].get("media_length"):
        raise NotFound("This sheet has no such example, or the example has no media file.")
    offset, length = rows[0]["media_offset"], rows[0]["media_length"]
    if split.media_kind == "audio":
        return media.original(split.folder, offset, length), media_type(split, rows[0])
    if thumbnail and (stored := media.thumbnail(split.folder, offset)):
        picture = images.rendered_picture(stored)
        return picture.content, picture.content_type
    side = images.THUMBNAIL_SIDE if thumbnail else images.FULL_SIDE
    return media_to_serve(media.original(split.folder, offset, length), "image", side)


def media_type(split: Split, row: dict[str, Any]) -> str:
    """The `kind` of a stored row's file, for `media_to_serve`."""
    is_audio = split.media_kind == "audio"
    return audio_type(row[INPUT_PREFIX + split.media_column]) if is_audio else "image"


def media_to_serve(content: bytes, kind: str, side: int = images.PREVIEW_SIDE) -> tuple[bytes, str]:
    """`kind` is "image", which is decoded and written again, or a sound's content type."""
    if kind != "image":
        return content, kind
    try:
        picture = images.render(content, side)
    except Unreadable as reason:
        raise NotFound(f"This example's file {reason}.") from None
    return picture.content, picture.content_type
