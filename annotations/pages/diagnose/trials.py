from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from annotations import access
from annotations.actions.diagnose import trials
from annotations.errors import NotFound
from annotations.models import Role
from annotations.pages.base import project_page, user_of
from annotations.pages.forms import Flag, Number, Text, TextList, cleaned
from annotations.queries.diagnose.trials import is_open, trial_items, trial_progress
from annotations.queries.labels.scorers import split_scorer


class NewTrialForm(forms.Form):
    size = Number(what="The number of examples")
    columns = TextList()


class AnswerForm(forms.Form):
    position = Number()
    answer = Text(cut_at=10_000)
    unsure = Flag()


class PositionForm(forms.Form):
    at = Number(if_sent=True)


class DeleteForm(forms.Form):
    run = Number(default=None)


@require_POST
def open_trial(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.OWNER)
    trials.open_trial(run, user_of(request), **cleaned(NewTrialForm(request.POST)))
    return redirect("diagnose", pk)


@require_http_methods(["GET", "POST"])
@never_cache
def label(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    trial = access.get_trial(user, pk, Role.ANNOTATOR)
    if trial.source is None or not is_open(trial):
        raise NotFound("The run that these examples came from has been deleted.")
    if request.method == "POST":
        form = cleaned(AnswerForm(request.POST))
        trials.answer_trial(trial, user, form["position"], "" if form["unsure"] else form["answer"])
        return redirect("trial", pk)
    progress = trial_progress(trial, user)
    if progress.next is None:
        return redirect("diagnose", trial.source.run_id)
    asked = cleaned(PositionForm(request.GET))["at"]
    position = progress.next if asked is None else min(asked, progress.next)
    return project_page(
        request,
        "diagnose/trial.html",
        trial.project,
        trial.source.run,
        trial=progress,
        item=trial_items(trial, user, reverse("api:trial-media", args=[pk]))[position],
        classes=split_scorer(trial.source).classes,
        label_prompt=trial.source.task_kind.label_prompt,
    )


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    trial = access.get_trial(user_of(request), pk, Role.OWNER)
    trials.delete_trial(trial, user_of(request))
    if (run := cleaned(DeleteForm(request.POST))["run"]) is not None:
        return redirect("diagnose", run)
    return redirect("project", trial.project_id)
