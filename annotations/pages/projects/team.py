from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotations import access
from annotations.actions.projects import projects
from annotations.models import Invitation, Project, Role
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Flag, Form, Text, choice
from annotations.queries.accounts.users import account_named
from annotations.queries.links import absolute
from annotations.queries.projects.projects import members_of

LOOPBACK = ("//127.0.0.1", "//localhost", "//[::1]")
ROLE_NAMES = {Role.VIEWER: "a viewer", Role.ANNOTATOR: "an annotator", Role.OWNER: "an owner"}


class RoleForm(Form):
    role = choice(Role.values, f"Choose a role: {', '.join(Role.values)}.")


class MemberForm(Form):
    username = Text()
    hand_over = Flag()
    remove = Flag()


@authorised(["GET"], access.get_project, Role.VIEWER)
@never_cache
def team(request: UserRequest, project: Project) -> HttpResponse:
    invited_role, link = request.session.pop(f"invited-{project.id}", (Role.ANNOTATOR, ""))
    context = {
        "members": members_of(project.id),
        "roles": Role.values,
        "link": link,
        "invited_role": invited_role,
        "link_label": f"For one person to join as {ROLE_NAMES[invited_role]}, within 7 days",
        "invitations": access.invitations_to(project),
        "reset": request.session.pop(f"reset-{project.id}", None),
        "local_only": any(host in link for host in LOOPBACK),
    }
    return render_page(request, "projects/team.html", project, context)


@authorised(["POST"], access.get_project, Role.OWNER)
def invite(request: UserRequest, project: Project) -> HttpResponse:
    role = RoleForm.parse(request.POST)["role"]
    invitation, secret = projects.invite(project, request.user, role)
    link = absolute(request, reverse("join", args=[secret]))
    request.session[f"invited-{project.id}"] = (invitation.role, link)
    return redirect("team", project.id)


@authorised(["POST"], access.get_own_invitation)
def cancel_invitation(request: UserRequest, invitation: Invitation) -> HttpResponse:
    projects.cancel_invitation(invitation)
    messages.success(request, "The invitation is cancelled. Its link no longer works.")
    return redirect("team", invitation.project_id)


@authorised(["POST"], access.get_project, Role.OWNER)
def change_member(request: UserRequest, project: Project) -> HttpResponse:
    form = MemberForm.parse(request.POST)
    member = account_named(form["username"], active_only=not form["remove"])
    if form["hand_over"]:
        projects.hand_over(project, request.user, member)
        messages.success(request, f"{member.username} is now an owner, and you are an annotator.")
    elif form["remove"]:
        cancelled, withdrawn = projects.remove_member(project, request.user, member)
        links = "1 open invitation is" if cancelled == 1 else f"{cancelled} open invitations are"
        also = (f" {links} cancelled." if cancelled else "") + _withdrawn_sentence(withdrawn)
        messages.success(request, f"{member.username} is no longer a member.{also}")
        if member == request.user:
            return redirect("home")
    else:
        role = RoleForm.parse(request.POST)["role"]
        also = _withdrawn_sentence(projects.set_member(project, request.user, member, role))
        messages.success(request, f"{member.username} is now {ROLE_NAMES[role]}.{also}")
    return redirect("team", project.id)


def _withdrawn_sentence(count: int) -> str:
    opinions = "1 second opinion" if count == 1 else f"{count} second opinions"
    return f" The request for {opinions} is withdrawn." if count else ""
