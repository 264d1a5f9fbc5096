from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.projects import runs
from annotations.importing.options import parse_options
from annotations.models import Role
from annotations.pages.base import project_page, user_of
from annotations.pages.compare.objectives import form_context
from annotations.queries.compare import leaderboards
from annotations.queries.compare.objectives import objective_with_log
from annotations.wording.compare.objectives import (
    describe_objective,
    describe_threshold,
    format_value,
    term_name,
)


@require_GET
def leaderboard(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(user_of(request), pk, Role.VIEWER)
    board, objective = leaderboards.leaderboard(project), objective_with_log(project.id)
    rows = [(row, map(format_value, objective.satisfice, row.satisficing)) for row in board.results]
    return project_page(
        request,
        "compare/leaderboard.html",
        project,
        board=board,
        rows=rows,
        objective=objective,
        objective_text=describe_objective(objective),
        limits=[(term_name(limit), describe_threshold(limit)) for limit in objective.satisfice],
        log=objective.log,
        **form_context(request, project, objective),
    )


@require_POST
def set_custom_metrics(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.OWNER)
    runs.set_custom_metrics(run, parse_options(request.POST).figures or {}, replace=True)
    messages.success(request, "The figures are saved.")
    return redirect("run", pk)
