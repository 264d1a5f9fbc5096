from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.api.base import View, Waiting
from annotations.api.findings.reports import MetricShape
from annotations.api.shapes import Shape, Text, estimate
from annotations.models import Role
from annotations.queries.compare.comparisons import compare


def verdict() -> serializers.ChoiceField:
    return serializers.ChoiceField(["better", "worse", "unclear"], help_text="Of the other run")


def labels_used() -> serializers.ChoiceField:
    return serializers.ChoiceField(
        ["imported", "corrected", "withheld"], help_text="Withheld: corrections do not apply yet"
    )


def sentences() -> serializers.ListField:
    return serializers.ListField(child=Text())


class SameDev(Shape):
    same_dev = serializers.BooleanField(
        required=False, help_text="Your word that files of errors only cover the same dev set"
    )


class Outcomes(Shape):
    fixed = serializers.IntegerField()
    broken = serializers.IntegerField()
    both_wrong = serializers.IntegerField()


class PairedShape(Outcomes):
    examples = serializers.IntegerField(allow_null=True)
    difference = estimate()
    p_value = serializers.FloatField()
    verdict = verdict()


class SideShape(Shape):
    id = serializers.IntegerField()
    name = Text()
    sheet = serializers.IntegerField()
    examples = serializers.IntegerField(allow_null=True)
    error_rate = estimate()
    score = estimate()
    out = sentences()


class MetricChange(MetricShape):
    difference = estimate()
    verdict = verdict()


class ChangedExample(Shape):
    example = Text()
    old_label = Text(allow_null=True)
    label = Text(allow_null=True)  # type: ignore[assignment]


class ChangedExamples(Shape):
    count = serializers.IntegerField()
    listed = ChangedExample(many=True, help_text="Up to 50, from eyeball")


class DeliveryShape(Shape):
    rows = serializers.IntegerField()
    fixed = serializers.IntegerField()
    share_fixed = estimate()
    gained = estimate()


class CategoryDelivery(DeliveryShape):
    id = serializers.IntegerField()
    name = Text()
    colour = Text()
    by_rule = serializers.BooleanField(help_text="Counted on every eyeball error, not the sample")
    promised = estimate()
    left = estimate()


class Deliveries(Shape):
    provisional = serializers.BooleanField()
    results = CategoryDelivery(many=True)
    all = DeliveryShape()


class ReversalShape(Shape):
    answer = serializers.ChoiceField(["yes", "maybe", "no", "unknown"])
    loser = Text()
    sheet = serializers.IntegerField()
    needed = serializers.IntegerField()
    disagreements = serializers.IntegerField()
    checked = serializers.IntegerField()
    wrong = serializers.IntegerField()
    expected = estimate()


class ComparisonShape(PairedShape):
    headline = Text()
    basis = sentences()
    base = SideShape()
    other = SideShape()
    newer = serializers.ChoiceField(["base", "other"])
    eyeball = Outcomes()
    blackbox = PairedShape(allow_null=True)
    metric = MetricChange(allow_null=True)
    decided_on = serializers.ChoiceField(["dev", "blackbox"])
    labels = labels_used()
    changes = serializers.DictField(child=ChangedExamples())
    categories = Deliveries(allow_null=True)
    reversal = ReversalShape(allow_null=True)
    on_labels = Text(allow_null=True)


class Comparison(View):
    @extend_schema(parameters=[SameDev], responses={200: ComparisonShape, 202: Waiting})
    def get(self, request: Request, pk: int, other: int) -> Response:
        """What the other run fixed and broke, and its error minus this one's."""
        base, run = (access.get_run(self.user, each, Role.VIEWER) for each in (pk, other))
        return Response(compare(base, run, self.user, self.query(SameDev).get("same_dev", False)))
