"""Signing in: by password, by link, by invitation, and again after a session has ended."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth import authenticate, login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import LoginView, redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotations import access
from annotations.actions.accounts import users
from annotations.actions.projects import projects
from annotations.errors import NotFound, Refused
from annotations.formats.values.storable import storable
from annotations.models import Invitation, User
from annotations.pages.accounts.account import new_password
from annotations.pages.base import user_of
from annotations.queries.accounts.users import stored_username
from annotations.queries.projects.runs import latest_run, main_sheet
from annotations.queries.sheets.opinions import sheets_owed
from annotations.queries.sheets.sheets import is_fully_reviewed

# For this long after an account is made, its sign-up form may arrive again.
RESEND_WITHIN = timedelta(minutes=5)


class SignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        """In any case. Wrong passwords are then counted against the one account, too."""
        return stored_username(self.cleaned_data["username"])


by_password = LoginView.as_view(template_name="accounts/sign_in.html", form_class=SignInForm)


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(
        self, request: HttpRequest, view_func: Callable[..., Any]
    ) -> HttpResponseRedirect:
        if request.method in ("GET", "HEAD"):
            return super().handle_no_permission(request, view_func)
        return back_through_sign_in(request)


def back_through_sign_in(request: HttpRequest) -> HttpResponseRedirect:
    """To the page that a form was on, since the form's own address cannot be opened."""
    page = urlsplit(request.headers.get("Referer", ""))._replace(scheme="", netloc="")
    return redirect_to_login(page.geturl())


@login_not_required
@require_http_methods(["GET", "POST"])
@never_cache
def by_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Chats fetch a link to preview it, so only the form that its page sends can spend it."""
    try:
        link = access.get_sign_in_link(secret)
        if request.method == "GET":
            return render(request, "accounts/link.html")
        _sign_in(request, users.use_sign_in_link(link))
    except NotFound:
        # People open the same link again from their terminal.
        if not request.user.is_authenticated:
            raise
    onward = request.GET.get("next", "")
    ours = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)
    return redirect(onward if ours else "home")


@login_not_required
@require_http_methods(["GET", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        invitation = access.get_invitation(secret)
        if request.method == "GET":
            return render(request, "accounts/join.html", {"invitation": invitation})
        _accept(request, invitation)
        return _first_page(request, invitation.project_id)
    except (NotFound, Refused) as failure:
        if (user := _signed_up_just_now(request)) and user.invited_to_id:
            _sign_in(request, user)
            return _first_page(request, user.invited_to_id)
        if isinstance(failure, NotFound):
            raise
        context = {"invitation": invitation, "username": _username(request), "error": failure}
        return render(request, "accounts/join.html", context, status=400)


def _accept(request: HttpRequest, invitation: Invitation) -> None:
    if request.user.is_authenticated:
        projects.accept_invitation(invitation, user_of(request))
    else:
        name, password = _username(request), new_password(request)
        _sign_in(request, projects.join_with_new_account(invitation, name, password))


def _signed_up_just_now(request: HttpRequest) -> User | None:
    """A browser that sends the form twice drops the first answer, and the session with it."""
    name = _username(request)
    if not User.objects.filter(username=name, date_joined__gt=timezone.now() - RESEND_WITHIN):
        return None
    return authenticate(request, username=name, password=request.POST.get("password", ""))


def _username(request: HttpRequest) -> str:
    return storable(request.POST.get("username", "")).strip()


def _first_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """Where their work is. Opening a finished sheet would only show them its tags."""
    for owed in sheets_owed(project_id, user_of(request)):
        return redirect("sheet", owed["sheet"])
    run = latest_run(access.projects_of(user_of(request)).filter(id=project_id))
    sheet = run and main_sheet(run)
    if run is None or (sheet and is_fully_reviewed(sheet)):
        return redirect("project", project_id)
    return redirect("open-run", run.id)


def _sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, settings.AUTHENTICATION_BACKENDS[-1])
