"""The base and fields of our serializers, and serializers made from result dataclasses."""

from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers

from annotations.formats.values.storable import storable
from annotations.formats.values.typed_numbers import parse_number, parse_whole_number
from annotations.stats.intervals import Estimate

PLAIN_FIELDS: dict[object, Any] = {
    bool: serializers.BooleanField,
    int: serializers.IntegerField,
    float: serializers.FloatField,
    str: serializers.CharField,
}
_shapes: dict[type, type["Shape"]] = {}


class Shape(serializers.Serializer[Any]):
    """Describes a body, a query or an answer. It holds no rule and saves nothing."""


class Text(serializers.CharField):
    """Any text, exactly as sent, except for characters that a database cannot store."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"trim_whitespace": False, "allow_blank": True, **options})

    def to_internal_value(self, data: Any) -> str:
        return storable(super().to_internal_value(data))


class TypedNumber(serializers.FloatField):
    """A JSON number, or the text that a person typed into the browser."""

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, str):
            data = parse_number(data, str(self.label or "A value"))
        return super().to_internal_value(data)


class TypedWholeNumber(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, str):
            data = parse_whole_number(data, str(self.label))
        return super().to_internal_value(data)


def list_of(shape: type[Shape]) -> serializers.Serializer[Any]:
    fields = {"count": serializers.IntegerField(), "results": shape(many=True)}
    return inline_serializer(f"{shape.__name__}List", fields)


def shape_of(result: type, name: str = "", **replaced: Any) -> type[Shape]:
    """The serializer for a dataclass or TypedDict. `Annotated[int, "text"]` describes a field.

    The schema calls it `name`, or else the class's name with "Shape". `replaced` adds or replaces
    fields, and None leaves one out.
    """

    def get_fields(self: Shape) -> dict[str, Any]:
        # This runs after start-up, so nested classes have their names whatever the import order.
        hints = get_type_hints(result, include_extras=True)
        own = {key: _field(hint) for key, hint in hints.items() if key not in replaced}
        return own | Shape.get_fields(self)

    if name or result not in _shapes:
        name = name or f"{result.__name__}Shape"
        _shapes[result] = type(name, (Shape,), {"get_fields": get_fields, **replaced})
    return _shapes[result]


def _field(hint: Any, **options: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _field(arguments[0], help_text=arguments[1], **options)
    if origin in (Union, UnionType):
        (present,) = set(arguments) - {NoneType}
        return _field(present, allow_null=True, **options)
    if origin is Literal:
        return serializers.ChoiceField(arguments, **options)
    if origin is dict:
        return serializers.DictField(child=_field(arguments[1]), **options)
    if origin is list:
        return serializers.ListField(child=_field(arguments[0]), **options)
    return (PLAIN_FIELDS.get(hint) or shape_of(hint))(**options)


def estimate() -> Shape:
    return shape_of(Estimate)(allow_null=True)
