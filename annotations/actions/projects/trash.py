"""Move runs and projects to the trash, from which they can be restored for 30 days.

A deleted run moves, with its sheets, into a hidden project that has no members. Queries on its old
project then do not find it, so no other code has to know that runs can be deleted.
"""

from functools import partial

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from annotations.actions.locks import writing
from annotations.actions.projects.events import log_event
from annotations.actions.projects.names import unused_name
from annotations.actions.sheets.carrying import carry_marks_out_of
from annotations.actions.sheets.revisions import log_runs_changed, log_sheet_change
from annotations.actions.sheets.rows import mark_carry_due
from annotations.errors import Refused
from annotations.models import Project, Run, Sheet, User
from annotations.queries.operations.storage_identity import check_storage
from annotations.queries.operations.stored_files import stored_folders
from annotations.queries.projects.projects import has_marks, splits_including_trash
from annotations.store import files


def delete_run(run: Run, owner: User) -> None:
    """Its tags and comments go with it. Verdicts stay, as they belong to the project's examples."""
    project = run.project
    with writing(project.id):
        project.refresh_from_db(fields=["eyeball_fraction"])
        if run.splits.exists():
            carry_marks_out_of(run)
            copied = {"name": run.name, "eyeball_fraction": project.eyeball_fraction}
            _move(run, Project.objects.create(bin_of=project, deleted_at=timezone.now(), **copied))
        else:
            run.delete()
        log_event(project.id, owner, f"deleted the run {run.name}")
        _runs_changed(project)
        _reset_eyeball_fraction(project.id)


def delete_project(project: Project) -> None:
    with writing(project.id):
        Project.objects.filter(id=project.id).update(deleted_at=timezone.now())


def undelete(deleted: Project, owner: User) -> None:
    """Restore a project or run. If the run's name has since been taken, it gets a number."""
    project = deleted.bin_of
    with writing((project or deleted).id):
        if project is None:
            Project.objects.filter(id=deleted.id).update(deleted_at=None)
            return
        if (run := deleted.runs.first()) is None:
            raise Refused("That run has been brought back already.")
        run.name = unused_name(run.name, project.runs.values_list("name", flat=True))
        _move(run, project)
        without_fraction = Project.objects.filter(id=project.id, eyeball_fraction=None)
        without_fraction.update(eyeball_fraction=deleted.eyeball_fraction)
        Project.objects.filter(id=deleted.id).delete()
        log_event(project.id, owner, f"brought back the run {run.name}")
        _runs_changed(project)
        log_sheet_change(Sheet.objects.filter(split__run=run), owner, {"rules": True})


def purge(deleted: Project) -> None:
    """Delete a project or run in the trash permanently, with its files."""
    check_storage()
    with writing(deleted.id):
        trashed_runs = Project.objects.filter(bin_of=deleted).values_list("id", flat=True)
        projects = {deleted.id, *trashed_runs}
        folders = [item.folder for item in stored_folders() if item.project_id in projects]
        if Project.objects.filter(id=deleted.id, deleted_at__isnull=False).delete()[0]:
            if deleted.bin_of_id:
                _reset_eyeball_fraction(deleted.bin_of_id)
            for folder in folders:
                transaction.on_commit(partial(files.delete_folder, folder))


def _reset_eyeball_fraction(project_id: int) -> None:
    """Forget the fraction that a mistaken import set, unless it keeps a blackbox sealed."""
    devs = splits_including_trash(project_id).filter(name="dev")
    must_keep = Q(run__project=project_id) | Q(open_examples__lt=F("examples"))
    must_keep |= Q(open_errors__lt=F("errors"))
    if not has_marks(project_id) and not devs.filter(must_keep).exists():
        Project.objects.filter(id=project_id).update(eyeball_fraction=None)


def _move(run: Run, project: Project) -> None:
    run.project = project
    run.save(update_fields=["project", "name"])
    Sheet.objects.filter(split__run=run).update(project=project)


def _runs_changed(project: Project) -> None:
    project.analyses.all().delete()
    mark_carry_due(Sheet.objects.filter(project=project))
    log_runs_changed(project.id)
