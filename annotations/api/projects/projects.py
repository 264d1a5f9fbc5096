from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.projects import projects, trash
from annotations.api.base import Paging, View
from annotations.api.shapes import Shape, Text, list_of, shape_of
from annotations.models import Invitation, Membership, Role
from annotations.queries.accounts.users import account_named
from annotations.queries.links import absolute
from annotations.queries.projects.projects import describe_trash_item, members_of
from annotations.results.projects import TrashItem


class ProjectShape(Shape):
    id = serializers.IntegerField(read_only=True)
    name = Text()
    eyeball_fraction = serializers.FloatField(read_only=True, allow_null=True)
    allowed_origins = serializers.ListField(child=Text(), read_only=True)


class Origins(Shape):
    allowed_origins = serializers.ListField(child=Text(max_length=300), max_length=50)


class MemberShape(Shape):
    username = Text()
    role = serializers.ChoiceField(Role.values)


class OpenInvitation(Shape):
    id = serializers.IntegerField(read_only=True)
    role = serializers.ChoiceField(Role.values)
    created_by = Text(read_only=True)
    expires_at = serializers.DateTimeField(read_only=True)


class InvitationShape(OpenInvitation):
    url = serializers.URLField(read_only=True)


DeletedShape = shape_of(TrashItem, "DeletedShape", kept_until=serializers.DateTimeField())


class Projects(View):
    @extend_schema(
        operation_id="projects_list", parameters=[Paging], responses=list_of(ProjectShape)
    )
    def get(self, request: Request) -> Response:
        return self.page(access.projects_of(self.user), lambda item: ProjectShape(item).data)

    @extend_schema(request=ProjectShape, responses={201: ProjectShape})
    def post(self, request: Request) -> Response:
        project = projects.create_project(self.user, self.body(ProjectShape)["name"])
        return Response(ProjectShape(project).data, 201)


class ProjectDetail(View):
    @extend_schema(responses=ProjectShape)
    def get(self, request: Request, pk: int) -> Response:
        return Response(ProjectShape(access.get_project(self.user, pk, Role.VIEWER)).data)

    @extend_schema(request=Origins, responses=ProjectShape)
    def patch(self, request: Request, pk: int) -> Response:
        """Set the web hosts that members' browsers may load media from."""
        project = access.get_project(self.user, pk, Role.OWNER)
        projects.allow_origins(project, self.user, self.body(Origins)["allowed_origins"])
        return Response(ProjectShape(project).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        trash.delete_project(access.get_project(self.user, pk, Role.OWNER))
        return Response(status=204)


class Members(View):
    @extend_schema(parameters=[Paging], responses=list_of(MemberShape))
    def get(self, request: Request, pk: int) -> Response:
        return self.page(members_of(access.get_project(self.user, pk, Role.VIEWER).id), _member)

    @extend_schema(request=MemberShape, responses={201: MemberShape})
    def post(self, request: Request, pk: int) -> Response:
        """Add an account to the project, or change its role."""
        project = access.get_project(self.user, pk, Role.OWNER)
        body = self.body(MemberShape)
        member = account_named(body["username"])
        projects.set_member(project, self.user, member, body["role"])
        return Response(_member(project.memberships.get(user=member)), 201)


class Invitations(View):
    @extend_schema(parameters=[Paging], responses=list_of(OpenInvitation))
    def get(self, request: Request, pk: int) -> Response:
        """Those that can still be used. A link is given only when it is made."""
        project = access.get_project(self.user, pk, Role.OWNER)
        return self.page(access.invitations_to(project), _invitation)

    @extend_schema(request=InvitationShape, responses={201: InvitationShape})
    def post(self, request: Request, pk: int) -> Response:
        """Make a link that one person can use within seven days."""
        project = access.get_project(self.user, pk, Role.OWNER)
        role = self.body(InvitationShape)["role"]
        invitation, secret = projects.invite(project, self.user, role)
        url = absolute(request, reverse("join", args=[secret]))
        return Response(_invitation(invitation) | {"url": url}, 201)


class InvitationDetail(View):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Cancel it."""
        projects.cancel_invitation(access.get_own_invitation(self.user, pk))
        return Response(status=204)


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


def _invitation(invitation: Invitation) -> dict[str, Any]:
    return {
        "id": invitation.id,
        "role": invitation.role,
        "created_by": invitation.created_by.username,
        "expires_at": invitation.expires_at,
    }


def _member(membership: Membership) -> dict[str, Any]:
    return {"username": membership.user.username, "role": membership.role}
