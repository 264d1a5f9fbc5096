from django.http import HttpResponse
from django.shortcuts import redirect

from annotations import access
from annotations.actions.sheets.samples import open_sheet
from annotations.models import Role, Run, Sheet
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Form, Text
from annotations.queries.diagnose.diagnoses import diagnose_run
from annotations.queries.diagnose.trials import is_open, trial_progress
from annotations.queries.labels.blind_columns import column_choices
from annotations.queries.projects.runs import find_dev
from annotations.wording.diagnose.display import diagnosis_context


class SplitForm(Form):
    split = Text()


@authorised(["GET"], access.get_run, Role.VIEWER)
def diagnose(request: UserRequest, run: Run) -> HttpResponse:
    trials = [
        vars(trial_progress(trial, request.user)) | {"is_open": is_open(trial)}
        for trial in run.project.trials.select_related("source__run").defer("items")
    ]
    taggable = run.splits.filter(name__in=["train", "train_dev"], open_errors__gt=0)
    context = {
        "column_choices": column_choices(dev) if (dev := find_dev(run)) else {},
        "trials": trials,
        "has_open_trial": any(trial["is_open"] for trial in trials),
        "taggable": taggable.order_by("name"),
        **diagnosis_context(diagnose_run(run, request.user)),
    }
    return render_page(request, "diagnose/diagnose.html", run, context)


@authorised(["POST"], access.get_run, Role.ANNOTATOR)
def open_split_sheet(request: UserRequest, run: Run) -> HttpResponse:
    split = SplitForm.parse(request.POST)["split"]
    return redirect("sheet", open_sheet(run, Sheet.Kind.ERRORS, split).id)
