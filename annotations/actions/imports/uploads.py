"""Store an upload and queue its job. A worker then reads it: see `import_file`."""

from dataclasses import asdict
from pathlib import PurePath
from typing import Any, TypeAlias

from django.core.files.uploadedfile import UploadedFile

from annotations.actions.locks import writing
from annotations.actions.operations.jobs import queue_for_project
from annotations.actions.projects.names import clean_name, unused_name
from annotations.actions.sheets.revisions import check_not_signed_off
from annotations.errors import Refused
from annotations.formats.values.storable import storable
from annotations.importing.options import ImportOptions, import_fingerprint
from annotations.models import Job, Project, Run, Sheet, User
from annotations.queries.projects.runs import run_imported_from
from annotations.store import files

# An uploaded file, or the job of a preview that already has it.
Source: TypeAlias = "UploadedFile[bytes] | Job"


def request_preview(
    project: Project, source: Source, name: str | None, options: ImportOptions
) -> Job:
    arguments = _store_upload(project, source, name, options)
    with writing(project.id):
        return queue_for_project(project.id, Job.Kind.PREVIEW, arguments)


def request_import(
    project: Project,
    owner: User,
    source: Source,
    media: "UploadedFile[bytes] | None",
    name: str | None,
    options: ImportOptions,
) -> Job:
    """Uploading the same bytes with the same options again returns the first import's job."""
    arguments = _store_upload(project, source, name, options)
    folder, name = arguments["folder"], arguments["name"]
    if isinstance(source, Job):
        # The import deletes its folder when it ends, and previews expire by themselves.
        preview_folder, folder = folder, files.new_folder("uploads")
        files.move(f"{preview_folder}/file", f"{folder}/file")
    with files.open_file(f"{folder}/file") as file:
        fingerprint = import_fingerprint(file, options, media and media.size)
    if media:
        _save(folder, "media", media)
    arguments |= {"folder": folder, "owner": owner.id, "fingerprint": fingerprint}
    with writing(project.id):
        run = run_imported_from(Project.objects.filter(id=project.id), fingerprint, name)
        if run is None:
            run = get_or_create_run(project, name, arguments["filename"])
            return queue_for_project(project.id, Job.Kind.IMPORT, arguments, run=run)
        earlier = run.jobs.filter(arguments__fingerprint=fingerprint)
        job = earlier.exclude(state=Job.State.FAILED).first() or project.jobs.create(
            kind=Job.Kind.IMPORT, run=run, state=Job.State.DONE, progress=1, arguments=arguments
        )
    files.delete_folder(folder)
    return job


def request_media(run: Run, media: "UploadedFile[bytes]", split: str | None) -> Job:
    """Queue a job that adds media to an existing run: see `run_media`."""
    splits = run.splits.filter(name=split) if split else run.splits.all()
    if not splits.exists():
        raise Refused(f"The run “{run.name}” has no {split or 'imported'} split.")
    for sheet in Sheet.objects.filter(split__in=splits):
        check_not_signed_off(sheet)
    folder = files.new_folder("uploads")
    _save(folder, "media", media)
    filename = storable(media.name or "")
    arguments = {"folder": folder, "filename": filename, "media_of": run.id, "split": split}
    with writing(run.project_id):
        return queue_for_project(run.project_id, Job.Kind.IMPORT, arguments, run=run)


def _store_upload(
    project: Project, source: Source, name: str | None, options: ImportOptions
) -> dict[str, Any]:
    """Store the file unless a preview already has, and return the job's arguments."""
    name = clean_name(name, "run") if name else None
    if isinstance(source, Job):
        is_own_preview = (source.kind, source.project_id) == (Job.Kind.PREVIEW, project.id)
        if not is_own_preview or not files.exists(f"{source.arguments['folder']}/file"):
            raise Refused("That preview's file is no longer here. Choose the file again.")
        folder, filename = source.arguments["folder"], source.arguments["filename"]
    else:
        folder, filename = files.new_folder("uploads"), storable(source.name or "")
        _save(folder, "file", source)
    return {"folder": folder, "filename": filename, "name": name, "options": asdict(options)}


def _save(folder: str, name: str, content: "UploadedFile[bytes]") -> None:
    try:
        files.save(f"{folder}/{name}", content)
    except OSError:
        files.delete_folder(folder)
        raise


def get_or_create_run(project: Project, name: str | None, filename: str) -> Run:
    """Without a name, the run is named after the file. Call this inside `writing`."""
    stem = PurePath(filename.removesuffix(".gz")).stem
    name = name or unused_name(stem, project.runs.values_list("name", flat=True))
    return project.runs.get_or_create(name=name)[0]
