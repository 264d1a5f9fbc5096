from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.explore import suggestions
from annotations.api.base import Paging, View, Waiting
from annotations.api.compare.comparisons import sentences
from annotations.api.shapes import Shape, Text, estimate, list_of
from annotations.api.sheets.categories import CategoryShape, ConditionShape
from annotations.api.sheets.rows import ids
from annotations.errors import Refused
from annotations.models import Role
from annotations.queries.explore.explorations import (
    category_proposals,
    describe_slices,
    stored_exploration,
)
from annotations.queries.projects.runs import dev_of
from annotations.queries.sheets.categories import describe_category


class SliceShape(Shape):
    conditions = ConditionShape(many=True)
    name = Text()
    examples = serializers.IntegerField()
    errors = serializers.IntegerField()  # type: ignore[assignment]
    error_rate = estimate()
    error_rate_elsewhere = estimate()
    share = estimate()
    gain = estimate()
    category = serializers.IntegerField(allow_null=True, help_text="The rule made from it")


class SlicesShape(Shape):
    count = serializers.IntegerField()
    results = SliceShape(many=True)
    searched = sentences()
    left_out = sentences()
    why_left_out = serializers.DictField(child=Text(), help_text="By column")


class PairShape(Shape):
    label = Text()  # type: ignore[assignment]
    prediction = Text()
    errors = serializers.IntegerField()  # type: ignore[assignment]
    share_of_errors = serializers.FloatField()
    share_of_label = serializers.FloatField()


class ConfusionsShape(Shape):
    class_count = serializers.IntegerField()
    pair_count = serializers.IntegerField()
    pairs = PairShape(many=True, help_text="The commonest 200")
    classes = sentences()
    matrix = serializers.ListField(child=ids(), help_text="Labels by predictions, of `classes`")
    elsewhere = ids(help_text="Each row's errors outside the matrix")
    share_shown = serializers.FloatField(allow_null=True)


class ProposalShape(Shape):
    name = Text()
    examples = sentences()
    positions = ids()
    comments = sentences()


class ProposalAnswer(Shape):
    examples = serializers.ListField(child=Text(), min_length=1, max_length=10_000)
    name = Text(required=False, help_text="Accepts it as a new category with this name")
    category = serializers.IntegerField(required=False, help_text="Adds it to this category")
    dismissed = serializers.BooleanField(
        required=False, allow_null=True, help_text="True if nothing else is sent. False undoes it"
    )


class ProposalQuery(Paging):
    dismissed = serializers.BooleanField(required=False, help_text="List the dismissed ones")


class Slices(View):
    @extend_schema(responses={200: SlicesShape, 202: Waiting})
    def get(self, request: Request, pk: int) -> Response:
        """Conditions under which the model fails far more often in eyeball, best first."""
        return Response(describe_slices(access.get_run(self.user, pk, Role.VIEWER)))


class Confusions(View):
    @extend_schema(responses={200: ConfusionsShape, 202: Waiting})
    def get(self, request: Request, pk: int) -> Response:
        found = stored_exploration(dev_of(access.get_run(self.user, pk, Role.VIEWER)))["confusions"]
        if found is None:
            raise Refused("Only a classification run with eyeball errors has confusions.")
        return Response(found)


class Proposals(View):
    @extend_schema(
        parameters=[ProposalQuery], responses={200: list_of(ProposalShape), 202: Waiting}
    )
    def get(self, request: Request, pk: int) -> Response:
        """Categories proposed from groups of like comments."""
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        dismissed = self.query(ProposalQuery).get("dismissed", False)
        return self.page(category_proposals(sheet, self.user, dismissed))

    @extend_schema(
        request=ProposalAnswer,
        responses={200: CategoryShape, 201: CategoryShape, 204: None},
        operation_id="sheets_proposals_answer",
    )
    def post(self, request: Request, pk: int) -> Response:
        sheet, body = access.get_sheet(self.user, pk, Role.ANNOTATOR), self.body(ProposalAnswer)
        examples, dismissed = body["examples"], body.get("dismissed")
        if ("name" in body) + ("category" in body) + (dismissed is not None) > 1:
            raise Refused("Send only one of “name”, “category” and “dismissed”.")
        if "name" in body:
            made = suggestions.accept_proposal(sheet, self.user, body["name"], examples)
            return Response(describe_category(made), 201)
        if "category" in body:
            joined = suggestions.add_proposal_to(sheet, self.user, body["category"], examples)
            return Response(describe_category(joined))
        suggestions.dismiss_proposal(sheet, examples, dismissed is not False)
        return Response(status=204)
