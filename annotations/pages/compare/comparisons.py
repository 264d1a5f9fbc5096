from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from annotations import access
from annotations.errors import Refused
from annotations.models import Role
from annotations.pages.base import project_page, user_of, whole_number
from annotations.queries.compare import comparisons
from annotations.queries.projects.runs import dev_of, devs_of
from annotations.wording.compare.comparisons import CHANGES


@require_GET
def compare(request: HttpRequest, pk: int) -> HttpResponse:
    """By default, the older of this run and its neighbour is the base."""
    user = user_of(request)
    run = access.get_run(user, pk, Role.VIEWER)
    base, other = comparisons.previous_run(run), run
    if "base" in request.GET:
        base, other = (
            access.get_run(user, whole_number(request.GET.get(side, str(pk))), Role.VIEWER)
            for side in ("base", "other")
        )
    elif base and dev_of(base).id > dev_of(run).id:
        base, other = run, base
    same_dev = "same_dev" in request.GET
    context: dict[str, Any] = {"base": base, "other": other, "devs": devs_of(run.project_id)}
    if base and comparisons.needs_same_dev(base, other) and not same_dev:
        context["needs_same_dev"] = True
    elif base:
        try:
            found = comparisons.compare(base, other, user, same_dev)
        except Refused as why:
            context["refusal"] = why
        else:
            changes = found["changes"]
            context["found"] = found
            context["changes"] = [
                changes[name] | {"words": CHANGES[name]}
                for name in CHANGES
                if changes[name]["count"]
            ]
    return project_page(request, "compare/two_runs.html", run.project, run, **context)
