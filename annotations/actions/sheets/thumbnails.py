from contextlib import suppress

from annotations.formats.media import images
from annotations.formats.media.files import Unreadable
from annotations.models import Sheet
from annotations.queries.sheets.marks import table_of
from annotations.store import media

# Beyond these, a thumbnail is rendered when it is asked for.
PREPARED_ROWS = 1000


def prepare_thumbnails(sheet: Sheet) -> None:
    folder = sheet.split.folder
    for row in table_of(sheet).records(range(min(sheet.sample, PREPARED_ROWS))):
        offset, length = row.get("media_offset", 0), row.get("media_length")
        if length and media.thumbnail(folder, offset) is None:
            with suppress(Unreadable):
                original = media.original(folder, offset, length)
                picture = images.render(original, images.THUMBNAIL_SIDE)
                media.save_thumbnail(folder, offset, picture.content)
