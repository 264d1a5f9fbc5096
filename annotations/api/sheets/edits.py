from dataclasses import fields
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.sheets import edit_kinds
from annotations.actions.sheets.edits import apply_edits
from annotations.api.base import Paging, View
from annotations.api.shapes import Shape, Text, shape_of
from annotations.api.sheets.rows import MarksShape, ids
from annotations.models import Role, Verdict
from annotations.queries.sheets.changes import changes_since, history_of
from annotations.queries.sheets.presence import Person, teammates_present

MAX_EDITS = 10_000
MAX_COMMENT = 10_000
# The keys that identify each kind of edit.
KINDS: dict[frozenset[str], type[edit_kinds.Edit]] = {
    frozenset({"category", "value"}): edit_kinds.SetCell,
    frozenset({"verdict"}): edit_kinds.SetVerdict,
    frozenset({"comment"}): edit_kinds.SetComment,
    frozenset({"reviewed"}): edit_kinds.SetReviewed,
    frozenset({"settled"}): edit_kinds.SetSettled,
}


class EditShape(Shape):
    """An example and one change: category and value, verdict, comment, reviewed or settled."""

    example = Text()
    category = serializers.IntegerField(required=False)
    value = serializers.BooleanField(required=False, allow_null=True)
    verdict = serializers.ChoiceField(Verdict.Value.values, required=False, allow_null=True)
    corrected_label = Text(required=False, allow_null=True, max_length=MAX_COMMENT)
    comment = Text(required=False, max_length=MAX_COMMENT)
    comment_id = Text(required=False, allow_null=True, max_length=40)
    reply_to = Text(required=False, allow_null=True, max_length=40)
    reviewed = serializers.BooleanField(required=False)
    covers = ids(required=False, allow_null=True)
    undo = serializers.BooleanField(required=False)
    settled = serializers.BooleanField(required=False)
    blind = serializers.BooleanField(
        required=False, help_text="The row's `blind` when the edit was made; refused if it changed"
    )

    def to_internal_value(self, data: Any) -> edit_kinds.Edit:
        edit = super().to_internal_value(data)
        for keys, kind in KINDS.items():
            if keys <= edit.keys() and data.keys() <= {field.name for field in fields(kind)}:
                return kind(**edit)
        raise serializers.ValidationError({"non_field_errors": [f"An edit holds: {self.__doc__}"]})


class Batch(Shape):
    edits = EditShape(many=True, max_length=MAX_EDITS)  # type: ignore[call-arg]
    key = Text(required=False, allow_null=True, max_length=100, help_text="Makes a retry harmless")
    account = serializers.IntegerField(required=False, help_text="Refuse if signed in as another")


class Saved(Shape):
    revision = serializers.IntegerField()


class Since(Shape):
    since = serializers.IntegerField(min_value=0, max_value=2**62, default=0)


class Feed(Saved):
    more = serializers.BooleanField(help_text="Ask again from this revision for the rest")
    changes = serializers.ListField(child=serializers.DictField())
    rows = MarksShape(many=True, help_text="The present marks of the rows that changed")
    others = shape_of(Person)(many=True, help_text="Who else has the sheet open")


class OfExample(Paging):
    example = Text()


class Log(Shape):
    count = serializers.IntegerField()
    results = serializers.ListField(child=serializers.DictField())


class Edits(View):
    @extend_schema(request=Batch, responses=Saved)
    def post(self, request: Request, pk: int) -> Response:
        """Apply edits, all or none."""
        me = self.user.id
        if isinstance(request.data, dict) and request.data.get("account", me) != me:
            raise NotAuthenticated("These edits were made by another account. Sign in as it.")
        sheet = access.get_sheet(self.user, pk, Role.ANNOTATOR)
        body = self.body(Batch)
        return Response({"revision": apply_edits(sheet, self.user, body["edits"], body.get("key"))})


class Changes(View):
    @extend_schema(parameters=[Since], responses=Feed)
    def get(self, request: Request, pk: int) -> Response:
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        # In this order, a row whose lease has ended is already in the log as reviewed.
        others = teammates_present(sheet, self.user)
        feed = changes_since(sheet, self.user, self.query(Since).get("since", 0))
        return Response(feed | {"others": others})


class History(View):
    @extend_schema(parameters=[OfExample], responses=Log)
    def get(self, request: Request, pk: int) -> Response:
        """One row's changes, newest first."""
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        return self.page(history_of(sheet, self.user, self.query(OfExample).get("example", "")))
