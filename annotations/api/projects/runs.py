from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.labels.corrections import request_rescoring
from annotations.actions.projects import runs, trash
from annotations.api.base import View
from annotations.api.shapes import Shape, Text, shape_of
from annotations.models import Job, Role
from annotations.queries.operations.jobs import describe_job
from annotations.queries.projects.runs import describe_corrected_run, describe_run
from annotations.results.projects import RunSummary, SplitSummary


class Accepted(Shape):
    id = serializers.IntegerField()
    job = serializers.IntegerField()


shape_of(SplitSummary, "SplitShape")
RunShape = shape_of(RunSummary, "RunShape")


class LabelsQuery(Shape):
    labels = serializers.ChoiceField(["imported", "corrected"], default="imported")


class RunChanges(Shape):
    name = Text(required=False)
    dev_size = Text(required=False)
    error_rate = Text(required=False)


class JobShape(Shape):
    id = serializers.IntegerField()
    state = serializers.ChoiceField(Job.State.values)
    progress = serializers.FloatField()
    error = Text(allow_null=True)
    run = serializers.IntegerField(allow_null=True)
    result = serializers.DictField(allow_null=True, help_text="Of a preview")
    no_worker = serializers.BooleanField(help_text="Unfinished, and no worker is alive for it")


class RunDetail(View):
    @extend_schema(parameters=[LabelsQuery], responses={200: RunShape, 202: Accepted})
    def get(self, request: Request, pk: int) -> Response:
        run = access.get_run(self.user, pk, Role.VIEWER)
        if self.query(LabelsQuery).get("labels") != "corrected":
            return Response(describe_run(run))
        if corrected := describe_corrected_run(run):
            return Response(corrected)
        return Response({"id": run.id, "job": request_rescoring(run.project_id).id}, 202)

    @extend_schema(request=RunChanges, responses=RunShape)
    def patch(self, request: Request, pk: int) -> Response:
        """Rename the run, or give the dev size or error rate of a file of errors only."""
        run = access.get_run(self.user, pk, Role.OWNER)
        runs.change_run(run, self.user, self.body(RunChanges))
        return Response(describe_run(run))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """It can be brought back for 30 days: see `deleted/`."""
        trash.delete_run(access.get_run(self.user, pk, Role.OWNER), self.user)
        return Response(status=204)


class RevealTest(View):
    @extend_schema(request=None, responses=RunShape)
    def post(self, request: Request, pk: int) -> Response:
        """Show the run's test figures from now on. The project counts each reveal."""
        run = access.get_run(self.user, pk, Role.OWNER)
        runs.reveal_test(run, self.user)
        return Response(describe_run(run))


class JobDetail(View):
    @extend_schema(responses=JobShape)
    def get(self, request: Request, pk: int) -> Response:
        return Response(describe_job(access.get_job(self.user, pk)))
