from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from annotations import access
from annotations.actions.projects import projects
from annotations.formats.values.typed_numbers import parse_number, parse_percent
from annotations.models import Role, Run
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Form, Number
from annotations.queries.compare.dev_sets import describe_dev_set
from annotations.wording.compare.dev_sets import history_chart


class DifferenceForm(Form):
    points = Number(parse_number, "The difference", default=1.0)


class EyeballForm(Form):
    percent = Number(parse_percent, "The eyeball part")


@authorised(["GET"], access.get_run, Role.VIEWER)
def dev_set(request: UserRequest, run: Run) -> HttpResponse:
    wanted = DifferenceForm.parse(request.GET)["points"]
    report = describe_dev_set(run, wanted / 100)
    context = {
        "report": report,
        "chart": history_chart(report.history),
        "wanted": wanted,
        "splits": list(run.splits.values_list("name", flat=True)),
    }
    return render_page(request, "compare/dev_set.html", run, context)


@authorised(["POST"], access.get_run, Role.OWNER)
def grow_eyeball(request: UserRequest, run: Run) -> HttpResponse:
    fraction = EyeballForm.parse(request.POST)["percent"]
    projects.grow_eyeball(run.project, request.user, fraction)
    messages.success(
        request,
        f"Eyeball is {100 * fraction:g}% of dev in the runs imported from now on. To see the "
        "new examples with this model, import its file again under another run name.",
    )
    return redirect("dev-set", run.id)
