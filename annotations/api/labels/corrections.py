"""REST views of label corrections."""

from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.labels import corrections
from annotations.api.base import Paging, View
from annotations.api.shapes import Shape, Text, list_of
from annotations.api.sheets.files import FILE, SUFFIX, Download, ExportView
from annotations.api.sheets.rows import ids
from annotations.models import Role
from annotations.queries.labels.corrections import export_project_patch, list_corrections


class CorrectionShape(Shape):
    id = serializers.IntegerField(allow_null=True, help_text="Once decided")
    proposal = serializers.IntegerField(allow_null=True, help_text="Until decided")
    state = serializers.ChoiceField(["proposed", "approved", "rejected"])
    withdrawn = serializers.BooleanField(help_text="Its verdict has since been taken back")
    split = Text()
    example = Text()
    old_label = Text()
    new_label = Text()
    new_class = serializers.BooleanField(help_text="The new label is not one of the classes")
    who = Text(allow_null=True)
    why = Text()
    decided_by = Text(allow_null=True)


class Ruling(Shape):
    proposals = ids(min_length=1, max_length=10_000)
    approved = serializers.BooleanField()


class Corrections(View):
    @extend_schema(parameters=[Paging], responses=list_of(CorrectionShape))
    def get(self, request: Request, pk: int) -> Response:
        project = access.get_project(self.user, pk, Role.VIEWER)
        return self.page(list_corrections(project, self.user))

    @extend_schema(request=Ruling, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Approve or reject proposed labels."""
        project, body = access.get_project(self.user, pk, Role.OWNER), self.body(Ruling)
        corrections.decide_corrections(project, self.user, body["proposals"], body["approved"])
        return Response(status=204)


class CorrectionDetail(View):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Undo the decision."""
        corrections.undo_correction(access.get_correction(self.user, pk), self.user)
        return Response(status=204)


class Patch(ExportView):
    @extend_schema(parameters=[SUFFIX, Download], responses=FILE)
    def get(self, request: Request, pk: int, suffix: str) -> StreamingHttpResponse:
        """The approved corrections of open examples."""
        project = access.get_project(self.user, pk, Role.VIEWER)
        return self.download(export_project_patch(project, self.user), "corrections", suffix)
