from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.projects import trash
from annotations.api.base import Paging, View
from annotations.api.shapes import list_of, shape_of
from annotations.queries.projects.projects import describe_trash_item
from annotations.results.projects import TrashItem

DeletedShape = shape_of(TrashItem, "DeletedShape", kept_until=serializers.DateTimeField())


class Deleted(View):
    @extend_schema(
        operation_id="deleted_list", parameters=[Paging], responses=list_of(DeletedShape)
    )
    def get(self, request: Request) -> Response:
        """The projects and runs that you can still bring back."""
        return self.page(access.deleted_of(self.user), describe_trash_item)


class DeletedDetail(View):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Bring it back."""
        trash.undelete(access.get_deleted(self.user, pk), self.user)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete it for good."""
        trash.purge(access.get_deleted(self.user, pk))
        return Response(status=204)
