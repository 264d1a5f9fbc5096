from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.sheets import samples
from annotations.api.base import Paging, View
from annotations.api.shapes import Shape, Text, TypedWholeNumber, list_of
from annotations.api.sheets.categories import CategoryShape
from annotations.importing.options import PARTS
from annotations.models import Role, Sheet
from annotations.queries.sheets.sheets import class_names_of, describe_sheet


class SignOffShape(Shape):
    username = Text()
    time = serializers.DateTimeField()
    note = Text()


class SheetShape(Shape):
    id = serializers.IntegerField()
    project = serializers.IntegerField()
    run = serializers.IntegerField()
    split = Text()
    kind = serializers.ChoiceField(Sheet.Kind.values)
    size = serializers.IntegerField()
    sample = serializers.IntegerField()
    revision = serializers.IntegerField()
    note = Text()
    task = Text()
    hand_picked = serializers.BooleanField()
    inputs = serializers.ListField(child=Text())
    stage_outputs = serializers.DictField(child=Text(), help_text="Stages, by their column")
    media_column = Text(allow_null=True)
    media_kind = Text(allow_null=True)
    categories = CategoryShape(many=True)
    sign_off = SignOffShape(allow_null=True)


class NewSheet(Shape):
    kind = serializers.ChoiceField(Sheet.Kind.values)
    split = serializers.ChoiceField(PARTS, default="dev")


class DrawSize(Shape):
    size = TypedWholeNumber(min_value=1, help_text="The sample's new total")


class ClassShape(Shape):
    name = Text()


class Sheets(View):
    @extend_schema(request=NewSheet, responses=SheetShape)
    def post(self, request: Request, pk: int) -> Response:
        """Open a sheet on the run. Asking again gives the same sheet."""
        run = access.get_run(self.user, pk, Role.ANNOTATOR)
        body = self.body(NewSheet)
        return Response(describe_sheet(samples.open_sheet(run, body["kind"], body["split"])))


class SheetDetail(View):
    @extend_schema(responses=SheetShape)
    def get(self, request: Request, pk: int) -> Response:
        return Response(describe_sheet(access.get_sheet(self.user, pk, Role.VIEWER)))


class Draw(View):
    @extend_schema(request=DrawSize, responses=SheetShape)
    def post(self, request: Request, pk: int) -> Response:
        """Extend the random sample. It stops at the sheet's size, and never shrinks."""
        sheet = access.get_sheet(self.user, pk, Role.ANNOTATOR)
        samples.extend_sample(sheet, self.user, self.body(DrawSize)["size"])
        return Response(describe_sheet(sheet))


class Classes(View):
    @extend_schema(parameters=[Paging], responses=list_of(ClassShape))
    def get(self, request: Request, pk: int) -> Response:
        """The labels and predictions that occur in the open part of the sheet's split."""
        names = class_names_of(access.get_sheet(self.user, pk, Role.VIEWER).split)
        return self.page(names, lambda name: {"name": name})
