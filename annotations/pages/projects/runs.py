from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.projects import runs, trash
from annotations.models import Role
from annotations.pages.base import project_page, user_of
from annotations.pages.forms import NameForm, Text, cleaned
from annotations.queries.imports.history import failed_imports
from annotations.queries.operations.jobs import unfinished_imports
from annotations.queries.projects.runs import describe_run, main_sheet


class DevSizeForm(forms.Form):
    dev_size = Text(if_sent=True)
    error_rate = Text(if_sent=True)


@require_GET
def summary(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.VIEWER)
    return project_page(
        request,
        "projects/run.html",
        run.project,
        run,
        described=describe_run(run),
        reveals=run.project.reveals.count(),
        splits=list(run.splits.all()),
        importing=[job for job in unfinished_imports(run.project_id) if job.run_id == run.id],
        failed=[job for job in failed_imports(run.project_id) if job.run_id == run.id],
    )


@require_GET
def open_run(request: HttpRequest, pk: int) -> HttpResponse:
    sheet = main_sheet(access.get_run(user_of(request), pk, Role.VIEWER))
    return redirect("sheet", sheet.id) if sheet else redirect("run", pk)


@require_POST
def reveal(request: HttpRequest, pk: int) -> HttpResponse:
    runs.reveal_test(access.get_run(user_of(request), pk, Role.OWNER), user_of(request))
    return redirect("run", pk)


@require_POST
def set_dev_size(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.OWNER)
    form = cleaned(DevSizeForm(request.POST))
    runs.set_dev_size(run, user_of(request), {k: v for k, v in form.items() if v is not None})
    sheet = main_sheet(run)
    return redirect("findings", sheet.id) if sheet else redirect("run", pk)


@require_POST
def rename(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.OWNER)
    runs.rename_run(run, user_of(request), cleaned(NameForm(request.POST))["name"])
    messages.success(request, f"The run is now named “{run.name}”.")
    return redirect("run", pk)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.OWNER)
    project_id = run.project_id
    trash.delete_run(run, user_of(request))
    messages.success(request, f"The run “{run.name}” is deleted.")
    return redirect("project", project_id)
