from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.api.base import MAX_PAGE, Paging, View, Waiting, page_slice
from annotations.api.shapes import Shape, Text, list_of, shape_of
from annotations.errors import Refused
from annotations.models import Role, Verdict
from annotations.queries.compare.other_run import with_other_predictions
from annotations.queries.links import absolute
from annotations.queries.sheets.marks import CommentInfo, Marks, OpinionInfo
from annotations.queries.sheets.selection import RowFilter, select
from annotations.queries.sheets.sheets import describe_references, describe_rows


def ids(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), **options)


class Filter(Shape):
    scope = serializers.ChoiceField(["sample", "all"], default="sample")
    search = Text(required=False, max_length=1000, help_text="Text in any cell or comment")
    ordering = Text(required=False, allow_blank=False, help_text="A column, with - to reverse")
    category = ids(required=False, help_text="Rows with all of these tags")
    unknown = serializers.IntegerField(required=False, help_text="Rows to recheck for a category")
    label = Text(required=False)  # type: ignore[assignment]
    prediction = Text(required=False)
    verdict = serializers.ListField(
        child=serializers.ChoiceField(Verdict.Value.values), required=False
    )
    reviewed = serializers.BooleanField(required=False)
    tagged = serializers.BooleanField(required=False, help_text="Rows with any tag, or with none")
    comment = Text(required=False, max_length=1000, help_text="Text in a comment")
    corrected = serializers.BooleanField(required=False, help_text="Rows with a right label given")
    confirmed = serializers.BooleanField(
        required=False, help_text="The right label is the prediction"
    )
    blind = serializers.BooleanField(required=False, help_text="Rows on which you owe an opinion")
    disputed = serializers.BooleanField(required=False)
    carried = serializers.BooleanField(required=False, help_text="Marked from an earlier run")
    judged = serializers.BooleanField(required=False, help_text="Has a verdict, or is reviewed")
    position = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=2**31), required=False
    )
    slice = serializers.IntegerField(
        required=False, help_text="The run's slice of that rank, from 1"
    )
    against = serializers.IntegerField(
        required=False, min_value=0, max_value=2**62, help_text="Another run, to show beside"
    )
    other_right = serializers.BooleanField(required=False, help_text="That run got the row right")


class RowsQuery(Filter, Paging):
    positions = serializers.RegexField(
        r"^\d{1,9}(,\d{1,9})*$", required=False, help_text="These rows, whatever the filter"
    )


shape_of(CommentInfo, "CommentShape")
shape_of(OpinionInfo, "OpinionShape")
MarksShape: Any = shape_of(
    Marks,
    example=Text(),
    position=serializers.IntegerField(help_text="Its place in the sheet's random order, from 0"),
    verdict=serializers.ChoiceField(Verdict.Value.values, allow_null=True),
)


class ExampleShape(Shape):
    example = Text()
    label = Text()  # type: ignore[assignment]
    prediction = Text()
    confidence = serializers.FloatField(allow_null=True)
    inputs = serializers.DictField()
    image = serializers.URLField(allow_null=True)
    thumbnail = serializers.URLField(allow_null=True)
    audio = serializers.URLField(allow_null=True)


class RowShape(ExampleShape, MarksShape):  # type: ignore[misc]
    in_sample = serializers.BooleanField()
    other_prediction = Text(required=False, allow_null=True, help_text="With `against`")
    other_right = serializers.BooleanField(required=False, allow_null=True)


class OfClass(Shape):
    label = Text()  # type: ignore[assignment]


class RowPage(Shape):
    count = serializers.IntegerField()
    revision = serializers.IntegerField()
    results = RowShape(many=True)


class OrderShape(Shape):
    positions = ids()


def row_filter(query: dict[str, Any]) -> RowFilter:
    return RowFilter(**{name: query[name] for name in query if name in Filter._declared_fields})


class Rows(View):
    @extend_schema(parameters=[RowsQuery], responses={200: RowPage, 202: Waiting})
    def get(self, request: Request, pk: int) -> Response:
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        query = self.query(RowsQuery)
        if "positions" in query:
            page = [int(position) for position in query["positions"].split(",")]
            count = len(page)
            if count > MAX_PAGE or max(page) >= sheet.size:
                raise Refused(f"Ask for up to {MAX_PAGE} positions, each below {sheet.size}.")
        else:
            selected = select(sheet, self.user, row_filter(query))
            count, page = len(selected), selected[page_slice(query)].tolist()
        media_url = absolute(request, reverse("api:media", args=[pk]))
        rows = describe_rows(sheet, self.user, page, media_url)
        if "against" in query:
            rows = with_other_predictions(rows, sheet, query["against"])
        return Response({"count": count, "revision": sheet.revision, "results": rows})


class Order(View):
    @extend_schema(parameters=[Filter], responses={200: OrderShape, 202: Waiting})
    def get(self, request: Request, pk: int) -> Response:
        """The positions of every row that the filter selects: a list that edits do not shift."""
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        selected = select(sheet, self.user, row_filter(self.query(Filter)))
        return Response({"positions": selected.tolist()})


class References(View):
    @extend_schema(parameters=[OfClass], responses=list_of(ExampleShape))
    def get(self, request: Request, pk: int) -> Response:
        """A few examples of a class that the model got right."""
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        media_url = absolute(request, reverse("api:media", args=[pk]))
        label = self.query(OfClass).get("label", "")
        return self.page(describe_references(sheet, label, media_url))
