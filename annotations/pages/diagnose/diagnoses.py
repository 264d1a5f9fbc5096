from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.sheets.samples import open_sheet
from annotations.models import Role, Sheet
from annotations.pages.base import project_page, user_of
from annotations.pages.forms import Text, cleaned
from annotations.queries.diagnose.diagnoses import diagnose_run
from annotations.queries.diagnose.trials import is_open, trial_progress
from annotations.queries.labels.blind_columns import column_choices
from annotations.queries.projects.runs import find_dev
from annotations.wording.diagnose.display import diagnosis_context


class SplitForm(forms.Form):
    split = Text()


@require_GET
def diagnose(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    run = access.get_run(user, pk, Role.VIEWER)
    trials = [
        vars(trial_progress(trial, user)) | {"is_open": is_open(trial)}
        for trial in run.project.trials.select_related("source__run").defer("items")
    ]
    taggable = run.splits.filter(name__in=["train", "train_dev"], open_errors__gt=0)
    return project_page(
        request,
        "diagnose/diagnose.html",
        run.project,
        run,
        column_choices=column_choices(dev) if (dev := find_dev(run)) else {},
        trials=trials,
        has_open_trial=any(trial["is_open"] for trial in trials),
        taggable=taggable.order_by("name"),
        **diagnosis_context(diagnose_run(run, user)),
    )


@require_POST
def open_split_sheet(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.ANNOTATOR)
    split = cleaned(SplitForm(request.POST))["split"]
    return redirect("sheet", open_sheet(run, Sheet.Kind.ERRORS, split).id)
