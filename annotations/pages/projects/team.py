from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.projects import projects
from annotations.models import Role
from annotations.pages.base import project_page, user_of
from annotations.pages.forms import Flag, Text, choice, cleaned
from annotations.queries.accounts.users import account_named
from annotations.queries.links import absolute
from annotations.queries.projects.projects import members_of

LOOPBACK = ("//127.0.0.1", "//localhost", "//[::1]")
ROLE_NAMES = {Role.VIEWER: "a viewer", Role.ANNOTATOR: "an annotator", Role.OWNER: "an owner"}


class RoleForm(forms.Form):
    role = choice(Role.values, f"Choose a role: {', '.join(Role.values)}.")


class MemberForm(forms.Form):
    username = Text()
    hand_over = Flag()
    remove = Flag()


@require_GET
@never_cache
def team(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(user_of(request), pk, Role.VIEWER)
    invited_role, link = request.session.pop(f"invited-{pk}", (Role.ANNOTATOR, ""))
    return project_page(
        request,
        "projects/team.html",
        project,
        members=members_of(pk),
        roles=Role.values,
        link=link,
        invited_role=invited_role,
        link_label=f"For one person to join as {ROLE_NAMES[invited_role]}, within 7 days",
        invitations=access.invitations_to(project),
        reset=request.session.pop(f"reset-{pk}", None),
        local_only=any(host in link for host in LOOPBACK),
    )


@require_POST
def invite(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(user_of(request), pk, Role.OWNER)
    role = cleaned(RoleForm(request.POST))["role"]
    invitation, secret = projects.invite(project, user_of(request), role)
    link = absolute(request, reverse("join", args=[secret]))
    request.session[f"invited-{pk}"] = (invitation.role, link)
    return redirect("team", pk)


@require_POST
def cancel_invitation(request: HttpRequest, pk: int) -> HttpResponse:
    invitation = access.get_own_invitation(user_of(request), pk)
    projects.cancel_invitation(invitation)
    messages.success(request, "The invitation is cancelled. Its link no longer works.")
    return redirect("team", invitation.project_id)


@require_POST
def change_member(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(user_of(request), pk, Role.OWNER)
    form = cleaned(MemberForm(request.POST))
    member = account_named(form["username"], active_only=not form["remove"])
    if form["hand_over"]:
        projects.hand_over(project, user_of(request), member)
        messages.success(request, f"{member.username} is now an owner, and you are an annotator.")
    elif form["remove"]:
        cancelled, withdrawn = projects.remove_member(project, user_of(request), member)
        links = "1 open invitation is" if cancelled == 1 else f"{cancelled} open invitations are"
        also = (f" {links} cancelled." if cancelled else "") + _withdrawn_sentence(withdrawn)
        messages.success(request, f"{member.username} is no longer a member.{also}")
        if member == request.user:
            return redirect("home")
    else:
        role = cleaned(RoleForm(request.POST))["role"]
        also = _withdrawn_sentence(projects.set_member(project, user_of(request), member, role))
        messages.success(request, f"{member.username} is now {ROLE_NAMES[role]}.{also}")
    return redirect("team", pk)


def _withdrawn_sentence(count: int) -> str:
    opinions = "1 second opinion" if count == 1 else f"{count} second opinions"
    return f" The request for {opinions} is withdrawn." if count else ""
