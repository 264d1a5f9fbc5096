"""Reset a forgotten password, with a link that is mailed or that an owner makes."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from annotations import access
from annotations.actions.accounts import passwords
from annotations.models import Project, Role
from annotations.pages.accounts.signing_in import sign_in
from annotations.pages.base import UserRequest, authorised
from annotations.pages.forms import Form, Text
from annotations.queries.accounts import users
from annotations.queries.links import absolute


class ResetRequestForm(Form):
    """A person gives their own `email`, and an owner gives a member's `username`."""

    email = Text()
    username = Text()


@login_not_required
@require_http_methods(["GET", "POST"])
def forgot(request: HttpRequest) -> HttpResponse:
    """The page is the same whether or not an account has the address."""
    by_mail, sent = bool(settings.EMAIL_URL), request.method == "POST"
    if by_mail and sent:
        passwords.mail_reset_links(ResetRequestForm.parse(request.POST)["email"])
    return render(request, "accounts/forgot.html", {"by_mail": by_mail, "sent": sent})


class Reset(PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    token_generator = users.ResetTokens()

    def form_valid(self, form: Any) -> HttpResponse:
        passwords.reset_password(form.user, form.cleaned_data["new_password1"])
        sign_in(self.request, form.user)
        messages.success(self.request, "Your password is set, and your API tokens are revoked.")
        return redirect("home")


reset = require_http_methods(["GET", "POST"])(Reset.as_view())


@authorised(["POST"], access.get_project, Role.OWNER)
def link_for_member(request: UserRequest, project: Project) -> HttpResponse:
    member = users.account_named(ResetRequestForm.parse(request.POST)["username"])
    users.check_may_reset(project, request.user, member)
    passwords.log_reset_link(project, request.user, member)
    link = absolute(request, users.reset_path(member))
    request.session[f"reset-{project.id}"] = [member.username, link]
    return redirect("team", project.id)
