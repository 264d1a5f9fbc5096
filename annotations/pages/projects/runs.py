from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from annotations import access
from annotations.actions.projects import runs, trash
from annotations.models import Role, Run
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Form, NameForm, Text
from annotations.queries.imports.history import failed_imports
from annotations.queries.operations.jobs import unfinished_imports
from annotations.queries.projects.runs import describe_run, main_sheet


class DevSizeForm(Form):
    dev_size = Text(if_sent=True)
    error_rate = Text(if_sent=True)


@authorised(["GET"], access.get_run, Role.VIEWER)
def summary(request: UserRequest, run: Run) -> HttpResponse:
    context = {
        # Read first: if the job ended after the rest was read, the page would never reload.
        "importing": [job for job in unfinished_imports(run.project_id) if job.run_id == run.id],
        "described": describe_run(run),
        "reveals": run.project.reveals.count(),
        "splits": list(run.splits.all()),
        "failed": [job for job in failed_imports(run.project_id) if job.run_id == run.id],
    }
    return render_page(request, "projects/run.html", run, context)


@authorised(["GET"], access.get_run, Role.VIEWER)
def open_run(request: UserRequest, run: Run) -> HttpResponse:
    sheet = main_sheet(run)
    return redirect("sheet", sheet.id) if sheet else redirect("run", run.id)


@authorised(["POST"], access.get_run, Role.OWNER)
def reveal(request: UserRequest, run: Run) -> HttpResponse:
    runs.reveal_test(run, request.user)
    return redirect("run", run.id)


@authorised(["POST"], access.get_run, Role.OWNER)
def set_dev_size(request: UserRequest, run: Run) -> HttpResponse:
    form = DevSizeForm.parse(request.POST)
    runs.set_dev_size(run, request.user, {k: v for k, v in form.items() if v is not None})
    sheet = main_sheet(run)
    return redirect("findings", sheet.id) if sheet else redirect("run", run.id)


@authorised(["POST"], access.get_run, Role.OWNER)
def rename(request: UserRequest, run: Run) -> HttpResponse:
    runs.rename_run(run, request.user, NameForm.parse(request.POST)["name"])
    messages.success(request, f"The run is now named “{run.name}”.")
    return redirect("run", run.id)


@authorised(["POST"], access.get_run, Role.OWNER)
def delete(request: UserRequest, run: Run) -> HttpResponse:
    project_id = run.project_id
    trash.delete_run(run, request.user)
    messages.success(request, f"The run “{run.name}” is deleted.")
    return redirect("project", project_id)
