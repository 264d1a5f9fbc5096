"""Compare an edited export with its sheet."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.api.base import View
from annotations.api.shapes import Shape, Text
from annotations.errors import Refused
from annotations.models import Role

MAX_EDITED_BYTES = 100 * 2**20


class EditedExport(Shape):
    file = serializers.FileField(allow_empty_file=True)


class ChangeShape(Shape):
    position = serializers.IntegerField()
    column = Text()
    before = Text()
    after = Text()
    conflict = serializers.BooleanField(help_text="The cell has changed in the sheet too")
    edit = serializers.DictField(help_text="To send to edits/")


class IgnoredColumn(Shape):
    column = Text()
    reason = Text()


class Differences(Shape):
    changes = ChangeShape(many=True, help_text="The cells changed in the file since its export")
    uncertain = ChangeShape(many=True, help_text="Differences that may not be meant as changes")
    ignored = IgnoredColumn(many=True)


class EditedSheet(View):
    parser_classes = [MultiPartParser]

    @extend_schema(request=EditedExport, responses=Differences)
    def post(self, request: Request, pk: int) -> Response:
        """Compare an edited export with the sheet. It changes nothing."""
        from annotations.queries.sheets.edited_exports import changes_in_export

        sheet = access.get_sheet(self.user, pk, Role.ANNOTATOR)
        file = self.body(EditedExport)["file"]
        if file.size > MAX_EDITED_BYTES:
            raise Refused(f"An edited export can have {MAX_EDITED_BYTES // 2**20} MB.")
        return Response(changes_in_export(sheet, self.user, file))
