from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.projects.projects import grow_eyeball
from annotations.api.base import View, Waiting
from annotations.api.projects.projects import ProjectShape
from annotations.api.shapes import Shape, shape_of
from annotations.api.typed_numbers import TypedNumber
from annotations.models import Role
from annotations.queries.compare.dev_sets import describe_dev_set
from annotations.queries.projects.projects import describe_project
from annotations.results import dev_sets as results
from annotations.stats.compare.dev_size import ClassMix

shape_of(ClassMix, "MixShape")
shape_of(results.TrainOverlap, "LeakShape")
shape_of(results.RunErrorRates, "SidesShape")
shape_of(results.SizeCheck, "SizeShape")
shape_of(results.TestLook, "LookShape", time=serializers.DateTimeField())
DevSetShape = shape_of(results.DevSetReport, "DevSetShape")


class Difference(Shape):
    difference = TypedNumber(default=0.01, help_text="In error rate, to be detected")


class Fraction(Shape):
    fraction = serializers.FloatField()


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
