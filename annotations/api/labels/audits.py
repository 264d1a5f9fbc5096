"""REST views of label audits."""

from django.http import HttpResponse, StreamingHttpResponse
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.labels import audits
from annotations.api.base import Paging, View
from annotations.api.shapes import Shape, Text, TypedWholeNumber, estimate, list_of
from annotations.api.sheets.files import FILE, SUFFIX, Download, ExportView, media_response
from annotations.models import Role, Verdict
from annotations.queries.labels.audits import audit_media, describe_audit, describe_audit_item
from annotations.queries.labels.corrections import export_patch
from annotations.queries.links import absolute


class ColumnsToShow(Shape):
    columns = serializers.ListField(
        child=Text(trim_whitespace=False),
        required=False,
        max_length=10_000,
        help_text="The inputs to show. By default, only the media or else the main text",
    )


class AuditSample(Shape):
    part = serializers.ChoiceField(["blackbox", "test"])
    size = TypedWholeNumber(default=100)


class NewAudit(AuditSample, ColumnsToShow):
    pass


class AuditShape(AuditSample):
    id = serializers.IntegerField()
    job = serializers.IntegerField(allow_null=True)
    error = Text(allow_null=True, help_text="Why its examples could not be drawn")
    opened_by = Text()
    answered = serializers.IntegerField()
    wrong = serializers.IntegerField()
    wrong_share = estimate()
    closed = serializers.BooleanField()
    applied = serializers.IntegerField(help_text="Its corrections that are in force")


class ItemPlace(Shape):
    position = serializers.IntegerField(min_value=0, max_value=audits.MAX_AUDIT_SIZE)


class Answer(ItemPlace):
    verdict = serializers.ChoiceField(Verdict.Value.values)
    corrected_label = Text(required=False, allow_null=True, max_length=10_000)
    why = Text(required=False, max_length=10_000)


class NewAnswer(Answer):
    new_class = serializers.BooleanField(
        required=False, help_text="Confirms a `corrected_label` that is not one of the classes"
    )


class ItemShape(Answer):
    example = Text()
    label = Text()  # type: ignore[assignment]
    verdict = serializers.ChoiceField(Verdict.Value.values, allow_null=True)
    inputs = serializers.DictField()
    image = serializers.URLField(allow_null=True)
    audio = serializers.URLField(allow_null=True)


class Application(Shape):
    applied = serializers.BooleanField()


class Audits(View):
    @extend_schema(request=NewAudit, responses={202: AuditShape})
    def post(self, request: Request, pk: int) -> Response:
        """Copy out a random sample of sealed examples: inputs and labels only. It is logged."""
        run = access.get_run(self.user, pk, Role.OWNER)
        audit = audits.open_audit(run, self.user, **self.body(NewAudit))
        return Response(describe_audit(audit), 202)


class AuditDetail(View):
    @extend_schema(responses=AuditShape)
    def get(self, request: Request, pk: int) -> Response:
        return Response(describe_audit(access.get_audit(self.user, pk)))

    @extend_schema(request=Application, responses=AuditShape)
    def post(self, request: Request, pk: int) -> Response:
        """Apply all its corrections, which makes its answers final, or take them all back."""
        audit = access.get_audit(self.user, pk)
        audits.apply_audit(audit, self.user, self.body(Application)["applied"])
        return Response(describe_audit(audit))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Remove an audit that failed."""
        audits.remove_audit(access.get_audit(self.user, pk), self.user)
        return Response(status=204)


class Items(View):
    @extend_schema(parameters=[Paging], responses=list_of(ItemShape))
    def get(self, request: Request, pk: int) -> Response:
        items = access.get_audit(self.user, pk).items.all()
        media_url = absolute(request, reverse("api:audit-media", args=[pk]))
        return self.page(items, lambda item: describe_audit_item(item, media_url))

    @extend_schema(request=NewAnswer, responses=AuditShape)
    def post(self, request: Request, pk: int) -> Response:
        audit = access.get_audit(self.user, pk)
        audits.save_audit_answer(audit, self.user, **self.body(NewAnswer))
        return Response(describe_audit(audit))


class Media(View):
    @extend_schema(parameters=[ItemPlace], responses=FILE)
    def get(self, request: Request, pk: int) -> HttpResponse:
        audit = access.get_audit(self.user, pk)
        content, media_type = audit_media(audit, self.query(ItemPlace).get("position", 0))
        return media_response(request, content, media_type, cache="no-store")


class Patch(ExportView):
    @extend_schema(parameters=[SUFFIX, Download], responses=FILE)
    def get(self, request: Request, pk: int, suffix: str) -> StreamingHttpResponse:
        audit = access.get_audit(self.user, pk)
        export = export_patch(audit.corrections.all())
        return self.download(export, f"{audit.part}-corrections", suffix)
