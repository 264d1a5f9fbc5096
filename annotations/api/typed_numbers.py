"""Fields that take a JSON number, or the text that a person typed into the browser."""

from typing import Any

from rest_framework import serializers

from annotations.formats.values.typed_numbers import parse_number, parse_whole_number


class TypedNumber(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        typed = isinstance(data, str)
        return super().to_internal_value(
            parse_number(data, str(self.label or "A value")) if typed else data
        )


class TypedWholeNumber(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        typed = isinstance(data, str)
        return super().to_internal_value(
            parse_whole_number(data, str(self.label)) if typed else data
        )
