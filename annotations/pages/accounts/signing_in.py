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
from annotations.models import User
from annotations.pages.accounts.account import check_password_strength
from annotations.pages.forms import Form, Text
from annotations.queries.accounts.users import stored_username
from annotations.queries.projects.runs import latest_run, main_sheet
from annotations.queries.sheets.opinions import sheets_owed
from annotations.queries.sheets.sheets import is_fully_reviewed

# For this long after an account is created, a repeat of its sign-up form signs the user in.
RESUBMIT_WINDOW = timedelta(minutes=5)


class SignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        """Ignore case. Wrong passwords then count against the account, however it is typed."""
        return stored_username(self.cleaned_data["username"])


class JoinForm(Form):
    username = Text(strip=True)
    password = Text()


class NextPageForm(Form):
    next = Text()


by_password = LoginView.as_view(template_name="accounts/sign_in.html", form_class=SignInForm)


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(
        self, request: HttpRequest, view_func: Callable[..., Any]
    ) -> HttpResponseRedirect:
        if request.method in ("GET", "HEAD"):
            return super().handle_no_permission(request, view_func)
        return back_through_sign_in(request)


def back_through_sign_in(request: HttpRequest) -> HttpResponseRedirect:
    """Return to the form's page after sign-in, since the form's own URL only takes POST."""
    page = urlsplit(request.headers.get("Referer", ""))._replace(scheme="", netloc="")
    return redirect_to_login(page.geturl())


@login_not_required
@require_http_methods(["GET", "POST"])
@never_cache
def by_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST uses up the link, since chat apps fetch links in order to preview them."""
    try:
        link = access.get_sign_in_link(secret)
        if request.method == "GET":
            return render(request, "accounts/link.html")
        sign_in(request, users.use_sign_in_link(link))
    except NotFound:
        # People open the same link again from their terminal.
        if not request.user.is_authenticated:
            raise
    next_page = NextPageForm.parse(request.GET)["next"]
    is_local = next_page.startswith("/") and url_has_allowed_host_and_scheme(next_page, None)
    return redirect(next_page if is_local else "home")


@login_not_required
@require_http_methods(["GET", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    form = JoinForm.parse(request.POST)
    username, password = storable(form["username"]), form["password"]
    try:
        invitation = access.get_invitation(secret)
        if request.method == "GET":
            return render(request, "accounts/join.html", {"invitation": invitation})
        if request.user.is_authenticated:
            projects.accept_invitation(invitation, request.user)
            return _landing_page(request.user, invitation.project_id)
        check_password_strength(password)
        new_user = projects.join_with_new_account(invitation, username, password)
        sign_in(request, new_user)
        return _landing_page(new_user, invitation.project_id)
    except (NotFound, Refused) as failure:
        if (user := _just_signed_up(request, username, password)) and user.invited_to_id:
            sign_in(request, user)
            return _landing_page(user, user.invited_to_id)
        if isinstance(failure, NotFound):
            raise
        context = {"invitation": invitation, "username": username, "error": failure}
        return render(request, "accounts/join.html", context, status=400)


def _just_signed_up(request: HttpRequest, username: str, password: str) -> User | None:
    """A browser that sends the form twice drops the first response, and the session with it."""
    if not User.objects.filter(username=username, date_joined__gt=timezone.now() - RESUBMIT_WINDOW):
        return None
    return authenticate(request, username=username, password=password)


def _landing_page(user: User, project_id: int) -> HttpResponse:
    """Go to the new member's work, but not to a finished sheet, whose tags would bias them."""
    for owed in sheets_owed(project_id, user):
        return redirect("sheet", owed["sheet"])
    run = latest_run(access.projects_of(user).filter(id=project_id))
    sheet = run and main_sheet(run)
    if run is None or (sheet and is_fully_reviewed(sheet)):
        return redirect("project", project_id)
    return redirect("open-run", run.id)


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, settings.AUTHENTICATION_BACKENDS[-1])
