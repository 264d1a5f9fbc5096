"""Middleware that limits the size and rate of requests, reports outages and logs each request."""

import logging
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from annotations import throttles
from annotations.errors import OUT_OF_SPACE, is_out_of_space

UPLOAD_VIEWS = ("api:runs", "api:previews", "api:run-media", "api:differences")
SIGNED_OUT_VIEWS = ("sign-in", "join", "forgot-password", "reset-password", "admin:login")
logger = logging.getLogger("eyeball.requests")


def body_limit(view_name: str) -> int:
    is_upload = view_name in UPLOAD_VIEWS
    return settings.MAX_UPLOAD_BYTES if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE


class GuardMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = self.get_response(request)
        if logger.isEnabledFor(logging.INFO) and request.resolver_match:
            # Log the route, not the path, which may hold a link's secret or an example's id.
            fields = {
                "method": request.method,
                "route": request.resolver_match.route,
                "status": response.status_code,
                "ms": round(1000 * (time.perf_counter() - start)),
            }
            logger.info("request", extra={"fields": fields})
        return response

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        """Check the limits before anything reads the request's body."""
        name = request.resolver_match.view_name if request.resolver_match else ""
        limit = body_limit(name)
        length = request.META.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length[:18]) > limit:
            message = f"The request is too large: the limit is {limit // 2**20:,} MB."
            return plain_error(request, message, 413)
        signing_in = request.method != "GET" and name in SIGNED_OUT_VIEWS
        if signing_in and not throttles.SIGNED_OUT_FORMS.allow_request(request):
            return plain_error(request, "Too many attempts. Try again in a minute.", 429)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if is_out_of_space(error):
            logger.error("The disk is full")
            return plain_error(request, OUT_OF_SPACE, 507)
        if isinstance(error, OperationalError | InterfaceError):
            logger.error("The database cannot be used: %s", error)
            message = "The database is not answering. Try again in a moment."
            return plain_error(request, message, 503)
        return None


def locked_out(request: HttpRequest, *details: Any) -> HttpResponse:
    message = "Too many wrong passwords for that account. Try again in 15 minutes, or reset it."
    return render(request, "failure.html", {"message": message, "locked": True}, status=429)


def plain_error(request: HttpRequest, message: str, status: int) -> HttpResponse:
    """Respond without a template, since a page's header would query the database."""
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    return HttpResponse(message, "text/plain; charset=utf-8", status=status)
