from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.projects import projects, runs, trash
from annotations.importing.options import COLUMN_OPTIONS, DESCRIPTIONS, SPLITS
from annotations.models import Role
from annotations.pages.base import project_page, user_of
from annotations.pages.forms import Flag, NameForm, Text, cleaned
from annotations.queries.imports.history import failed_imports
from annotations.queries.operations.jobs import unfinished_imports
from annotations.queries.projects.dashboard import project_overviews
from annotations.queries.projects.projects import describe_trash_item
from annotations.queries.projects.runs import describe_run, runs_of
from annotations.task_kinds.registry import TASK_KINDS


class DismissForm(forms.Form):
    on_run = Flag()


class ImportPageForm(forms.Form):
    run = Text()


@require_GET
def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    context = {
        "projects": project_overviews(access.projects_of(user), user),
        "deleted": [*map(describe_trash_item, access.deleted_of(user).filter(bin_of=None))],
    }
    return render(request, "projects/home.html", context)


@require_POST
def create(request: HttpRequest) -> HttpResponse:
    name = cleaned(NameForm(request.POST))["name"]
    return redirect("import", projects.create_or_reuse_project(user_of(request), name).id)


@require_GET
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(user_of(request), pk, Role.VIEWER)
    return project_page(
        request,
        "projects/project.html",
        project,
        described=[describe_run(run) for run in runs_of(project.id)],
        deleted=[
            *map(describe_trash_item, access.deleted_of(user_of(request)).filter(bin_of=project))
        ],
        importing=unfinished_imports(project.id),
        failed=failed_imports(project.id),
    )


@require_POST
def dismiss_import(request: HttpRequest, pk: int) -> HttpResponse:
    job = access.get_job(user_of(request), pk)
    access.get_project(user_of(request), job.project_id, Role.OWNER)
    runs.dismiss_failed_import(job)
    if cleaned(DismissForm(request.POST))["on_run"] and job.run_id:
        return redirect("run", job.run_id)
    return redirect("project", job.project_id)


@require_GET
def import_page(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(user_of(request), pk, Role.OWNER)
    shown_separately = (*COLUMN_OPTIONS[:5], "task", "split")
    options = [
        (n, n.replace("_", "-"), text)
        for n, text in DESCRIPTIONS.items()
        if n not in shown_separately
    ]
    return project_page(
        request,
        "imports/import.html",
        project,
        roles=COLUMN_OPTIONS[:5],
        tasks=TASK_KINDS,
        splits=SPLITS,
        options=options,
        run_name=cleaned(ImportPageForm(request.GET))["run"],
    )


@require_POST
def allow_origins(request: HttpRequest, pk: int) -> HttpResponse:
    sheet = access.get_sheet(user_of(request), pk, Role.OWNER)
    origins = [*sheet.project.allowed_origins, *sheet.split.media_origins]
    projects.allow_origins(sheet.project, user_of(request), origins)
    return redirect("sheet", pk)


@require_POST
def rename(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(user_of(request), pk, Role.OWNER)
    projects.rename_project(project, cleaned(NameForm(request.POST))["name"])
    return redirect("project", pk)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(user_of(request), pk, Role.OWNER)
    trash.delete_project(project)
    messages.success(request, f"The project “{project.name}” is deleted.")
    return redirect("home")
