"""A sheet's report, and the joint ceiling of several of its categories."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.findings.reports import request_report
from annotations.api.base import View, Waiting, pending_response
from annotations.api.shapes import Shape, shape_of
from annotations.api.sheets.rows import ids
from annotations.models import Role
from annotations.queries.findings.reports import stored_report, what_if
from annotations.queries.operations.jobs import worker_is_alive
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
