from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.projects.projects import grow_eyeball
from annotations.api.base import View, Waiting
from annotations.api.compare.comparisons import sentences
from annotations.api.findings.reports import OverfittingShape
from annotations.api.projects.projects import ProjectShape
from annotations.api.shapes import Shape, Text, estimate
from annotations.api.typed_numbers import TypedNumber
from annotations.models import Role
from annotations.queries.compare.dev_sets import describe_dev_set
from annotations.queries.projects.projects import describe_project


class Difference(Shape):
    difference = TypedNumber(default=0.01, help_text="In error rate, to be detected")


class Fraction(Shape):
    fraction = serializers.FloatField()


class SidesShape(Shape):
    run = serializers.IntegerField()
    name = Text()
    eyeball = estimate()
    blackbox = estimate()
    overfitting = OverfittingShape(allow_null=True)


class SizeShape(Shape):
    examples = serializers.IntegerField()
    eyeball = serializers.IntegerField(allow_null=True)
    disagreement = serializers.FloatField()
    measured_against = Text(allow_null=True, help_text="Null if the disagreement is assumed")
    detectable = serializers.FloatField(allow_null=True)
    difference = serializers.FloatField()
    needed = serializers.IntegerField(help_text="Dev examples, to detect that difference")
    eyeball_needed = serializers.IntegerField(allow_null=True, help_text="For 100 errors")


class MixShape(Shape):
    differs = serializers.BooleanField()
    shift = serializers.FloatField()
    p_value = serializers.FloatField()


class LeakShape(Shape):
    columns = sentences()
    count = serializers.IntegerField()
    listed = sentences()


class LookShape(Shape):
    run = Text(allow_null=True)
    username = Text()
    time = serializers.DateTimeField()


class DevSetShape(Shape):
    headline = Text()
    eyeball_fraction = serializers.FloatField(allow_null=True)
    overfitting = OverfittingShape(allow_null=True)
    uneven_from_the_start = serializers.BooleanField(help_text="The first run had such a gap")
    history = SidesShape(many=True)
    size = SizeShape(allow_null=True)
    class_mix = MixShape(allow_null=True, help_text="Of dev and test")
    overlap = LeakShape(allow_null=True, help_text="Dev inputs that are in train too")
    test_looks = LookShape(many=True)


class DevSet(View):
    @extend_schema(parameters=[Difference], responses={200: DevSetShape, 202: Waiting})
    def get(self, request: Request, pk: int) -> Response:
        run = access.get_run(self.user, pk, Role.VIEWER)
        return Response(describe_dev_set(run, self.query(Difference).get("difference", 0.01)))


class Eyeball(View):
    @extend_schema(request=Fraction, responses=ProjectShape)
    def post(self, request: Request, pk: int) -> Response:
        """Move more of blackbox into eyeball, for the runs imported from now on."""
        project = access.get_project(self.user, pk, Role.OWNER)
        grow_eyeball(project, self.user, self.body(Fraction)["fraction"])
        return Response(describe_project(project))
