"""Images for the browser. Only pixels that Pillow has decoded and written again are served."""

import warnings
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

import numpy as np
from PIL import ExifTags, Image

from annotations.formats.media.files import Unreadable

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
MAX_PIXELS = 80_000_000
THUMBNAIL_SIDE = 256
PREVIEW_SIDE = 640
FULL_SIDE = 4096
DECODING_ERRORS = (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError)
# The transposition that makes an image upright, for each value of the EXIF orientation tag.
EXIF_TRANSPOSES = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# Pillow's warnings about broken EXIF data name no file, and the picture is shown anyway.
warnings.filterwarnings("ignore", category=UserWarning, module="PIL.TiffImagePlugin")


@dataclass(frozen=True)
class Picture:
    content: bytes
    content_type: str


def has_exif_rotation(content: bytes) -> bool:
    """Only the header is read, so this is fast. Raises `Unreadable` if it is not an image."""
    with _open(content) as image:
        # Asking a PNG for EXIF data that its header lacks would decode its pixels.
        has_exif = "exif" in image.info or image.format == "TIFF"
        return has_exif and _exif_transpose(image) is not None


def _exif_transpose(image: Image.Image) -> Image.Transpose | None:
    """Broken EXIF data, for which Pillow raises errors of many kinds, also gives None."""
    with suppress(Exception):
        return EXIF_TRANSPOSES.get(image.getexif()[ExifTags.Base.Orientation])
    return None


def render(content: bytes, longest_side: int) -> Picture:
    """Re-encode an image upright, in 8-bit colour, and shrunk to fit `longest_side`."""
    with _open(content) as original:
        lossy = original.format in ("JPEG", "MPO")
        image = _decode(original, longest_side)
    output = BytesIO()
    if lossy:
        image.save(output, "JPEG", quality=92, subsampling=0)
    else:
        image.save(output, "PNG", compress_level=1)
    return rendered_picture(output.getvalue())


def grayscale_thumbnail(content: bytes, longest_side: int) -> tuple[tuple[int, int], Image.Image]:
    """Return the image's original size, and a small grayscale copy."""
    with _open(content) as original:
        size = original.size
        return size, _decode(original, longest_side).convert("L")


def _decode(original: Image.Image, longest_side: int) -> Image.Image:
    try:
        original.draft("RGB", (longest_side, longest_side))
        original.load()
        # Not `ImageOps.exif_transpose`, which also rewrites the other tags and fails on a bad one.
        transpose = _exif_transpose(original)
        upright = original.copy() if transpose is None else original.transpose(transpose)
        image = _to_eight_bit(upright)
        image.thumbnail((longest_side, longest_side))
    except DECODING_ERRORS:
        raise Unreadable("is not a readable image") from None
    return image


def rendered_picture(rendered: bytes) -> Picture:
    return Picture(rendered, "image/png" if rendered.startswith(b"\x89PNG") else "image/jpeg")


def _open(content: bytes) -> Image.Image:
    try:
        image = Image.open(BytesIO(content), formats=FORMATS)
    except DECODING_ERRORS:
        if content.startswith(b"\xff\xd8") and b"Exif\0\0" in content:
            # Pillow does not open a JPEG with some kinds of broken EXIF data, so hide that part.
            return _open(content.replace(b"Exif\0\0", b"Skip\0\0"))
        raise Unreadable("is not a readable image") from None
    if image.width * image.height > MAX_PIXELS:
        raise Unreadable(f"has over {MAX_PIXELS // 10**6} million pixels")
    return image


def _to_eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # 16-bit and float images rarely fill their range, and would show as black or white.
        values = np.nan_to_num(np.asarray(image, dtype=np.float32))
        stretched = (values - values.min()) * (255 / (np.ptp(values) or 1))
        return Image.fromarray(stretched.astype(np.uint8))
    if image.mode == "L":
        return image
    return image.convert("RGBA" if image.has_transparency_data else "RGB")
