"""The signed-in user, and the context that every page or every project page needs."""

from collections.abc import Sequence
from typing import Any, cast

from csp.constants import SELF
from csp.decorators import csp_update
from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict
from django.middleware.csrf import get_token
from django.shortcuts import render

from annotations import access
from annotations.formats.values.typed_numbers import parse_whole_number
from annotations.models import Project, Role, Run, User
from annotations.queries.projects.runs import main_sheet, runs_of
from annotations.queries.sheets.opinions import sheets_owed


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def whole_number(text: str) -> int:
    """An id or a position that a page sends. Typed numbers have `formats.typed_numbers`."""
    return parse_whole_number(text, "The value")


def typed_lines(form: QueryDict, part: str, fields: Sequence[str]) -> list[dict[str, str]]:
    """The lines of a form's repeated part, without those whose first field is empty."""
    columns = (form.getlist(f"{part}-{field}") for field in fields)
    return [
        dict(zip(fields, (value.strip()[:300] for value in line), strict=True))
        for line in zip(*columns, strict=False)
        if line[0].strip()
    ]


def browser_settings(request: HttpRequest) -> dict[str, str]:
    """Give every page's scripts their settings. `get_token` makes Django set the CSRF cookie."""
    get_token(request)
    return {
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
        "theme": request.COOKIES.get("eyeball_theme", ""),
    }


def project_page(
    request: HttpRequest, template: str, project: Project, run: Run | None = None, /, **context: Any
) -> HttpResponse:
    """Render a page with the project's header. Without a run, the header links to the newest."""
    runs = list(runs_of(project.id))
    run = run or next(iter(runs), None)
    role = access.role_in(user_of(request), project.id)
    header = {
        "project": project,
        "runs": runs,
        "run": run,
        "sheet": run and main_sheet(run),
        "is_owner": role == Role.OWNER,
        "can_edit": role != Role.VIEWER,
        "owed": sheets_owed(project.id, user_of(request)),
    }
    response = render(request, template, header | context)
    if origins := project.allowed_origins:
        allow = csp_update({"img-src": origins, "media-src": [SELF, *origins]})
        return cast(HttpResponse, allow(lambda _: response)(request))
    return response
