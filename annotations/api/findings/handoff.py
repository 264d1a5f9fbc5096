"""Download a report as a file, and sign it off."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.findings import sign_off
from annotations.actions.findings.handoff import report_file
from annotations.api.base import View
from annotations.api.shapes import Shape, Text
from annotations.api.sheets.files import FILE
from annotations.api.sheets.sheets import SheetShape
from annotations.models import Role
from annotations.queries.findings.handoff import CONTENT_TYPES, filename
from annotations.queries.sheets.sheets import describe_sheet


class Decision(Shape):
    note = Text(max_length=5000)


class Handoff(View):
    @extend_schema(
        operation_id="sheets_report_file",
        parameters=[OpenApiParameter("suffix", str, "path", enum=list(CONTENT_TYPES))],
        responses=FILE,
    )
    def get(self, request: Request, pk: int, suffix: str) -> HttpResponse:
        """The current report as a file. 202 until a worker has first diagnosed the run."""
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        content = report_file(sheet, self.user, suffix)
        name = f"{filename(sheet)}.{suffix}"
        headers = {"Content-Disposition": content_disposition_header(True, name)}
        return HttpResponse(content, CONTENT_TYPES[suffix], headers=headers)


class SignOff(View):
    @extend_schema(request=Decision, responses=SheetShape)
    def post(self, request: Request, pk: int) -> Response:
        """Freeze the sheet and its controls, with their report and a note of the decision."""
        sheet = access.get_sheet(self.user, pk, Role.OWNER)
        sign_off.sign_off(sheet, self.user, self.body(Decision)["note"], even_if_unfinished=True)
        return Response(describe_sheet(sheet))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Reopen it."""
        sign_off.reopen(access.get_sheet(self.user, pk, Role.OWNER), self.user)
        return Response(status=204)
