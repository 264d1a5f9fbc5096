import msgspec
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.compare.objectives import set_objective
from annotations.actions.projects.runs import set_custom_metrics
from annotations.api.base import View
from annotations.api.projects.runs import RunShape
from annotations.api.shapes import Shape, Text, TypedNumber, shape_of
from annotations.models import Role
from annotations.queries.compare.objectives import objective_with_log
from annotations.queries.projects.runs import describe_run
from annotations.results.objectives import BOUNDS, ObjectiveChange, ObjectiveSpec
from annotations.stats.metrics import METRICS
from annotations.wording.compare.objectives import METRIC_NAMES


class TermShape(Shape):
    metric = serializers.ChoiceField(list(METRICS))
    of = Text(required=False, allow_null=True, max_length=300, help_text="A class or a column")
    weight = TypedNumber(required=False)


class LimitShape(Shape):
    metric = serializers.ChoiceField(list(METRIC_NAMES))
    of = Text(required=False, allow_null=True, max_length=300, help_text="Or a figure's name")
    bound = serializers.ChoiceField(BOUNDS)
    threshold = TypedNumber()


class ObjectiveFields(Shape):
    optimise = TermShape(many=True, help_text="Several are averaged by weight")
    satisfice = LimitShape(many=True, required=False)


class NewObjective(ObjectiveFields):
    reason = Text(max_length=2000)


class ObjectiveShape(ObjectiveFields):
    log = shape_of(ObjectiveChange, "Choice", time=serializers.DateTimeField())(many=True)


class NewFigures(Shape):
    figures = serializers.DictField(
        child=TypedNumber(allow_null=True, min_value=-1e300, max_value=1e300)
    )


class Objective(View):
    @extend_schema(responses=ObjectiveShape)
    def get(self, request: Request, pk: int) -> Response:
        return Response(objective_with_log(access.get_project(self.user, pk, Role.VIEWER).id))

    @extend_schema(request=NewObjective, responses=ObjectiveShape)
    def post(self, request: Request, pk: int) -> Response:
        """Replace the metric to optimise and the thresholds. It is logged with the reason."""
        project, body = access.get_project(self.user, pk, Role.OWNER), self.body(NewObjective)
        objective = msgspec.convert({"satisfice": []} | body, ObjectiveSpec)
        set_objective(project, self.user, objective, body["reason"])
        return Response(objective_with_log(project.id))


class Figures(View):
    @extend_schema(request=NewFigures, responses=RunShape)
    def patch(self, request: Request, pk: int) -> Response:
        """Set numbers that come with the run, such as its latency. Null removes one."""
        run = access.get_run(self.user, pk, Role.OWNER)
        set_custom_metrics(run, self.body(NewFigures)["figures"])
        return Response(describe_run(run))
