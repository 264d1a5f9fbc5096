"""Fields that take a JSON number, or the text that a person typed into the browser."""

from typing import Any

from rest_framework import serializers

from annotations.formats.values.typed_numbers import parse_number, parse_whole_number


class TypedNumber(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, str):
            data = parse_number(data, str(self.label or "A value"))
        return super().to_internal_value(data)


class TypedWholeNumber(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, str):
            data = parse_whole_number(data, str(self.label))
        return super().to_internal_value(data)
