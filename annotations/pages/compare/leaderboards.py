from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from annotations import access
from annotations.actions.projects import runs
from annotations.importing.options import parse_options
from annotations.models import Project, Role, Run
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.compare.objectives import form_context
from annotations.pages.forms import Form, Text
from annotations.queries.compare import leaderboards
from annotations.queries.compare.objectives import objective_with_log
from annotations.wording.compare.objectives import (
    describe_objective,
    describe_threshold,
    format_value,
    term_name,
)


class MetricsForm(Form):
    figures = Text()


@authorised(["GET"], access.get_project, Role.VIEWER)
def leaderboard(request: UserRequest, project: Project) -> HttpResponse:
    board, objective = leaderboards.leaderboard(project), objective_with_log(project.id)
    rows = [(row, map(format_value, objective.satisfice, row.satisficing)) for row in board.results]
    context = {
        "board": board,
        "rows": rows,
        "objective": objective,
        "objective_text": describe_objective(objective),
        "limits": [(term_name(limit), describe_threshold(limit)) for limit in objective.satisfice],
        "log": objective.log,
        **form_context(request, project, objective),
    }
    return render_page(request, "compare/leaderboard.html", project, context)


@authorised(["POST"], access.get_run, Role.OWNER)
def set_custom_metrics(request: UserRequest, run: Run) -> HttpResponse:
    metrics = parse_options(MetricsForm.parse(request.POST)).figures
    runs.set_custom_metrics(run, metrics or {}, replace=True)
    messages.success(request, "The figures are saved.")
    return redirect("run", run.id)
