"""Numbers as people read them. Each takes a fraction, an estimate, or None."""

from collections.abc import Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext

MISSING = "–"
Number = float | Mapping[str, float] | None


def points(rate: Number) -> str:
    """A fraction in percentage points: one decimal, or more where that would hide it."""
    value = _value(rate)
    if value is None:
        return MISSING
    small = 1e-6 <= abs(value) < 0.001
    # A half is rounded up, as it is in the browser.
    with localcontext(rounding=ROUND_HALF_UP):
        written = f"{100 * value:.2g}" if small else f"{Decimal(100.0 * value):z.1f}"
    return written.replace("-", "−")


def percent(rate: Number) -> str:
    return MISSING if _value(rate) is None else f"{points(rate)}%"


def share(rate: Number) -> str:
    """In whole percent, but never 0% or 100% for a share that is neither."""
    value = _value(rate)
    if value is None:
        return MISSING
    rounded = int(100 * value + 0.5)
    return {0: "<1%", 100: ">99%"}.get(rounded, f"{rounded}%") if 0 < value < 1 else f"{rounded}%"


def points_range(estimate: Mapping[str, float] | None) -> str:
    if not estimate:
        return ""
    low, high = estimate["low"], estimate["high"]
    # Beside a bound of a point or more, further decimals are noise.
    bounds = [round(low, 3), round(high, 3)] if high - low >= 0.01 else [low, high]
    return (" to " if bounds[0] < 0 else "–").join(map(points, bounds))


def share_range(estimate: Mapping[str, float] | None) -> str:
    if not estimate:
        return ""
    low, high = share(estimate["low"]), share(estimate["high"])
    return f"{low}–{'100' if high == '>99%' else high}".replace("%", "")


def amount(number: Number) -> str:
    """A figure in the user's own unit, to four digits or all those before the point."""
    value = _value(number)
    if value is None:
        return MISSING
    return (f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:z.4g}").replace(
        "-", "−", value < 0
    )


def measure(number: Number, is_rate: bool) -> str:
    return percent(number) if is_rate else amount(number)


def change(number: Number, is_rate: bool) -> str:
    """A difference: in points, for a rate."""
    return points(number) if is_rate else amount(number)


def signed(number: Number, is_rate: bool = True) -> str:
    """A difference that could be taken for a level without its plus sign."""
    written = change(number, is_rate)
    return f"+{written}" if (_value(number) or 0) > 0 and written.strip("0.") else written


def measure_range(estimate: Mapping[str, float] | None, is_rate: bool) -> str:
    if is_rate or not estimate:
        return points_range(estimate)
    return f"{amount(estimate['low'])} to {amount(estimate['high'])}"


def chance(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"


def count(number: int | None) -> str:
    return f"{number:,}" if isinstance(number, int) else MISSING


def rounded(number: float) -> str:
    """A count that is only an estimate, to two digits."""
    return count(int(float(f"{number:.2g}")))


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def _value(rate: Number) -> float | None:
    if isinstance(rate, Mapping):
        return rate["value"]
    return rate if isinstance(rate, int | float) else None
