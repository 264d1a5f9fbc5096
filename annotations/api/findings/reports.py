from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.findings.reports import request_report
from annotations.api.base import View, Waiting
from annotations.api.shapes import EstimateShape, Shape, Text, estimate
from annotations.api.sheets.rows import ids
from annotations.models import Role
from annotations.queries.findings.reports import stored_report
from annotations.queries.operations.jobs import worker_is_alive


class Tally(Shape):
    count = serializers.IntegerField(help_text="Every tick in the sample")
    tagged = serializers.IntegerField(help_text="Ticks on checked rows: the share's numerator")
    checked = serializers.IntegerField()
    share = estimate()
    ceiling = estimate()


class AgreementShape(Shape):
    alpha = serializers.FloatField(allow_null=True, help_text="Krippendorff's, of blind opinions")
    all_yes = serializers.IntegerField()
    all_no = serializers.IntegerField()
    split = serializers.IntegerField()


class CategoryFigures(Tally):
    id = serializers.IntegerField()
    name = Text()
    unknown = serializers.IntegerField(help_text="Reviewed rows that wait for a recheck")
    by_rule = serializers.BooleanField(help_text="Counted on every row, not only the sample")
    error_at_best = estimate()
    control_share = estimate()
    gain = estimate()
    effort_days = serializers.FloatField(allow_null=True)
    per_day = serializers.FloatField(allow_null=True)
    agreement = AgreementShape()


class MislabelFigures(Tally):
    uncorrected = serializers.IntegerField(help_text="Mislabeled rows that lack the right label")
    rejected = serializers.IntegerField(help_text="Rows whose correction an owner has rejected")
    other_causes = estimate()
    confirmed = estimate()
    hidden = estimate()
    hidden_is_vague = serializers.BooleanField(
        help_text="Its interval is wider than the error rate"
    )
    controls_needed = serializers.IntegerField(allow_null=True, help_text="To narrow `hidden`")
    corrected_error_rate = estimate()
    ambiguous = estimate()


class LeadShape(Shape):
    contenders = ids(help_text="One category if it clearly leads, or those too close to call")
    confidence = serializers.FloatField()
    needed = serializers.IntegerField(allow_null=True, help_text="The sample size that would tell")


class OverfittingShape(Shape):
    alarm = serializers.BooleanField()
    gap = EstimateShape()
    detectable = serializers.FloatField()


class LeversShape(Shape):
    order = ids()
    leader = serializers.IntegerField(
        allow_null=True, help_text="Null unless one gain is clearly the largest, and above zero"
    )
    contenders = ids(help_text="The leader, or the categories that are too close to call")
    needed = serializers.IntegerField(
        allow_null=True, help_text="The size of both samples that would tell the contenders apart"
    )
    rival = serializers.IntegerField(allow_null=True, help_text="A larger but uncertain one")


class LeastAgreedShape(Shape):
    alpha = serializers.FloatField()
    name = Text()


class ProgressShape(Shape):
    sample = serializers.IntegerField()
    reviewed = serializers.IntegerField()
    complete = serializers.BooleanField()


class JointShape(Shape):
    tagged = serializers.IntegerField()
    checked = serializers.IntegerField()
    overlap = serializers.IntegerField(help_text="Rows with more than one of the categories")
    by_rule = serializers.BooleanField(help_text="Counted on every row, not only the sample")
    share = estimate()
    ceiling = estimate()
    error_at_best = estimate()
    naive_sum = serializers.FloatField(allow_null=True, help_text="Their ceilings, wrongly added")


class StepShape(Shape):
    id = serializers.IntegerField(help_text="A category, or 0 for wrong labels")
    adds = serializers.IntegerField()
    so_far = JointShape()


class OverlapShape(Shape):
    ids = ids()
    rows = serializers.IntegerField()


class GroupShape(Shape):
    group = serializers.ChoiceField(["stage", "search"])
    provisional = serializers.BooleanField()
    sample = serializers.IntegerField()
    reviewed = serializers.IntegerField(help_text="Sample rows that have one of its categories")
    unassigned = serializers.ListField(
        child=serializers.IntegerField(), help_text="Positions of the first 200 that have none"
    )
    categories = CategoryFigures(many=True)
    lead = LeadShape(allow_null=True)


class MetricShape(Shape):
    name = Text()
    is_rate = serializers.BooleanField()
    higher_is_better = serializers.BooleanField()


class MetricCeiling(Shape):
    id = serializers.IntegerField(help_text="A category, or 0 for wrong labels")
    ceiling = estimate()


class MetricFigures(MetricShape):
    score = estimate()
    unknown = Text(allow_null=True, help_text="Why there is no score")
    ceilings = MetricCeiling(many=True)


class ReportShape(Shape):
    revision = serializers.IntegerField()
    basis = serializers.IntegerField(help_text="Rises whenever the figures may have changed")
    stale = serializers.BooleanField()
    no_worker = serializers.BooleanField()
    provisional = serializers.BooleanField()
    sample = serializers.IntegerField()
    reviewed = serializers.IntegerField()
    carried = serializers.IntegerField(help_text="Reviews that came from an earlier run")
    quality = Text()
    saturated = serializers.BooleanField(help_text="The last 20 rows brought no new category")
    disputed = serializers.IntegerField(help_text="Rows whose opinions differ, not yet settled")
    error_rate = estimate()
    error_rate_of = Text()
    overfitting = OverfittingShape(allow_null=True)
    categories = CategoryFigures(many=True)
    groups = GroupShape(many=True, help_text="The stages, and the search")
    mislabels = MislabelFigures()
    uncategorised = JointShape()
    least_agreed = LeastAgreedShape(allow_null=True)
    can_have_controls = serializers.BooleanField()
    controls = ProgressShape(allow_null=True)
    lead = LeadShape(allow_null=True, help_text="By share")
    lead_with_labels = LeadShape(allow_null=True, help_text="By share; 0 stands for wrong labels")
    lead_per_day = LeadShape(allow_null=True, help_text="By points per day of effort")
    levers = LeversShape(allow_null=True)
    by_effort = ids()
    metric = MetricFigures(allow_null=True, help_text="Unless the project optimises the error rate")
    plan = StepShape(many=True)
    overlaps = OverlapShape(many=True)
    reasons_to_clean = serializers.ListField(child=Text(), allow_null=True)


class SheetReport(View):
    @extend_schema(responses={200: ReportShape, 202: Waiting})
    def get(self, request: Request, pk: int) -> Response:
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        report = stored_report(sheet, self.user)
        job = request_report(sheet) if report.stale else None
        health = {"no_worker": job is not None and not worker_is_alive(job.lane)}
        if report.figures is None:
            return Response({"job": job and job.id, **health}, 202)
        return Response(report.figures | health)
