from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.sheets.opinions import ask_for_opinions, withdraw_request
from annotations.api.base import Paging, View
from annotations.api.shapes import Shape, Text, TypedNumber, list_of
from annotations.models import Role
from annotations.queries.accounts.users import account_named
from annotations.queries.sheets.opinions import opinions_asked


class Asked(Shape):
    username = Text()
    asked = serializers.IntegerField()
    given = serializers.IntegerField()


class Ask(Shape):
    username = Text()
    share = TypedNumber(min_value=0, max_value=1, help_text="0 withdraws what is owed")


AskedList = list_of(Asked)


class Opinions(View):
    @extend_schema(parameters=[Paging], responses=AskedList)
    def get(self, request: Request, pk: int) -> Response:
        return self.page(opinions_asked(access.get_sheet(self.user, pk, Role.VIEWER)))

    @extend_schema(request=Ask, responses=AskedList)
    def post(self, request: Request, pk: int) -> Response:
        """Ask someone to tag a share of the sample again, without seeing its tags."""
        sheet = access.get_sheet(self.user, pk, Role.OWNER)
        body = self.body(Ask)
        if body["share"] > 0:
            ask_for_opinions(sheet, self.user, account_named(body["username"]), body["share"])
        else:
            withdraw_request(sheet, self.user, account_named(body["username"], active_only=False))
        return self.page(opinions_asked(sheet))
