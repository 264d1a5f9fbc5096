from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from annotations.actions.accounts import passwords, users
from annotations.errors import Refused
from annotations.pages.base import UserRequest
from annotations.pages.forms import Form, Text
from annotations.queries.accounts.users import tokens_of


class ProfileForm(Form):
    username = Text(strip=True)
    email = Text(strip=True)


class PasswordForm(Form):
    current = Text()
    password = Text()


@require_GET
@never_cache
def account(request: UserRequest) -> HttpResponse:
    new_token = request.session.pop("new_token", None)
    context = {"tokens": tokens_of(request.user), "new_token": new_token}
    return render(request, "accounts/account.html", context)


@require_POST
def rename(request: UserRequest) -> HttpResponse:
    users.update_account(request.user, **ProfileForm.parse(request.POST))
    messages.success(request, "Your account is saved.")
    return redirect("account")


@require_POST
def set_password(request: UserRequest) -> HttpResponse:
    user, form = request.user, PasswordForm.parse(request.POST)
    if user.has_usable_password() and not user.check_password(form["current"]):
        raise Refused("That is not your current password.")
    check_password_strength(form["password"])
    passwords.set_password(user, form["password"])
    update_session_auth_hash(request, user)
    messages.success(request, "Your password is set.")
    return redirect("account")


@require_POST
def create_token(request: UserRequest) -> HttpResponse:
    request.session["new_token"] = users.create_token(request.user)
    return redirect("account")


@require_POST
def revoke_token(request: UserRequest, key: str) -> HttpResponse:
    users.revoke_token(request.user, key)
    messages.success(request, "The token no longer works.")
    return redirect("account")


def check_password_strength(password: str) -> None:
    try:
        validate_password(password)
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from None
