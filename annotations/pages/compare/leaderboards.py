"""The leaderboard, and the forms for the objective and for a run's own metrics."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from annotations import access
from annotations.actions.compare import objectives
from annotations.actions.projects import runs
from annotations.errors import Refused
from annotations.formats.values.typed_numbers import parse_number, parse_percent
from annotations.importing.options import parse_options
from annotations.models import Project, Role, Run
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Form, Number, Text, bind_rows, choice, cleaned, rows_as_text
from annotations.pages.template_filters import typed_percent
from annotations.queries.compare import leaderboards
from annotations.queries.compare.objectives import objective_with_log
from annotations.queries.labels.scorers import split_scorer
from annotations.queries.projects.runs import devs_of
from annotations.queries.sheets.sheets import numeric_inputs
from annotations.results.objectives import BOUNDS, Constraint, ObjectiveSpec
from annotations.stats.metrics import METRICS, Term
from annotations.wording.compare import objectives as wording

MENU_LABELS = {
    metric: name.replace("“{}”", "…").format("a figure of the run…")
    for metric, name in wording.METRIC_NAMES.items()
}
NOT_LISTED = "Choose the metrics from the lists."


class TermForm(Form):
    metric = choice(list(METRICS), NOT_LISTED)
    of = Text()
    weight = Number(parse_number, "A weight", default=1.0)


class ConstraintForm(Form):
    metric = choice(list(wording.METRIC_NAMES), NOT_LISTED)
    of = Text()
    bound = choice(list(BOUNDS), NOT_LISTED)
    threshold = Text()

    def constraint(self) -> Constraint:
        """The threshold of a rate is typed in percent."""
        row = cleaned(self)
        metric, bound, text = row["metric"], row["bound"], row["threshold"]
        if not Constraint(metric, bound, 0).is_rate:
            return Constraint(metric, bound, parse_number(text, "A threshold"), row["of"])
        rate = parse_percent(text, "The threshold of a rate")
        if 0 < rate <= 0.01 and "%" not in text:
            raise Refused(
                f"Is the threshold {100 * rate:g}% or {10_000 * rate:g}%? Write it with the % sign."
            )
        return Constraint(metric, bound, rate, row["of"])


class ReasonForm(Form):
    reason = Text(cut_at=2000)


class MetricsForm(Form):
    figures = Text()


@authorised(["GET"], access.get_project, Role.VIEWER)
def leaderboard(request: UserRequest, project: Project) -> HttpResponse:
    board, objective = leaderboards.leaderboard(project), objective_with_log(project.id)
    limits, devs = objective.satisfice, list(devs_of(project.id))
    rows = [(row, map(wording.format_value, limits, row.satisficing)) for row in board.results]
    # What was typed into the objective's form, if it has just been refused.
    draft = request.session.pop(f"objective-{project.id}", None)
    context = {
        "board": board,
        "rows": rows,
        "objective": objective,
        "objective_text": wording.describe_objective(objective),
        "limits": [(wording.term_name(each), wording.describe_threshold(each)) for each in limits],
        "log": objective.log,
        "form": draft or _initial_rows(objective),
        "is_open": bool(draft),
        "choices": MENU_LABELS,
        "rates": [name for name, metric in METRICS.items() if metric.is_rate],
        "names": {
            "classes": split_scorer(devs[-1]).classes[:2000] if devs else [],
            "columns": numeric_inputs(devs[-1]) if devs else [],
            "figures": sorted({name for dev in devs for name in dev.run.figures}),
        },
    }
    return render_page(request, "compare/leaderboard.html", project, context)


@authorised(["POST"], access.get_project, Role.OWNER)
def set_objective(request: UserRequest, project: Project) -> HttpResponse:
    terms = bind_rows(TermForm, request.POST, "optimise", skip_blank=True, cut_at=300)
    limits = bind_rows(ConstraintForm, request.POST, "satisfice", skip_blank=True, cut_at=300)
    reason = ReasonForm.parse(request.POST)["reason"]
    try:
        satisfice = [row.constraint() for row in limits]
        objective = ObjectiveSpec([Term(**cleaned(row)) for row in terms], satisfice)
        objectives.set_objective(project, request.user, objective, reason)
    except Refused:
        draft = {"optimise": rows_as_text(terms), "satisfice": rows_as_text(limits)}
        request.session[f"objective-{project.id}"] = {**draft, "reason": reason}
        raise
    return redirect("leaderboard", project.id)


@authorised(["POST"], access.get_run, Role.OWNER)
def set_custom_metrics(request: UserRequest, run: Run) -> HttpResponse:
    metrics = parse_options(MetricsForm.parse(request.POST)).figures
    runs.set_custom_metrics(run, metrics or {}, replace=True)
    messages.success(request, "The figures are saved.")
    return redirect("run", run.id)


def _initial_rows(objective: ObjectiveSpec) -> dict[str, list[dict[str, str]]]:
    def threshold(limit: Constraint) -> str:
        return typed_percent(limit.threshold) if limit.is_rate else f"{limit.threshold:.12g}"

    return {
        "optimise": [vars(term) | {"weight": f"{term.weight:.12g}"} for term in objective.optimise],
        "satisfice": [vars(each) | {"threshold": threshold(each)} for each in objective.satisfice],
    }
