from typing import get_args

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.api.base import View, Waiting
from annotations.api.diagnose.inputs import CurvePoint
from annotations.api.shapes import Shape, estimate, shape_of
from annotations.models import Role
from annotations.queries.diagnose.diagnoses import diagnose_run
from annotations.results import diagnose as results
from annotations.results.findings import GroupConclusion
from annotations.stats.diagnose.diagnosis import Gap


def _dict(help_text: str) -> serializers.DictField:
    return serializers.DictField(allow_null=True, help_text=help_text)


shape_of(GroupConclusion, "PartShape")
shape_of(results.Level, error_rate=estimate())
shape_of(results.Curve, points=CurvePoint(many=True))
DiagnosisShape = shape_of(
    results.Diagnosis,
    gaps=type("GapsShape", (Shape,), {gap: estimate() for gap in get_args(Gap)})(),
    shifts=_dict("The columns and media measures that differ between train and eyeball"),
    shares=_dict("Each category's share of the errors of train, train-dev and dev"),
    pipeline=_dict("Each stage's own error and human level, and whether the design is `flawed`"),
    framing=_dict("`imbalance`, `neutral`, `labels` and `residuals`, each null unless it applies"),
)


class Diagnosis(View):
    @extend_schema(responses={200: DiagnosisShape, 202: Waiting})
    def get(self, request: Request, pk: int) -> Response:
        return Response(diagnose_run(access.get_run(self.user, pk, Role.VIEWER), self.user))
