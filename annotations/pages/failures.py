"""Turn expected errors into pages and messages."""

from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from annotations import access
from annotations.actions.operations.analyses import request_analysis
from annotations.errors import EyeballError, Refused
from annotations.models import Role
from annotations.pages.accounts.signing_in import back_through_sign_in
from annotations.pages.base import UserRequest, render_page
from annotations.pages.guards import plain_error
from annotations.queries.analyses import AnalysisPending
from annotations.queries.sheets.opinions import OpinionsOwed


class FailureMiddleware(MiddlewareMixin):
    """Send a refused form back to its page with the reason, and show other errors on a page.

    A page whose analysis is pending is replaced by one that waits for the worker.
    """

    def process_exception(self, request: UserRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, AnalysisPending):
            project = access.get_project(request.user, error.key.project, Role.VIEWER)
            context = {"job": request_analysis(error.key)}
            return render_page(request, "waiting.html", project, context)
        if not isinstance(error, EyeballError):
            return None
        if isinstance(error, OpinionsOwed):
            return redirect("opinions", error.sheet)
        referer = request.headers.get("Referer", "")
        hosts = {request.get_host(), urlsplit(settings.PUBLIC_URL).netloc}
        is_local = url_has_allowed_host_and_scheme(referer, hosts)
        if isinstance(error, Refused) and request.method == "POST" and is_local:
            messages.error(request, str(error))
            return redirect(referer)
        return _error_page(request, str(error), error.status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return plain_error(request, "There is no such address. See /api/v1/schema/.", 404)
    return _error_page(request, "There is no page at this address.", 404)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if not request.user.is_authenticated:
        context = {"message": "You are signed out.", "sign_in": back_through_sign_in(request).url}
        return render(request, "failure.html", context, status=403)
    return _error_page(request, "This form is out of date. Go back, reload it and try again.", 403)


def _error_page(request: HttpRequest, message: str, status: int) -> HttpResponse:
    return render(request, "failure.html", {"message": message}, status=status)
