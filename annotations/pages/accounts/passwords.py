"""Reset a forgotten password, with a link that is mailed or that an owner makes."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from annotations import access
from annotations.actions.accounts import passwords
from annotations.models import Role
from annotations.pages.base import user_of
from annotations.pages.forms import Text, cleaned
from annotations.queries.accounts.users import (
    ResetTokens,
    account_named,
    check_may_reset,
    reset_path,
)
from annotations.queries.links import absolute


class ResetRequestForm(forms.Form):
    """A person gives their own `email`, and an owner gives a member's `username`."""

    email = Text()
    username = Text()


@login_not_required
@require_http_methods(["GET", "POST"])
def forgot(request: HttpRequest) -> HttpResponse:
    """The page is the same whether or not an account has the address."""
    by_mail = bool(settings.EMAIL_URL)
    if request.method == "POST" and by_mail:
        passwords.mail_reset_links(cleaned(ResetRequestForm(request.POST))["email"])
    return render(
        request, "accounts/forgot.html", {"by_mail": by_mail, "sent": request.method == "POST"}
    )


class Reset(PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    token_generator = ResetTokens()

    def form_valid(self, form: Any) -> HttpResponse:
        passwords.reset_password(form.user, form.cleaned_data["new_password1"])
        login(self.request, form.user, settings.AUTHENTICATION_BACKENDS[-1])
        messages.success(self.request, "Your password is set, and your API tokens are revoked.")
        return redirect("home")


reset = require_http_methods(["GET", "POST"])(Reset.as_view())


@require_POST
def link_for_member(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(user_of(request), pk, Role.OWNER)
    member = account_named(cleaned(ResetRequestForm(request.POST))["username"])
    check_may_reset(project, user_of(request), member)
    passwords.log_reset_link(project, user_of(request), member)
    request.session[f"reset-{pk}"] = [member.username, absolute(request, reset_path(member))]
    return redirect("team", pk)
