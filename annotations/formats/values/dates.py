"""Parse ISO dates and times. Dates from Parquet files and workbooks also arrive in this form."""

from datetime import datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

DATE = (
    r"^(?P<day>\d{4}-\d\d-\d\d)"
    r"(?:[T ](?P<minute>\d\d:\d\d)(?P<second>:\d\d)?(?:[.,]\d+)? ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$"
)


def parse_dates(texts: pa.Array) -> NDArray[np.float64]:
    """Return seconds since 1970, or NaN for a cell that is not a date.

    A time zone offset is ignored, so that conditions agree with what the sheet shows.
    """
    day, minute, second = pc.extract_regex(texts, DATE).flatten()
    # Pad the time with zeros, and cut it back to the length of a whole date and time.
    zeros = pc.if_else(pc.equal(minute, ""), "00:00:00", ":00")
    joined = pc.binary_join_element_wise(day, "T", minute, second, zeros, "")
    padded = pc.utf8_slice_codeunits(joined, 0, 19)
    times = pc.strptime(padded, "%Y-%m-%dT%H:%M:%S", "s", error_is_null=True)
    return np.asarray(times.cast(pa.int64()).to_numpy(zero_copy_only=False), np.float64)


def parse_date(value: object) -> float | None:
    """Return seconds since 1970, or None if the value is not a date."""
    if not isinstance(value, str):
        return None
    try:
        datetime.fromisoformat(value)
    except ValueError:
        return None
    seconds = float(parse_dates(pa.array([value]))[0])
    return None if np.isnan(seconds) else seconds
