"""Find the files that a media column names, in a folder or a zip, and never outside it."""

import re
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from pathlib import Path, PurePosixPath
from typing import Protocol

from annotations.errors import Refused
from annotations.formats.table import check_expansion

MAX_FILE_BYTES = 200 * 2**20
ZIP_UTF8_FLAG = 0x800
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff")
AUDIO_TYPES = {
    ".wav": "audio/wav",
    ".mp3": "audio/mpeg",
    ".flac": "audio/flac",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".m4a": "audio/mp4",
}
SIGNATURES = {
    rb"\x89PNG": ".png",
    rb"\xff\xd8\xff": ".jpg",
    rb"GIF8": ".gif",
    rb"BM": ".bmp",
    rb"II\*\0|MM\0\*": ".tif",
    rb"RIFF....WEBP": ".webp",
    rb"RIFF....WAVE": ".wav",
    rb"fLaC": ".flac",
    rb"OggS": ".ogg",
    rb"ID3": ".mp3",
}
URL = re.compile(r"(https?://[a-z0-9][a-z0-9.-]*(?::\d{1,5})?)/[^\s\\]*", re.IGNORECASE)


class Unreadable(Exception):
    """One media file cannot be used. The import continues, and lists the reason in a note."""


class Missing(Unreadable):
    def __init__(self) -> None:
        super().__init__("is missing")


class MediaSource(Protocol):
    """A `reference` is a cell of the media column: a file path or a URL."""

    def read(self, reference: str) -> bytes: ...


def suffix_for_content(content: bytes) -> str | None:
    for start, suffix in SIGNATURES.items():
        if re.match(start, content, re.DOTALL):
            return suffix
    return None


def url_origin(reference: str) -> str | None:
    """Return the scheme, host and port of a URL, or None for a file path."""
    address = URL.fullmatch(reference.strip())
    return address[1].lower() if address else None


def media_kind(reference: str) -> str | None:
    name = reference.strip().lower()
    name = name.partition("?")[0] if url_origin(name) else name
    if name.endswith(IMAGE_SUFFIXES):
        return "image"
    return "audio" if name.endswith(tuple(AUDIO_TYPES)) else None


def audio_type(reference: str) -> str:
    suffix = PurePosixPath(reference.strip().lower()).suffix
    return AUDIO_TYPES.get(suffix, "application/octet-stream")


@contextmanager
def open_media(path: Path) -> Iterator[MediaSource]:
    if path.is_dir():
        yield _Folder(path.resolve())
        return
    with open_zip(path) as archive:
        yield archive


@contextmanager
def open_zip(path: Path) -> Iterator["MediaZip"]:
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise Refused("The media file is not a zip archive, or is cut off.") from None
    with archive:
        yield MediaZip(archive)


def _segments(reference: str) -> tuple[str, ...]:
    parts = reference.strip().replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", "."))


def _safe_segments(reference: str) -> tuple[str, ...]:
    if "://" in reference:
        raise Unreadable("is a URL, which the server never fetches")
    if ".." in _segments(reference):
        raise Unreadable("leaves the media folder")
    return _segments(reference)


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Unreadable(f"is over {MAX_FILE_BYTES // 2**20} MB")


def _folder_entry(folder: Path, name: str) -> Path:
    """macOS stores é as a letter and an accent (NFD), while most programs write it as one (NFC)."""
    spellings = (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))
    return folder / next((spelling for spelling in spellings if (folder / spelling).exists()), name)


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without setting the flag, so Python reads them as CP437."""
    if not member.flag_bits & ZIP_UTF8_FLAG:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


class _Folder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def read(self, reference: str) -> bytes:
        parts = _safe_segments(reference)
        try:
            # The path may start with folders of the machine that it was written on.
            tails = (reduce(_folder_entry, parts[at:], self._root) for at in range(len(parts)))
            path = next((tail for tail in tails if tail.is_file()), None)
            if path is None:
                raise Missing
            if not path.resolve().is_relative_to(self._root):
                raise Unreadable("is a link out of the media folder")
            _check_size(path.stat().st_size)
            return path.read_bytes()
        except (OSError, ValueError):
            raise Unreadable("cannot be read") from None


class MediaZip:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._by_path_suffix: dict[tuple[str, ...], list[zipfile.ZipInfo]] = defaultdict(list)
        self._by_path: dict[tuple[str, ...], zipfile.ZipInfo] = {}
        # A file over the limit is never unpacked, so it does not count.
        members = [member for member in archive.infolist() if member.file_size <= MAX_FILE_BYTES]
        compressed_size = sum(member.compress_size for member in members)
        check_expansion(compressed_size, sum(member.file_size for member in members))
        for member in archive.infolist():
            parts = _segments(unicodedata.normalize("NFC", _member_name(member)))
            self._by_path[parts] = member
            for start in range(len(parts)):
                self._by_path_suffix[parts[start:]].append(member)

    def read(self, reference: str) -> bytes:
        member = self.find(reference)
        _check_size(member.file_size)
        try:
            return self._archive.read(member)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError):
            raise Unreadable("cannot be unpacked") from None

    def find(self, reference: str) -> zipfile.ZipInfo:
        """Match by the end of the path: either side may have extra leading folders."""
        parts = _safe_segments(unicodedata.normalize("NFC", reference))
        if parts not in self._by_path and (deeper := self._by_path_suffix.get(parts)):
            if len(deeper) > 1:
                raise Unreadable("matches several files in the zip")
            return deeper[0]
        for start in range(len(parts)):
            if member := self._by_path.get(parts[start:]):
                return member
        raise Missing
