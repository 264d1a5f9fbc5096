from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.sheets.samples import open_sheet
from annotations.models import Role, Sheet
from annotations.pages.base import project_page, user_of
from annotations.queries.diagnose.diagnoses import diagnosis, for_reading
from annotations.queries.diagnose.trials import describe_trial, is_open
from annotations.queries.labels.blind_columns import column_choices
from annotations.queries.projects.runs import find_dev


@require_GET
def diagnose(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    run = access.get_run(user, pk, Role.VIEWER)
    trials = [
        describe_trial(trial, user) | {"is_open": is_open(trial)}
        for trial in run.project.trials.select_related("source__run").defer("items")
    ]
    return project_page(
        request,
        "diagnose/diagnose.html",
        run.project,
        run,
        column_choices=column_choices(dev) if (dev := find_dev(run)) else {},
        trials=trials,
        has_open_trial=any(trial["is_open"] for trial in trials),
        taggable=run.splits.filter(name__in=["train", "train_dev"], open_errors__gt=0).order_by(
            "name"
        ),
        **for_reading(diagnosis(run, user)),
    )


@require_POST
def open_split_sheet(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.ANNOTATOR)
    return redirect("sheet", open_sheet(run, Sheet.Kind.ERRORS, request.POST.get("split", "")).id)
