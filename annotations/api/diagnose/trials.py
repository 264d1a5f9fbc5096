from django.http import HttpResponse
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.diagnose import trials
from annotations.api.base import Paging, View
from annotations.api.labels.audits import ColumnsToShow, ItemPlace
from annotations.api.shapes import Text, TypedWholeNumber, list_of, shape_of
from annotations.api.sheets.files import FILE, media_response
from annotations.models import Role
from annotations.queries.diagnose.trials import trial_items, trial_media, trial_progress
from annotations.queries.links import absolute
from annotations.results.diagnose import TrialItem, TrialProgress


class NewTrial(ColumnsToShow):
    size = TypedWholeNumber(default=100)


class TrialAnswerShape(ItemPlace):
    answer = Text(max_length=10_000, help_text="Empty if you cannot tell")


TrialShape = shape_of(TrialProgress, "TrialShape")
TrialItemShape = shape_of(
    TrialItem,
    position=ItemPlace().fields["position"],
    inputs=serializers.DictField(),
    image=serializers.URLField(allow_null=True),
    audio=serializers.URLField(allow_null=True),
)


class Trials(View):
    @extend_schema(request=NewTrial, responses={201: TrialShape})
    def post(self, request: Request, pk: int) -> Response:
        """Draw eyeball examples for members to label blind, which measures human level."""
        run = access.get_run(self.user, pk, Role.OWNER)
        trial = trials.open_trial(run, self.user, **self.body(NewTrial))
        return Response(trial_progress(trial, self.user), 201)


class TrialDetail(View):
    @extend_schema(responses=TrialShape)
    def get(self, request: Request, pk: int) -> Response:
        return Response(trial_progress(access.get_trial(self.user, pk, Role.ANNOTATOR), self.user))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        trials.delete_trial(access.get_trial(self.user, pk, Role.OWNER), self.user)
        return Response(status=204)


class Items(View):
    @extend_schema(parameters=[Paging], responses=list_of(TrialItemShape))
    def get(self, request: Request, pk: int) -> Response:
        trial = access.get_trial(self.user, pk, Role.ANNOTATOR)
        media_url = absolute(request, reverse("api:trial-media", args=[pk]))
        return self.page(trial_items(trial, self.user, media_url))

    @extend_schema(request=TrialAnswerShape, responses=TrialShape)
    def post(self, request: Request, pk: int) -> Response:
        trial = access.get_trial(self.user, pk, Role.ANNOTATOR)
        trials.answer_trial(trial, self.user, **self.body(TrialAnswerShape))
        return Response(trial_progress(trial, self.user))


class Media(View):
    @extend_schema(parameters=[ItemPlace], responses=FILE)
    def get(self, request: Request, pk: int) -> HttpResponse:
        trial = access.get_trial(self.user, pk, Role.ANNOTATOR)
        content, kind = trial_media(trial, self.query(ItemPlace).get("position", 0))
        return media_response(request, content, kind, cache="no-store")
