from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.explore import suggestions
from annotations.api.base import Paging, View, Waiting
from annotations.api.shapes import Shape, Text, list_of, shape_of
from annotations.api.sheets.categories import CategoryShape, ConditionShape
from annotations.errors import Refused
from annotations.models import Role
from annotations.queries.explore import explorations
from annotations.queries.projects.runs import dev_of
from annotations.queries.sheets.categories import describe_category
from annotations.results import explorations as results
from annotations.stats.explore import confusions

shape_of(confusions.ConfusedPair, "PairShape")
shape_of(results.SliceResult, "SliceShape", conditions=ConditionShape(many=True))
ProposalList = list_of(shape_of(results.Proposal))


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
    @extend_schema(responses={200: shape_of(results.Slices), 202: Waiting})
    def get(self, request: Request, pk: int) -> Response:
        """Conditions under which the model fails far more often in eyeball, best first."""
        return Response(explorations.describe_slices(access.get_run(self.user, pk, Role.VIEWER)))


class Confusions(View):
    @extend_schema(responses={200: shape_of(confusions.Confusions), 202: Waiting})
    def get(self, request: Request, pk: int) -> Response:
        dev = dev_of(access.get_run(self.user, pk, Role.VIEWER))
        exploration = explorations.stored_exploration(dev)
        if exploration.confusions is None:
            raise Refused("Only a classification run with eyeball errors has confusions.")
        return Response(exploration.confusions)


class Proposals(View):
    @extend_schema(parameters=[ProposalQuery], responses={200: ProposalList, 202: Waiting})
    def get(self, request: Request, pk: int) -> Response:
        """Categories proposed from groups of like comments."""
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        dismissed = self.query(ProposalQuery).get("dismissed", False)
        return self.page(explorations.category_proposals(sheet, self.user, dismissed))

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
