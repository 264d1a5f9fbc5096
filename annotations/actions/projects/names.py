"""Names that people give to projects, runs and categories."""

import unicodedata
from collections.abc import Container
from itertools import chain, count

from annotations.errors import Refused
from annotations.formats.values.storable import storable
from annotations.models.projects import NAME_LENGTH


def clean_name(name: str, kind: str) -> str:
    cleaned = unicodedata.normalize("NFC", " ".join(storable(name).split()))
    if not 0 < len(cleaned) <= NAME_LENGTH:
        raise Refused(f"A {kind} needs a name of 1 to {NAME_LENGTH} characters.")
    return cleaned


def unused_name(wanted: str, taken: Container[str]) -> str:
    """Return the wanted name, with a number after it if it is taken."""
    base = " ".join(storable(wanted).split())[: NAME_LENGTH - 10] or "predictions"
    return next(n for n in chain([base], (f"{base} {i}" for i in count(2))) if n not in taken)
