from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.projects import projects, runs, trash
from annotations.importing.options import COLUMN_OPTIONS, DESCRIPTIONS, SPLITS
from annotations.models import Job, Project, Role, Sheet
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Flag, Form, NameForm, Text
from annotations.queries.imports.history import failed_imports
from annotations.queries.operations.jobs import unfinished_imports
from annotations.queries.projects.dashboard import project_overviews
from annotations.queries.projects.projects import describe_trash_item
from annotations.queries.projects.runs import describe_run, runs_of
from annotations.results.projects import TrashItem
from annotations.task_kinds.registry import TASK_KINDS


class DismissForm(Form):
    on_run = Flag()


class TrashForm(Form):
    purge = Flag()


class ImportPageForm(Form):
    run = Text()


@require_GET
def home(request: UserRequest) -> HttpResponse:
    summaries = project_overviews(access.projects_of(request.user), request.user)
    context = {"projects": summaries, "deleted": _trash(request, None)}
    return render(request, "projects/home.html", context)


def _trash(request: UserRequest, project: Project | None) -> list[TrashItem]:
    """Return a project's deleted runs, or without a project the user's deleted projects."""
    return [*map(describe_trash_item, access.deleted_of(request.user).filter(bin_of=project))]


@require_POST
def create(request: UserRequest) -> HttpResponse:
    name = NameForm.parse(request.POST)["name"]
    return redirect("import", projects.create_or_reuse_project(request.user, name).id)


@authorised(["GET"], access.get_project, Role.VIEWER)
def overview(request: UserRequest, project: Project) -> HttpResponse:
    context = {
        # Read first: if the job ended after the rest was read, the page would never reload.
        "importing": unfinished_imports(project.id),
        "described": [describe_run(run) for run in runs_of(project.id)],
        "deleted": _trash(request, project),
        "failed": failed_imports(project.id),
    }
    return render_page(request, "projects/project.html", project, context)


@authorised(["POST"], access.get_job)
def dismiss_import(request: UserRequest, job: Job) -> HttpResponse:
    access.get_project(request.user, job.project_id, Role.OWNER)
    runs.dismiss_failed_import(job)
    if DismissForm.parse(request.POST)["on_run"] and job.run_id:
        return redirect("run", job.run_id)
    return redirect("project", job.project_id)


@authorised(["GET"], access.get_project, Role.OWNER)
def import_page(request: UserRequest, project: Project) -> HttpResponse:
    roles = COLUMN_OPTIONS[:5]
    others = [name for name in DESCRIPTIONS if name not in (*roles, "task", "split")]
    context = {
        "roles": roles,
        "tasks": TASK_KINDS,
        "splits": SPLITS,
        "options": [(name, name.replace("_", "-"), DESCRIPTIONS[name]) for name in others],
        "run_name": ImportPageForm.parse(request.GET)["run"],
    }
    return render_page(request, "imports/import.html", project, context)


@authorised(["POST"], access.get_sheet, Role.OWNER)
def allow_origins(request: UserRequest, sheet: Sheet) -> HttpResponse:
    origins = [*sheet.project.allowed_origins, *sheet.split.media_origins]
    projects.allow_origins(sheet.project, request.user, origins)
    return redirect("sheet", sheet.id)


@authorised(["POST"], access.get_project, Role.OWNER)
def rename(request: UserRequest, project: Project) -> HttpResponse:
    projects.rename_project(project, NameForm.parse(request.POST)["name"])
    return redirect("project", project.id)


@authorised(["POST"], access.get_project, Role.OWNER)
def delete(request: UserRequest, project: Project) -> HttpResponse:
    trash.delete_project(project)
    messages.success(request, f"The project “{project.name}” is deleted.")
    return redirect("home")


@authorised(["POST"], access.get_deleted)
def restore_or_purge(request: UserRequest, deleted: Project) -> HttpResponse:
    if TrashForm.parse(request.POST)["purge"]:
        trash.purge(deleted)
        messages.success(request, f"“{deleted.name}” is deleted for good.")
    else:
        trash.undelete(deleted, request.user)
        messages.success(request, f"“{deleted.name}” is back.")
    return redirect("project", deleted.bin_of_id) if deleted.bin_of_id else redirect("home")
