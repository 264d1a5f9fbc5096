"""What the pages share: authorising a view, and rendering it under the project's header."""

from collections.abc import Callable, Mapping
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from csp.constants import SELF
from csp.decorators import csp_update
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from annotations import access
from annotations.models import Project, Role, Run, Sheet, User
from annotations.queries.projects.runs import main_sheet, runs_of
from annotations.queries.sheets.opinions import sheets_owed

Subject = TypeVar("Subject")
Needs = ParamSpec("Needs")


class UserRequest(HttpRequest):
    """The type of a request that the middleware has let through because it is signed in."""

    user: User


def authorised(
    methods: list[str],
    get_subject: Callable[Concatenate[User, int, Needs], Subject],
    *args: Needs.args,
    **kwargs: Needs.kwargs,
) -> Callable[[Callable[[UserRequest, Subject], HttpResponse]], Callable[..., HttpResponse]]:
    """Give a view the object whose id is in its URL, fetched by one of the `access` functions."""

    def decorate(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        @require_http_methods(methods)
        def fetch_and_call(request: UserRequest, pk: int) -> HttpResponse:
            return view(request, get_subject(request.user, pk, *args, **kwargs))

        return fetch_and_call

    return decorate


def browser_settings(request: HttpRequest) -> dict[str, str]:
    """Give every page's scripts their settings. `get_token` makes Django set the CSRF cookie."""
    get_token(request)
    return {
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
        "theme": request.COOKIES.get("eyeball_theme", ""),
    }


def render_page(
    request: UserRequest, template: str, subject: Project | Run | Sheet, context: Mapping[str, Any]
) -> HttpResponse:
    """Render a page with the project's header. A project's own pages link to its newest run."""
    parent = subject.split.run if isinstance(subject, Sheet) else subject
    project = parent.project if isinstance(parent, Run) else parent
    runs = list(runs_of(project.id))
    run = parent if isinstance(parent, Run) else next(iter(runs), None)
    role = access.role_in(request.user, project.id)
    header = {
        "project": project,
        "runs": runs,
        "run": run,
        "sheet": subject if isinstance(subject, Sheet) else run and main_sheet(run),
        "is_owner": role == Role.OWNER,
        "can_edit": role != Role.VIEWER,
        "owed": sheets_owed(project.id, request.user),
    }
    response = render(request, template, {**header, **context})
    if origins := project.allowed_origins:
        allow = csp_update({"img-src": origins, "media-src": [SELF, *origins]})
        return cast(HttpResponse, allow(lambda _: response)(request))
    return response
