from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.compare import objectives
from annotations.actions.projects import runs
from annotations.errors import Refused
from annotations.formats.values.typed_numbers import parse_number, parse_percent
from annotations.importing.options import parse_options
from annotations.models import Project, Role
from annotations.pages.base import project_page, typed_lines, user_of
from annotations.queries.compare import leaderboards
from annotations.queries.compare.objectives import (
    BOUNDS,
    NAMES,
    Limit,
    ObjectiveSpec,
    current_objective,
    describe_objective,
    in_words,
)
from annotations.queries.labels.parsers import label_parser
from annotations.queries.projects.runs import devs_of
from annotations.queries.sheets.sheets import numeric_inputs
from annotations.stats.metrics import METRICS, Term

CHOICES = {
    metric: name.replace("“{}”", "…").format("a figure of the run…")
    for metric, name in NAMES.items()
}
FIELDS = {
    "optimise": ("metric", "of", "weight"),
    "satisfice": ("metric", "of", "bound", "threshold"),
}
Rows = dict[str, list[dict[str, str]]]


@require_GET
def leaderboard(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(user_of(request), pk, Role.VIEWER)
    board, aim = leaderboards.leaderboard(project), current_objective(project.id)
    for line in board["results"]:
        values = zip(aim.satisfice, line["satisficing"], strict=False)
        line["limits"] = ["–" if value is None else limit.written(value) for limit, value in values]
    # What was typed into a form that was refused.
    draft = request.session.pop(f"objective-{pk}", None)
    return project_page(
        request,
        "compare/leaderboard.html",
        project,
        board=board,
        aim=aim,
        aim_words=in_words(aim),
        log=describe_objective(project.id)["log"],
        form=draft or _as_typed(aim),
        is_open=bool(draft),
        choices=CHOICES,
        names=_names_to_offer(project),
    )


@require_POST
def set_objective(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(user_of(request), pk, Role.OWNER)
    rows = {part: typed_lines(request.POST, part, fields) for part, fields in FIELDS.items()}
    reason = request.POST.get("reason", "")[:2000]
    try:
        objectives.set_objective(project, user_of(request), _aim(rows), reason)
    except Refused:
        request.session[f"objective-{pk}"] = rows | {"reason": reason}
        raise
    return redirect("leaderboard", pk)


@require_POST
def set_custom_metrics(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.OWNER)
    runs.set_custom_metrics(run, parse_options(request.POST).figures or {}, replace=True)
    messages.success(request, "The figures are saved.")
    return redirect("run", pk)


def _aim(rows: Rows) -> ObjectiveSpec:
    known = all(row["metric"] in METRICS for row in rows["optimise"]) and all(
        row["metric"] in NAMES and row["bound"] in BOUNDS for row in rows["satisfice"]
    )
    if not known:
        raise Refused("Choose the metrics from the lists.")
    limits = [
        Limit(row["metric"], row["bound"], _threshold(row), row["of"]) for row in rows["satisfice"]
    ]
    terms = [
        Term(row["metric"], row["of"], parse_number(row["weight"] or "1", "A weight"))
        for row in rows["optimise"]
    ]
    return ObjectiveSpec(terms, limits)


def _threshold(row: dict[str, str]) -> float:
    """The form takes the thresholds of rates in percent."""
    text = row["threshold"]
    if not Limit(row["metric"], row["bound"], 0).is_rate:
        return parse_number(text, "A threshold")
    rate = parse_percent(text, "The threshold of a rate")
    if 0 < rate <= 0.01 and "%" not in text:
        raise Refused(
            f"Is the threshold {100 * rate:g}% or {10_000 * rate:g}%? Write it with the % sign."
        )
    return rate


def _as_typed(aim: ObjectiveSpec) -> Rows:
    return {
        "optimise": [
            {"metric": term.metric, "of": term.of or "", "weight": f"{term.weight:.12g}"}
            for term in aim.optimise
        ],
        "satisfice": [
            {
                "metric": limit.metric,
                "of": limit.of or "",
                "bound": limit.bound,
                "threshold": f"{100 * limit.threshold:.12g}%"
                if limit.is_rate
                else f"{limit.threshold:.12g}",
            }
            for limit in aim.satisfice
        ],
    }


def _names_to_offer(project: Project) -> dict[str, list[str]]:
    devs = list(devs_of(project.id))
    return {
        "classes": label_parser(devs[-1]).classes[:2000] if devs else [],
        "columns": numeric_inputs(devs[-1]) if devs else [],
        "figures": sorted({name for dev in devs for name in dev.run.figures}),
    }
