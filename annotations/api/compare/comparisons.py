"""Comparisons of two runs, the leaderboard, and the checks of a dev set."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.projects.projects import grow_eyeball
from annotations.api.base import View, Waiting
from annotations.api.projects.projects import ProjectShape
from annotations.api.shapes import Shape, TypedNumber, shape_of
from annotations.models import Role
from annotations.queries.compare.comparisons import compare
from annotations.queries.compare.dev_sets import describe_dev_set
from annotations.queries.compare.leaderboards import leaderboard
from annotations.results import comparisons, dev_sets
from annotations.results.objectives import MetricInfo
from annotations.stats.compare.comparison import FixedErrors, Outcomes
from annotations.stats.compare.dev_size import ClassMix

# The results' names in the OpenAPI schema.
shape_of(Outcomes, "Outcomes")
shape_of(FixedErrors, "DeliveryShape")
shape_of(MetricInfo, "MetricShape")
shape_of(ClassMix, "MixShape")
shape_of(comparisons.ComparedRun, "SideShape")
shape_of(comparisons.MetricChange, "MetricChange")
shape_of(comparisons.ChangedExample, "ChangedExample")
shape_of(comparisons.ChangedExamples, "ChangedExamples")
shape_of(comparisons.CategoryGain, "CategoryDelivery")
shape_of(comparisons.CategoryGains, "Deliveries")
shape_of(comparisons.LabelRisk, "ReversalShape")
shape_of(comparisons.LeaderboardRow, "PlaceShape")
shape_of(comparisons.EnsembleResult, "EnsembleShape")
shape_of(dev_sets.TrainOverlap, "LeakShape")
shape_of(dev_sets.RunErrorRates, "SidesShape")
shape_of(dev_sets.SizeCheck, "SizeShape")
shape_of(dev_sets.TestLook, "LookShape", time=serializers.DateTimeField())
ComparisonShape = shape_of(comparisons.Comparison)
BoardShape = shape_of(comparisons.Leaderboard, "BoardShape")
DevSetShape = shape_of(dev_sets.DevSetReport, "DevSetShape")


class SameDev(Shape):
    same_dev = serializers.BooleanField(
        required=False, help_text="Your word that files of errors only cover the same dev set"
    )


class Difference(Shape):
    difference = TypedNumber(default=0.01, help_text="In error rate, to be detected")


class Fraction(Shape):
    fraction = serializers.FloatField()


class Comparison(View):
    @extend_schema(parameters=[SameDev], responses={200: ComparisonShape, 202: Waiting})
    def get(self, request: Request, pk: int, other: int) -> Response:
        """What the other run fixed and broke, and its error minus this one's."""
        base, run = (access.get_run(self.user, each, Role.VIEWER) for each in (pk, other))
        return Response(compare(base, run, self.user, self.query(SameDev).get("same_dev", False)))


class Leaderboard(View):
    @extend_schema(responses={200: BoardShape, 202: Waiting})
    def get(self, request: Request, pk: int) -> Response:
        return Response(leaderboard(access.get_project(self.user, pk, Role.VIEWER)))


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
        return Response(ProjectShape(project).data)
