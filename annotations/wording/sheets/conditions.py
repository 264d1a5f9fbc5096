"""A rule's conditions as text, such as "brightness < 40 and label = cat"."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotations.wording.numbers import amount


def describe_conditions(conditions: Sequence[Mapping[str, Any]]) -> str:
    tests = (f"{each['column']} {_test(each['op'], each['value'])}" for each in conditions)
    return " and ".join(tests)


def _test(op: str, value: str | float | None) -> str:
    if value is None or value == "":
        return "is empty" if op == "=" else "is not empty"
    if isinstance(value, str):
        return f"{op} {value}"
    return f"{op} {amount(value) if float(f'{value:.4g}') == value else f'{value:.12g}'}"
