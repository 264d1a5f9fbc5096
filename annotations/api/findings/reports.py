"""A sheet's report: read it, combine its categories, download it, and sign it off."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.findings import sign_off
from annotations.actions.findings.handoff import report_file
from annotations.actions.findings.reports import request_report
from annotations.api.base import View, Waiting, pending_response
from annotations.api.shapes import Shape, Text, shape_of
from annotations.api.sheets.files import FILE
from annotations.api.sheets.rows import ids
from annotations.api.sheets.sheets import SheetShape
from annotations.models import Role
from annotations.queries.findings.handoff import CONTENT_TYPES, filename
from annotations.queries.findings.reports import stored_report, what_if
from annotations.queries.operations.jobs import worker_is_alive
from annotations.queries.sheets.sheets import describe_sheet
from annotations.results import findings
from annotations.stats.findings.joint_ceilings import FixStep, JointCeiling
from annotations.stats.findings.ranking import GainRanking
from annotations.stats.findings.report import CategoryStats
from annotations.stats.labels.mislabels import Mislabels

# The schema's names for the parts of a report.
shape_of(CategoryStats, "CategoryFigures")
shape_of(Mislabels, "MislabelFigures")
shape_of(GainRanking, "LeversShape")
shape_of(FixStep, "StepShape")
shape_of(findings.GroupReport, "GroupShape")
shape_of(findings.MetricCeiling, "MetricCeiling")
shape_of(findings.MetricReport, "MetricFigures")
JointShape = shape_of(JointCeiling, "JointShape")
ReportShape = shape_of(findings.SheetReport, "ReportShape", no_worker=serializers.BooleanField())


class Combination(Shape):
    category = ids(required=False, help_text="Repeat it for each; 0 stands for wrong labels")


class SheetReport(View):
    @extend_schema(responses={200: ReportShape, 202: Waiting})
    def get(self, request: Request, pk: int) -> Response:
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        report = stored_report(sheet, self.user)
        if report and not report.stale:
            return Response(vars(report) | {"no_worker": False})
        job = request_report(sheet)
        if report is None:
            return pending_response(job)
        return Response(vars(report) | {"no_worker": not worker_is_alive(job.lane)})


class WhatIf(View):
    @extend_schema(parameters=[Combination], responses=JointShape)
    def get(self, request: Request, pk: int) -> Response:
        """The joint ceiling of several categories, from the rows that have any of them."""
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        return Response(what_if(sheet, self.user, self.query(Combination).get("category", [])))


class Decision(Shape):
    note = Text(max_length=5000)


class ReportFile(View):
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
