from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotations import access
from annotations.actions.diagnose import trials
from annotations.errors import NotFound
from annotations.models import Role, Run, Trial
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Flag, Form, Number, Text, TextList
from annotations.queries.diagnose.trials import is_open, trial_items, trial_progress
from annotations.queries.labels.scorers import split_scorer


class NewTrialForm(Form):
    size = Number(what="The number of examples")
    columns = TextList()


class AnswerForm(Form):
    position = Number()
    answer = Text(cut_at=10_000)
    unsure = Flag()


class PositionForm(Form):
    at = Number(if_sent=True)


class DeleteForm(Form):
    run = Number(default=None)


@authorised(["POST"], access.get_run, Role.OWNER)
def open_trial(request: UserRequest, run: Run) -> HttpResponse:
    trials.open_trial(run, request.user, **NewTrialForm.parse(request.POST))
    return redirect("diagnose", run.id)


@authorised(["GET", "POST"], access.get_trial, Role.ANNOTATOR)
@never_cache
def label(request: UserRequest, trial: Trial) -> HttpResponse:
    if trial.source is None or not is_open(trial):
        raise NotFound("The run that these examples came from has been deleted.")
    if request.method == "POST":
        form = AnswerForm.parse(request.POST)
        answer = "" if form["unsure"] else form["answer"]
        trials.answer_trial(trial, request.user, form["position"], answer)
        return redirect("trial", trial.id)
    progress = trial_progress(trial, request.user)
    if progress.next is None:
        return redirect("diagnose", trial.source.run_id)
    asked = PositionForm.parse(request.GET)["at"]
    position = progress.next if asked is None else min(asked, progress.next)
    items = trial_items(trial, request.user, reverse("api:trial-media", args=[trial.id]))
    context = {
        "trial": progress,
        "item": items[position],
        "classes": split_scorer(trial.source).classes,
        "label_prompt": trial.source.task_kind.label_prompt,
    }
    return render_page(request, "diagnose/trial.html", trial.source.run, context)


@authorised(["POST"], access.get_trial, Role.OWNER)
def delete(request: UserRequest, trial: Trial) -> HttpResponse:
    trials.delete_trial(trial, request.user)
    if (run := DeleteForm.parse(request.POST)["run"]) is not None:
        return redirect("diagnose", run)
    return redirect("project", trial.project_id)
