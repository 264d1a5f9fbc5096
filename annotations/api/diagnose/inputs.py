"""The inputs of a diagnosis that owners provide."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.diagnose import diagnosis_inputs, pipelines
from annotations.actions.locks import writing
from annotations.api.base import View
from annotations.api.shapes import Shape, Text, TypedNumber, TypedWholeNumber
from annotations.errors import Refused
from annotations.models import Project, Role
from annotations.queries.diagnose.pipelines import search_columns, stages_of
from annotations.results.diagnose import Stage

OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


class StatedError(Shape):
    error = TypedNumber()
    examples = TypedWholeNumber(**OPTIONAL, help_text="For an interval")


class HumanLevel(StatedError):
    name = Text()
    on = serializers.ChoiceField(["dev", "train"], required=False, help_text="Data like this split")


class ExpectationsShape(Shape):
    human_levels = HumanLevel(many=True, required=False)
    target = TypedNumber(**OPTIONAL)
    class_mix = serializers.DictField(child=TypedNumber(), required=False)


class StageShape(Shape):
    name = Text()
    id = serializers.IntegerField(**OPTIONAL, help_text="Its category's")
    needs = serializers.ListField(child=Text(), required=False, max_length=pipelines.MAX_STAGES)
    output = Text(**OPTIONAL, max_length=300)
    if_perfect = Text(**OPTIONAL, max_length=300)
    human_error = TypedNumber(**OPTIONAL)


class SearchShape(Shape):
    reference = Text(max_length=300)
    returned = Text(max_length=300)
    higher_is_better = serializers.BooleanField(required=False)


class PipelineShape(Shape):
    stages = StageShape(many=True, required=False)
    search = SearchShape(**OPTIONAL)


class NewErrors(Shape):
    errors = serializers.DictField(  # type: ignore[assignment]
        child=StatedError(allow_null=True), help_text="By split or stage; null removes one"
    )


class CurvePoint(Shape):
    size = TypedWholeNumber(max_value=10**15)
    dev_error = TypedNumber()
    train_error = TypedNumber(**OPTIONAL)


class NewCurve(Shape):
    points = CurvePoint(many=True, required=False)
    file = serializers.FileField(required=False, allow_empty_file=True)


def _expectations(project: Project) -> dict[str, Any]:
    return {name: getattr(project, name) for name in ("human_levels", "target", "class_mix")}


def _pipeline(project: Project) -> dict[str, object]:
    return {"stages": stages_of(project), "search": search_columns(project)}


class Expectations(View):
    @extend_schema(responses=ExpectationsShape)
    def get(self, request: Request, pk: int) -> Response:
        return Response(_expectations(access.get_project(self.user, pk, Role.VIEWER)))

    @extend_schema(request=ExpectationsShape, responses=ExpectationsShape)
    def patch(self, request: Request, pk: int) -> Response:
        """Replace the human levels, the target error, or the classes' shares in real use."""
        project, body = access.get_project(self.user, pk, Role.OWNER), self.body(ExpectationsShape)
        diagnosis_inputs.set_expectations(project, **body)
        return Response(_expectations(project))


class Pipeline(View):
    @extend_schema(responses=PipelineShape)
    def get(self, request: Request, pk: int) -> Response:
        return Response(_pipeline(access.get_project(self.user, pk, Role.VIEWER)))

    @extend_schema(request=PipelineShape, responses=PipelineShape)
    def patch(self, request: Request, pk: int) -> Response:
        """Replace the stages, or the columns that score the search's outputs."""
        project, body = access.get_project(self.user, pk, Role.OWNER), self.body(PipelineShape)
        with writing(project.id):
            if "stages" in body:
                stages = [Stage(**stage) for stage in body["stages"]]
                pipelines.set_pipeline(project, self.user, stages)
            if "search" in body:
                pipelines.set_search_scores(project, self.user, **body["search"] or {})
        return Response(_pipeline(project))


class TypedErrors(View):
    @extend_schema(request=NewErrors, responses={204: None})
    def patch(self, request: Request, pk: int) -> Response:
        """State the error of splits that have no predictions, or of stages on their own."""
        run = access.get_run(self.user, pk, Role.OWNER)
        diagnosis_inputs.set_typed_errors(run, self.body(NewErrors)["errors"])
        return Response(status=204)


class Curve(View):
    @extend_schema(request=NewCurve, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Replace the run's learning curve, from a table or from points."""
        run, body = access.get_run(self.user, pk, Role.OWNER), self.body(NewCurve)
        if "file" in body:
            diagnosis_inputs.import_curve(run, body["file"])
        elif "points" in body:
            diagnosis_inputs.set_curve(run, body["points"])
        else:
            raise Refused("Send the curve as “points”, or a table as the form field “file”.")
        return Response(status=204)
