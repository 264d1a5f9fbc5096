from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from annotations.actions.accounts import passwords, users
from annotations.errors import Refused
from annotations.pages.base import user_of
from annotations.queries.accounts.users import tokens_of


@require_GET
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    new_token = request.session.pop("new_token", None)
    context = {"tokens": tokens_of(user_of(request)), "new_token": new_token}
    return render(request, "accounts/account.html", context)


@require_POST
def rename(request: HttpRequest) -> HttpResponse:
    username, email = (request.POST.get(name, "").strip() for name in ("username", "email"))
    users.update_account(user_of(request), username, email)
    messages.success(request, "Your account is saved.")
    return redirect("account")


@require_POST
def set_password(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    if user.has_usable_password() and not user.check_password(request.POST.get("current", "")):
        raise Refused("That is not your current password.")
    passwords.set_password(user, new_password(request))
    update_session_auth_hash(request, user)
    messages.success(request, "Your password is set.")
    return redirect("account")


@require_POST
def create_token(request: HttpRequest) -> HttpResponse:
    request.session["new_token"] = users.create_token(user_of(request))
    return redirect("account")


@require_POST
def revoke_token(request: HttpRequest, key: str) -> HttpResponse:
    users.revoke_token(user_of(request), key)
    messages.success(request, "The token no longer works.")
    return redirect("account")


def new_password(request: HttpRequest) -> str:
    password = request.POST.get("password", "")
    try:
        validate_password(password)
    except ValidationError as weak:
        raise Refused(" ".join(weak.messages)) from None
    return password
