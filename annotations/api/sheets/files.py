"""Responses that are files: exports and media."""

import codecs
import re
from itertools import chain

from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotations import access
from annotations.api.base import View, Waiting
from annotations.api.shapes import Shape, Text
from annotations.api.sheets.rows import Filter, row_filter
from annotations.formats.writers.exports import Export
from annotations.formats.writers.registry import WRITERS, writer_for
from annotations.models import Role, Sheet
from annotations.queries.sheets.exports import export_run, export_sheet, listed_rows
from annotations.queries.sheets.media import media_of
from annotations.queries.sheets.selection import select
from annotations.store.tables import Positions

FILE = {(200, "*/*"): OpenApiTypes.BINARY, 202: Waiting}
SUFFIX = OpenApiParameter("suffix", str, "path", enum=list(WRITERS))


class Download(Shape):
    bom = serializers.BooleanField(required=False, help_text="Mark a CSV as UTF-8, for Excel")


class ChosenRows(Shape):
    positions = serializers.ListField(child=serializers.IntegerField(min_value=0))


class MediaQuery(Shape):
    example = Text()
    size = serializers.ChoiceField(["full", "thumbnail"], default="full")


class ExportView(View):
    def download(self, export: Export, name: str, suffix: str) -> StreamingHttpResponse:
        write, content_type = writer_for(suffix)
        bom = [codecs.BOM_UTF8] if suffix == "csv" and self.query(Download).get("bom") else []
        filename = re.sub(r"[^\w .-]", "_", f"{name}.{suffix}")
        headers = {"Content-Disposition": content_disposition_header(True, filename)}
        return StreamingHttpResponse(chain(bom, write(export)), content_type, headers=headers)


class SheetExport(ExportView):
    @extend_schema(parameters=[SUFFIX, Filter, Download], responses=FILE)
    def get(self, request: Request, pk: int, suffix: str) -> StreamingHttpResponse:
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        return self._rows(sheet, select(sheet, self.user, row_filter(self.query(Filter))), suffix)

    @extend_schema(parameters=[SUFFIX, Download], request=ChosenRows, responses=FILE)
    def post(self, request: Request, pk: int, suffix: str) -> StreamingHttpResponse:
        """Export the rows at these positions, in this order. It changes nothing."""
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        return self._rows(sheet, listed_rows(sheet, self.body(ChosenRows)["positions"]), suffix)

    def _rows(self, sheet: Sheet, positions: Positions, suffix: str) -> StreamingHttpResponse:
        export = export_sheet(sheet, self.user, positions, suffix)
        return self.download(export, f"{sheet.split.run.name}-{sheet.kind}", suffix)


class RunExport(ExportView):
    @extend_schema(parameters=[SUFFIX, Download], responses=FILE)
    def get(self, request: Request, pk: int, suffix: str) -> StreamingHttpResponse:
        """Every eyeball example, right or wrong."""
        run = access.get_run(self.user, pk, Role.VIEWER)
        return self.download(export_run(run, self.user), f"{run.name}-eyeball", suffix)


class Media(View):
    @extend_schema(parameters=[MediaQuery], responses=FILE)
    def get(self, request: Request, pk: int) -> HttpResponse:
        sheet = access.get_sheet(self.user, pk, Role.VIEWER)
        query = self.query(MediaQuery)
        content, kind = media_of(sheet, query.get("example", ""), query.get("size") == "thumbnail")
        return media_response(request, content, kind, cache="private, max-age=86400")


def media_response(request: Request, content: bytes, kind: str, cache: str) -> HttpResponse:
    headers = {"Cache-Control": cache, "Accept-Ranges": "bytes"}
    # Browsers seek in audio by range. Any other form of range may be answered in full.
    requested = re.fullmatch(r"bytes=(\d{1,12})-(\d{0,12})", request.headers.get("Range", ""))
    if requested and (part := content[int(requested[1]) : int(requested[2] or len(content)) + 1]):
        last = int(requested[1]) + len(part) - 1
        headers["Content-Range"] = f"bytes {int(requested[1])}-{last}/{len(content)}"
        return HttpResponse(part, kind, status=206, headers=headers)
    return HttpResponse(content, kind, headers=headers)
