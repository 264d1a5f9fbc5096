"""Format numbers for people. A missing number is written as a dash, and its interval as nothing."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext

from annotations.stats.intervals import Estimate

MISSING = "–"
Number = float | Estimate | None


def points(rate: Number) -> str:
    """A rate in percentage points, with one decimal, or more if it would otherwise show as 0."""
    value = _value(rate)
    if value is None:
        return MISSING
    is_tiny = 1e-6 <= abs(value) < 0.001
    # Halves are rounded up, as they are in the browser.
    with localcontext(rounding=ROUND_HALF_UP):
        text = f"{100 * value:.2g}" if is_tiny else f"{Decimal(100.0 * value):z.1f}"
    return text.replace("-", "−")


def percent(rate: Number) -> str:
    return MISSING if _value(rate) is None else f"{points(rate)}%"


def share(rate: Number) -> str:
    """A rate in whole percent. Only exactly 0 and 1 are written as 0% and 100%."""
    value = _value(rate)
    if value is None:
        return MISSING
    whole = int(100 * value + 0.5)
    return {0: "<1%", 100: ">99%"}.get(whole, f"{whole}%") if 0 < value < 1 else f"{whole}%"


def points_range(estimate: Estimate | None) -> str:
    """A confidence interval in percentage points, such as "4.1–9.8"."""
    if not estimate:
        return ""
    low, high = estimate.low, estimate.high
    # In an interval that is at least one point wide, further decimals are noise.
    bounds = [round(low, 3), round(high, 3)] if high - low >= 0.01 else [low, high]
    return (" to " if bounds[0] < 0 else "–").join(map(points, bounds))


def share_range(estimate: Estimate | None) -> str:
    """A confidence interval in whole percent, such as "31–50"."""
    if not estimate:
        return ""
    low, high = share(estimate.low), share(estimate.high)
    return f"{low}–{'100' if high == '>99%' else high}".replace("%", "")


def amount(number: Number) -> str:
    """A number in the user's own unit, with four significant digits or all of its whole part."""
    value = _value(number)
    if value is None:
        return MISSING
    text = f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:z.4g}"
    return text.replace("-", "−", 1) if value < 0 else text


def measure(number: Number, is_rate: bool) -> str:
    """A metric's value: in percent if the metric is a rate, or else in its own unit."""
    return percent(number) if is_rate else amount(number)


def change(number: Number, is_rate: bool) -> str:
    """A difference in a metric: in points if the metric is a rate, or else in its own unit."""
    return points(number) if is_rate else amount(number)


def signed(number: Number, is_rate: bool = True) -> str:
    """A difference in a metric, with a plus sign if it is positive."""
    text = change(number, is_rate)
    return f"+{text}" if (_value(number) or 0) > 0 and text.strip("0.") else text


def measure_range(estimate: Estimate | None, is_rate: bool) -> str:
    """The confidence interval of a metric, or of a difference in it."""
    if is_rate or not estimate:
        return points_range(estimate)
    return f"{amount(estimate.low)} to {amount(estimate.high)}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def count(number: int | None) -> str:
    return f"{number:,}" if isinstance(number, int) else MISSING


def plural(number: int, noun: str) -> str:
    """A count with its noun, such as "1 row" or "1,200 rows"."""
    return f"{count(number)} {noun}{'' if number == 1 else 's'}"


def approximate_count(number: float) -> str:
    """A count with two significant digits."""
    return count(int(float(f"{number:.2g}")))


def listed(words: Sequence[str]) -> str:
    """The words joined as "a, b and c"."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def _value(number: Number) -> float | None:
    if isinstance(number, Estimate):
        return number.value
    # A template passes "" for a missing variable.
    return number if isinstance(number, int | float) else None
