from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from annotations import access
from annotations.actions.diagnose import trials
from annotations.errors import NotFound
from annotations.formats.values.typed_numbers import parse_whole_number
from annotations.models import Role
from annotations.pages.base import project_page, user_of, whole_number
from annotations.queries.diagnose.trials import describe_items, describe_trial, is_open
from annotations.queries.labels.scorers import split_scorer


@require_POST
def open_trial(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.OWNER)
    size = parse_whole_number(request.POST.get("size", ""), "The number of examples")
    trials.open_trial(run, user_of(request), size, request.POST.getlist("columns"))
    return redirect("diagnose", pk)


@require_http_methods(["GET", "POST"])
@never_cache
def label(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    trial = access.get_trial(user, pk, Role.ANNOTATOR)
    if trial.source is None or not is_open(trial):
        raise NotFound("The run that these examples came from has been deleted.")
    if request.method == "POST":
        answer = "" if "unsure" in request.POST else request.POST.get("answer", "")[:10_000]
        trials.answer_trial(trial, user, whole_number(request.POST.get("position", "")), answer)
        return redirect("trial", pk)
    progress = describe_trial(trial, user)
    if progress["next"] is None:
        return redirect("diagnose", trial.source.run_id)
    position = min(whole_number(request.GET.get("at", str(progress["next"]))), progress["next"])
    return project_page(
        request,
        "diagnose/trial.html",
        trial.project,
        trial.source.run,
        trial=progress,
        item=describe_items(trial, user, reverse("api:trial-media", args=[pk]))[position],
        classes=split_scorer(trial.source).classes,
        task=trial.source.task,
    )


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    trial = access.get_trial(user_of(request), pk, Role.OWNER)
    trials.delete_trial(trial, user_of(request))
    if run := request.POST.get("run"):
        return redirect("diagnose", whole_number(run))
    return redirect("project", trial.project_id)
