"""Media of open examples. A split's files are concatenated into one file, its media pack."""

from django.core.files.base import ContentFile

from annotations.store import file_names, files


def original(folder: str, offset: int, length: int) -> bytes:
    with files.open_file(f"{folder}/{file_names.MEDIA_PACK}") as pack:
        pack.seek(offset)
        return pack.read(length)


def _thumbnail_key(folder: str, offset: int) -> str:
    return f"{folder}/{file_names.THUMBNAILS}/{offset}"


def thumbnail(folder: str, offset: int) -> bytes | None:
    try:
        with files.open_file(_thumbnail_key(folder, offset)) as file:
            return file.read()
    except FileNotFoundError:
        return None


def save_thumbnail(folder: str, offset: int, content: bytes) -> None:
    files.save_atomically(_thumbnail_key(folder, offset), content)


def save_audit_file(folder: str, position: int, content: bytes) -> None:
    files.save(f"{folder}/{position}", ContentFile(content))


def audit_file(folder: str, position: int) -> bytes:
    with files.open_file(f"{folder}/{position}") as file:
        return file.read()
