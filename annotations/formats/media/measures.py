"""Cheap measurements of an image or audio file, used to slice rows and find similar ones."""

from contextlib import suppress
from io import BytesIO

import numpy as np
from PIL import Image

from annotations.formats.media import images
from annotations.formats.media.files import Unreadable

IMAGE_MEASURES = ("width", "height", "brightness", "contrast", "sharpness")
MEASURES = {"image": tuple(f"image {m}" for m in IMAGE_MEASURES), "audio": ("audio duration",)}
# The brightness of each cell of a 3×3 grid, which shows where the subject is. It is used for
# similarity only.
BRIGHTNESS_GRID = tuple(f"layout {n}" for n in range(9))
MEASURED_SIDE = 192


def measure_names(kind: str) -> tuple[str, ...]:
    return MEASURES[kind] + (BRIGHTNESS_GRID if kind == "image" else ())


def measure(content: bytes, kind: str) -> list[float]:
    """Return values in the order of `measure_names`, or NaN for a missing or unreadable file."""
    from tinytag import TinyTag, TinyTagException

    with suppress(Unreadable, TinyTagException):
        if content and kind == "image":
            return _measure_image(content)
        if content:
            return [TinyTag.get(file_obj=BytesIO(content), tags=False).duration or np.nan]
    return [np.nan] * len(measure_names(kind))


def _measure_image(content: bytes) -> list[float]:
    """Brightness is the 95th percentile, so that a dark background does not count.

    Contrast is Michelson contrast and sharpness is relative, so neither depends on the exposure.
    """
    size, small = images.grayscale_thumbnail(content, MEASURED_SIDE)
    grey = np.asarray(small, np.float32) / 255
    padded = np.pad(grey, 1, "edge")
    laplacian = (
        4 * grey - padded[2:, 1:-1] - padded[:-2, 1:-1] - padded[1:-1, 2:] - padded[1:-1, :-2]
    )
    mean, std = float(grey.mean()), float(grey.std())
    grid = np.asarray(small.resize((3, 3), Image.Resampling.BOX)).ravel() / 255 / (mean or 1)
    dark, light = np.quantile(grey, [0.05, 0.95])
    contrast = (light - dark) / (light + dark or 1)
    return [*size, light, contrast, float(laplacian.std()) / (std or 1), *grid]
