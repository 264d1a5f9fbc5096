from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.projects import projects
from annotations.formats.values.typed_numbers import parse_number, parse_percent
from annotations.models import Role
from annotations.pages.base import project_page, user_of
from annotations.pages.forms import Number, cleaned
from annotations.queries.compare.dev_sets import describe_dev_set
from annotations.wording.compare.dev_sets import history_chart


class DifferenceForm(forms.Form):
    points = Number(parse_number, "The difference", default=1.0)


class EyeballForm(forms.Form):
    percent = Number(parse_percent, "The eyeball part")


@require_GET
def dev_set(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.VIEWER)
    wanted = cleaned(DifferenceForm(request.GET))["points"]
    report = describe_dev_set(run, wanted / 100)
    return project_page(
        request,
        "compare/dev_set.html",
        run.project,
        run,
        report=report,
        chart=history_chart(report.history),
        wanted=wanted,
        splits=list(run.splits.values_list("name", flat=True)),
    )


@require_POST
def grow_eyeball(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.OWNER)
    fraction = cleaned(EyeballForm(request.POST))["percent"]
    projects.grow_eyeball(run.project, user_of(request), fraction)
    messages.success(
        request,
        f"Eyeball is {100 * fraction:g}% of dev in the runs imported from now on. To see the "
        "new examples with this model, import its file again under another run name.",
    )
    return redirect("dev-set", pk)
