"""Cheap facts about a picture or a sound, to slice by and to find alike ones with."""

from contextlib import suppress
from io import BytesIO

import numpy as np
from PIL import Image

from annotations.formats.media import images
from annotations.formats.media.files import Unreadable

MEASURES = {
    "image": (
        "image width",
        "image height",
        "image brightness",
        "image contrast",
        "image sharpness",
    ),
    "audio": ("audio duration",),
}
# The light in each part of a picture, which says where its subject lies. Not for slices.
LAYOUT = tuple(f"layout {n}" for n in range(9))
MEASURED_SIDE = 192


def measure_names(kind: str) -> tuple[str, ...]:
    return MEASURES[kind] + (LAYOUT if kind == "image" else ())


def measure(content: bytes, kind: str) -> list[float]:
    """In the order of `measure_names`; NaN for a file that is missing or cannot be read."""
    from tinytag import TinyTag, TinyTagException

    with suppress(Unreadable, TinyTagException):
        if content and kind == "image":
            return _of_picture(content)
        if content:
            return [TinyTag.get(file_obj=BytesIO(content), tags=False).duration or np.nan]
    return [np.nan] * len(measure_names(kind))


def _of_picture(content: bytes) -> list[float]:
    """Brightness is that of the lighter parts, so that a dark background does not count.
    Contrast is Michelson's and sharpness is relative, so that neither follows the exposure."""
    size, small = images.grayscale_thumbnail(content, MEASURED_SIDE)
    grey = np.asarray(small, np.float32) / 255
    around = np.pad(grey, 1, "edge")
    laplacian = (
        4 * grey - around[2:, 1:-1] - around[:-2, 1:-1] - around[1:-1, 2:] - around[1:-1, :-2]
    )
    mean, spread = float(grey.mean()), float(grey.std())
    layout = np.asarray(small.resize((3, 3), Image.Resampling.BOX)).ravel() / 255 / (mean or 1)
    dark, light = np.quantile(grey, [0.05, 0.95])
    return [
        *size,
        light,
        (light - dark) / (light + dark or 1),
        float(laplacian.std()) / (spread or 1),
        *layout,
    ]
