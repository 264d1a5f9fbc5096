from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.projects import projects, trash
from annotations.api.base import Paging, View
from annotations.api.shapes import Shape, Text, list_of
from annotations.models import Invitation, Membership, Role
from annotations.queries.accounts.users import account_named
from annotations.queries.links import absolute
from annotations.queries.projects.projects import describe_project, members_of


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


class Projects(View):
    @extend_schema(
        operation_id="projects_list", parameters=[Paging], responses=list_of(ProjectShape)
    )
    def get(self, request: Request) -> Response:
        return self.page(access.projects_of(self.user), describe_project)

    @extend_schema(request=ProjectShape, responses={201: ProjectShape})
    def post(self, request: Request) -> Response:
        project = projects.create_project(self.user, self.body(ProjectShape)["name"])
        return Response(describe_project(project), 201)


class ProjectDetail(View):
    @extend_schema(responses=ProjectShape)
    def get(self, request: Request, pk: int) -> Response:
        return Response(describe_project(access.get_project(self.user, pk, Role.VIEWER)))

    @extend_schema(request=Origins, responses=ProjectShape)
    def patch(self, request: Request, pk: int) -> Response:
        """Set the web hosts that members' browsers may load media from."""
        project = access.get_project(self.user, pk, Role.OWNER)
        projects.allow_origins(project, self.user, self.body(Origins)["allowed_origins"])
        return Response(describe_project(project))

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
        membership = project.memberships.get(user=member)
        return Response(_member(membership), 201)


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


def _invitation(invitation: Invitation) -> dict[str, Any]:
    return {
        "id": invitation.id,
        "role": invitation.role,
        "created_by": invitation.created_by.username,
        "expires_at": invitation.expires_at,
    }


def _member(membership: Membership) -> dict[str, Any]:
    return {"username": membership.user.username, "role": membership.role}
