"""Parse the numbers that people type into forms, options and the sheet.

A single point is always a decimal point. A single comma is a decimal comma, unless it could also
separate thousands, as in 1,500. Such a number is refused as ambiguous.
"""

import math
import re
from decimal import Decimal

from annotations.errors import Refused

PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,3})?")
WITH_THOUSANDS = re.compile(
    r"(?P<whole>[+-]?(?!0)\d{1,3}(?P<separator>[,.\s'’_])\d{3}((?P=separator)\d{3})*)"
    r"((?!(?P=separator))[.,](?P<decimals>\d*))?"
)
MAX_LENGTH = 400
MAX_WHOLE_NUMBER = 10**18


def read_number(text: str) -> float | None:
    """Return None unless the text is a finite number. An ambiguous number is refused."""
    plain, with_thousands = _both_readings(text)
    if plain is not None and with_thousands is not None and "," in text:
        raise _ambiguous(text, plain, with_thousands)
    value = with_thousands if plain is None else plain
    return float(value) if value is not None and math.isfinite(value) else None


def read_whole_number(text: str) -> int | None:
    """Return None unless the text is a count. Counts have no decimals, so 1,000 is a thousand."""
    plain, with_thousands = _both_readings(text)
    if plain is not None and with_thousands is not None and "." in text:
        raise _ambiguous(text, plain, with_thousands)
    value = plain if with_thousands is None else with_thousands
    if value is None or not 0 <= value < MAX_WHOLE_NUMBER or value != int(value):
        return None
    return int(value)


def parse_number(text: str, what: str) -> float:
    """`what` is the subject of the error message, such as "A weight"."""
    if (value := read_number(text)) is None:
        raise Refused(f"{what} must be a number, not “{text}”.")
    return value


def parse_whole_number(text: str, what: str) -> int:
    if (value := read_whole_number(text)) is None:
        raise Refused(f"{what} must be a whole number, not “{text}”.")
    return value


def parse_percent(text: str, what: str) -> float:
    """Parse a percentage, with or without the % sign, into a fraction."""
    value = read_number(text.strip().removesuffix("%"))
    if value is None or not 0 <= value <= 100:
        raise Refused(f"{what} must be a percentage from 0% to 100%, not “{text}”.")
    return value / 100


def _both_readings(text: str) -> tuple[Decimal | None, Decimal | None]:
    """Return the value read without thousands separators, and the value read with them."""
    text = text.strip().replace("−", "-")
    if len(text) > MAX_LENGTH:
        return None, None
    plain = Decimal(text.replace(",", ".")) if PLAIN.fullmatch(text) else None
    if not (grouped := WITH_THOUSANDS.fullmatch(text)):
        return plain, None
    whole = grouped["whole"].replace(grouped["separator"], "")
    return plain, Decimal(f"{whole}.{grouped['decimals'] or ''}")


def _ambiguous(text: str, plain: Decimal, with_thousands: Decimal) -> Refused:
    return Refused(
        f"Does “{text.strip()}” mean {with_thousands:f} or {plain.normalize():f}? "
        "Write it in one of those two ways."
    )
