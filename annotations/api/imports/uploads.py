"""Upload a predictions file to import or preview, or the media of a run."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.imports import uploads
from annotations.api.base import Paging, View
from annotations.api.projects.runs import Accepted, RunShape
from annotations.api.shapes import Shape, Text, list_of
from annotations.errors import Refused
from annotations.importing.options import DESCRIPTIONS, SPLITS, parse_options
from annotations.models import Role
from annotations.queries.projects.runs import describe_run, runs_of


class Upload(Shape):
    file = serializers.FileField(required=False, allow_empty_file=True)
    preview = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=2**62,
        help_text="A preview's job, in place of the file",
    )
    media = serializers.FileField(required=False, help_text="A zip of the files that rows name")
    name = Text(required=False, help_text="The run's name. A known name adds a split to that run")

    def get_fields(self) -> dict[str, Any]:
        options = {key: Text(required=False, help_text=text) for key, text in DESCRIPTIONS.items()}
        return super().get_fields() | options


class Previewing(Shape):
    job = serializers.IntegerField()


class UploadView(View):
    parser_classes = [MultiPartParser]

    def upload(self) -> tuple[dict[str, Any], uploads.Source]:
        body, known = self.body(Upload), [*Upload().fields]
        if unknown := sorted(set(self.request.data) - {*known, "csrfmiddlewaretoken"}):
            raise Refused(f"“{unknown[0]}” is not an import option. They are: {', '.join(known)}.")
        if "file" not in body and "preview" not in body:
            raise Refused("Send the predictions as the form field “file”.")
        return body, body["file"] if "file" in body else access.get_job(self.user, body["preview"])


class Runs(UploadView):
    @extend_schema(parameters=[Paging], responses=list_of(RunShape))
    def get(self, request: Request, pk: int) -> Response:
        return self.page(runs_of(access.get_project(self.user, pk, Role.VIEWER).id), describe_run)

    @extend_schema(request=Upload, responses={202: Accepted})
    def post(self, request: Request, pk: int) -> Response:
        """Import a predictions file, as a job."""
        project = access.get_project(self.user, pk, Role.OWNER)
        body, source = self.upload()
        job = uploads.request_import(
            project, self.user, source, body.get("media"), body.get("name"), parse_options(body)
        )
        return Response({"id": job.run_id, "job": job.id}, 202)


class Previews(UploadView):
    @extend_schema(request=Upload, responses={202: Previewing})
    def post(self, request: Request, pk: int) -> Response:
        """Read a file as an import would. The finished job has the `result`."""
        project = access.get_project(self.user, pk, Role.OWNER)
        body, source = self.upload()
        job = uploads.request_preview(project, source, body.get("name"), parse_options(body))
        return Response({"job": job.id}, 202)


class MediaUpload(Shape):
    media = serializers.FileField(help_text="A zip of files that the run's rows name")
    split = serializers.ChoiceField(
        SPLITS, required=False, help_text="Needed if several splits name the same file of the zip"
    )


class RunMedia(UploadView):
    @extend_schema(request=MediaUpload, responses={202: Accepted})
    def post(self, request: Request, pk: int) -> Response:
        """Add or replace the run's images or sounds, as a job. Files that the zip lacks stay."""
        run, body = access.get_run(self.user, pk, Role.OWNER), self.body(MediaUpload)
        job = uploads.request_media(run, body["media"], body.get("split"))
        return Response({"id": run.id, "job": job.id}, 202)
