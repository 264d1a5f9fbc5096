from typing import Any

from django.http import HttpResponse

from annotations import access
from annotations.errors import Refused
from annotations.models import Role, Run
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Flag, Form, Number
from annotations.queries.compare import comparisons
from annotations.queries.projects.runs import dev_of, devs_of
from annotations.wording.compare.comparisons import named_changes


class RunsForm(Form):
    base = Number(if_sent=True)
    other = Number(if_sent=True)
    same_dev = Flag()


@authorised(["GET"], access.get_run, Role.VIEWER)
def compare(request: UserRequest, run: Run) -> HttpResponse:
    """By default, compare this run with its neighbour, with the older of the two as the base."""
    form = RunsForm.parse(request.GET)
    base, other = comparisons.previous_run(run), run
    if form["base"] is not None:
        base = access.get_run(request.user, form["base"], Role.VIEWER)
        if form["other"] is not None:
            other = access.get_run(request.user, form["other"], Role.VIEWER)
    elif base and dev_of(base).id > dev_of(run).id:
        base, other = run, base
    context: dict[str, Any] = {"base": base, "other": other, "devs": devs_of(run.project_id)}
    if base and comparisons.needs_same_dev(base, other) and not form["same_dev"]:
        context["needs_same_dev"] = True
    elif base:
        try:
            comparison = comparisons.compare(base, other, request.user, form["same_dev"])
        except Refused as why:
            context["refusal"] = why
        else:
            context |= {"comparison": comparison, "changes": named_changes(comparison)}
    return render_page(request, "compare/two_runs.html", run, context)
