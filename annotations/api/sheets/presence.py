import re

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.sheets.opinions import record_rows_seen
from annotations.actions.sheets.presence import update_presence
from annotations.api.base import View
from annotations.api.shapes import Shape, Text
from annotations.api.sheets.rows import ids
from annotations.models import Role

MAX_WANTED = 100
MAX_SHOWN = 1000


def positions(limit: int, help_text: str) -> serializers.ListField:
    child = serializers.IntegerField(min_value=0, max_value=2**31 - 1)
    return serializers.ListField(child=child, max_length=limit, default=list, help_text=help_text)


class Place(Shape):
    position = serializers.IntegerField(
        min_value=0,
        max_value=2**31 - 1,
        allow_null=True,
        required=False,
        help_text="Null to leave. Without it, only `shown` is read",
    )
    column = Text(max_length=300, default="")
    wants = positions(MAX_WANTED, "The rows that you would tag next")
    keeps = positions(MAX_WANTED, "Rows with edits that are not saved yet, to keep as well")
    shown = positions(MAX_SHOWN, "Rows whose marks you have had on screen")


class Leases(Shape):
    holds = ids()


class Present(View):
    @extend_schema(request=Place, responses=Leases)
    def post(self, request: Request, pk: int) -> Response:
        """Say where you are, and which rows you want. The first three free are yours for 30 s."""
        place = self.body(Place)
        role = Role.ANNOTATOR if place["wants"] or place["keeps"] else Role.VIEWER
        sheet = access.get_sheet(self.user, pk, role)
        if "position" not in place:
            record_rows_seen(sheet, self.user, place["shown"])
            return Response({"holds": []})
        sent_at = re.fullmatch("[0-9]{1,15}", request.headers.get("Eyeball-Sent-At", ""))
        place["sent_at"] = int(sent_at[0]) if sent_at else None
        return Response({"holds": update_presence(sheet, self.user, **place)})
