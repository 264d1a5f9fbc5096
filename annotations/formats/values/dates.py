"""ISO dates and times, which is also how Parquet's and a workbook's arrive."""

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
    """Since 1970, and NaN where there is no date. An offset is ignored, so that a condition
    agrees with the cells as the sheet shows them."""
    day, minute, second = pc.extract_regex(texts, DATE).flatten()
    written = pc.binary_join_element_wise(day, "T", minute, second, "")
    in_full = pc.utf8_slice_codeunits(
        pc.binary_join_element_wise(
            written, pc.if_else(pc.equal(minute, ""), "00:00:00", ":00"), ""
        ),
        0,
        19,
    )
    times = pc.strptime(in_full, "%Y-%m-%dT%H:%M:%S", "s", error_is_null=True)
    return np.asarray(times.cast(pa.int64()).to_numpy(zero_copy_only=False), np.float64)


def parse_date(value: object) -> float | None:
    """The seconds of one value, if it is a date."""
    if not isinstance(value, str):
        return None
    try:
        datetime.fromisoformat(value)
    except ValueError:
        return None
    seconds = float(parse_dates(pa.array([value]))[0])
    return None if np.isnan(seconds) else seconds
