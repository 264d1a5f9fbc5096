from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.api.base import View, Waiting
from annotations.api.compare.comparisons import sentences
from annotations.api.diagnose.inputs import CurvePoint
from annotations.api.shapes import Shape, Text, estimate, shape_of
from annotations.models import Role
from annotations.queries.diagnose.diagnoses import diagnosis
from annotations.results.findings import GroupConclusion
from annotations.wording.diagnose.diagnoses import GAPS


def part(help_text: str) -> serializers.DictField:
    return serializers.DictField(allow_null=True, help_text=help_text)


def numbers() -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField())


class GapsShape(Shape):
    def get_fields(self) -> dict[str, Any]:
        return {name: estimate() for name in GAPS}


class Counted(Shape):
    error_rate = estimate()
    examples = serializers.IntegerField(allow_null=True)


class RungShape(Counted):
    split = Text()
    source = serializers.ChoiceField(["imported", "typed", "hidden"], allow_null=True)  # type: ignore[assignment]


class LevelShape(Counted):
    name = Text()
    on = serializers.ChoiceField(["dev", "train"])
    too_few = serializers.BooleanField(help_text="Under 30 examples, so it stands for nothing")
    measured = serializers.BooleanField()
    trial = serializers.IntegerField(allow_null=True, help_text="Delete it to remove the level")
    seen = serializers.IntegerField(help_text="Examples that they had worked on in a sheet")


class RemedyShape(Shape):
    remedy = Text()
    cost = Text()


class RemediesShape(Shape):
    gap = serializers.ChoiceField(list(GAPS))
    name = Text()
    means = Text()
    remedies = RemedyShape(many=True)


class FitShape(Shape):
    sizes = numbers()
    values = numbers()
    lows = numbers()
    highs = numbers()
    floor = serializers.FloatField(allow_null=True)
    needed = serializers.FloatField(allow_null=True, help_text="The size that meets the target")
    soonest = serializers.FloatField(allow_null=True)
    latest = serializers.FloatField(allow_null=True)


class CurveShape(Shape):
    source = serializers.ChoiceField(["table", "runs"])  # type: ignore[assignment]
    points = CurvePoint(many=True)
    fit = FitShape(allow_null=True)
    reaches = serializers.ChoiceField(["already", "yes", "maybe", "no", "unknown"])
    answer = Text()


PartShape = shape_of(GroupConclusion, "PartShape")


class DiagnosisShape(Shape):
    status = serializers.ChoiceField(["meets_target", "diagnosed", "undetermined"])
    headline = Text()
    notes = sentences()
    gaps = GapsShape()
    problems = serializers.ListField(child=serializers.ChoiceField(list(GAPS)))
    needs = Text(allow_null=True, help_text="The split that would tell, if undetermined")
    eyeball_overfit = serializers.BooleanField(allow_null=True)
    target = serializers.FloatField(allow_null=True, help_text="Null without one or a human level")
    target_is_stated = serializers.BooleanField()
    ladder = RungShape(many=True)
    human_levels = LevelShape(many=True)
    optimal = LevelShape(allow_null=True)
    optimal_on_dev = LevelShape(allow_null=True, help_text="If each distribution has a level")
    passes_human = serializers.BooleanField()
    remedies = RemediesShape(many=True)
    curve = CurveShape(allow_null=True)
    parts = PartShape(many=True, help_text="The stages, and the search")
    shifts = part("The columns and media measures that differ between train and eyeball")
    shares = part("Each category's share of the errors of train, train-dev and dev")
    pipeline = part("Each stage's own error and human level, and whether the design is `flawed`")
    framing = part("`imbalance`, `neutral`, `labels` and `residuals`, each null unless it applies")
    stale = serializers.BooleanField(help_text="The figures from sheets are being updated")


class Diagnosis(View):
    @extend_schema(responses={200: DiagnosisShape, 202: Waiting})
    def get(self, request: Request, pk: int) -> Response:
        return Response(diagnosis(access.get_run(self.user, pk, Role.VIEWER), self.user))
