from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from annotations import access
from annotations.errors import Refused
from annotations.models import Role
from annotations.pages.base import project_page, user_of
from annotations.pages.forms import Flag, Number, cleaned
from annotations.queries.compare import comparisons
from annotations.queries.projects.runs import dev_of, devs_of
from annotations.wording.compare.comparisons import named_changes


class RunsForm(forms.Form):
    base = Number(if_sent=True)
    other = Number(if_sent=True)
    same_dev = Flag()


@require_GET
def compare(request: HttpRequest, pk: int) -> HttpResponse:
    """By default, compare this run with its neighbour, with the older of the two as the base."""
    user = user_of(request)
    run = access.get_run(user, pk, Role.VIEWER)
    form = cleaned(RunsForm(request.GET))
    base, other = comparisons.previous_run(run), run
    if form["base"] is not None:
        base = access.get_run(user, form["base"], Role.VIEWER)
        other = run if form["other"] is None else access.get_run(user, form["other"], Role.VIEWER)
    elif base and dev_of(base).id > dev_of(run).id:
        base, other = run, base
    context: dict[str, Any] = {"base": base, "other": other, "devs": devs_of(run.project_id)}
    if base and comparisons.needs_same_dev(base, other) and not form["same_dev"]:
        context["needs_same_dev"] = True
    elif base:
        try:
            comparison = comparisons.compare(base, other, user, form["same_dev"])
        except Refused as why:
            context["refusal"] = why
        else:
            context |= {"comparison": comparison, "changes": named_changes(comparison)}
    return project_page(request, "compare/two_runs.html", run.project, run, **context)
