from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.imports import uploads
from annotations.api.base import View
from annotations.api.projects.runs import Accepted
from annotations.api.shapes import Shape
from annotations.importing.options import SPLITS
from annotations.models import Role


class MediaUpload(Shape):
    media = serializers.FileField(help_text="A zip of files that the run's rows name")
    split = serializers.ChoiceField(
        SPLITS, required=False, help_text="Needed if several splits name the same file of the zip"
    )


class RunMedia(View):
    parser_classes = [MultiPartParser]

    @extend_schema(request=MediaUpload, responses={202: Accepted})
    def post(self, request: Request, pk: int) -> Response:
        """Add or replace the run's images or sounds, as a job. Files that the zip lacks stay."""
        run, body = access.get_run(self.user, pk, Role.OWNER), self.body(MediaUpload)
        job = uploads.request_media(run, body["media"], body.get("split"))
        return Response({"id": run.id, "job": job.id}, 202)
