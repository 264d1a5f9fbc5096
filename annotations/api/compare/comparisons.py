from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.api.base import View, Waiting
from annotations.api.shapes import Shape, Text, shape_of
from annotations.models import Role
from annotations.queries.compare.comparisons import compare
from annotations.results import comparisons as results
from annotations.stats.compare.comparison import FixedErrors, Outcomes

shape_of(Outcomes, "Outcomes")
shape_of(FixedErrors, "DeliveryShape")
shape_of(results.ComparedRun, "SideShape")
shape_of(results.MetricChange, "MetricChange")
shape_of(results.ChangedExample, "ChangedExample")
shape_of(results.ChangedExamples, "ChangedExamples")
shape_of(results.CategoryGain, "CategoryDelivery")
shape_of(results.CategoryGains, "Deliveries")
shape_of(results.LabelRisk, "ReversalShape")
ComparisonShape = shape_of(results.Comparison)


def sentences() -> serializers.ListField:
    return serializers.ListField(child=Text())


class SameDev(Shape):
    same_dev = serializers.BooleanField(
        required=False, help_text="Your word that files of errors only cover the same dev set"
    )


class Comparison(View):
    @extend_schema(parameters=[SameDev], responses={200: ComparisonShape, 202: Waiting})
    def get(self, request: Request, pk: int, other: int) -> Response:
        """What the other run fixed and broke, and its error minus this one's."""
        base, run = (access.get_run(self.user, each, Role.VIEWER) for each in (pk, other))
        return Response(compare(base, run, self.user, self.query(SameDev).get("same_dev", False)))
