"""Import a predictions file: an upload in a worker, or a local file from the command line.

Both take the same steps:

1. `read_table` turns the file into a table, with a layout or a reader.
2. `read_models` finds the columns' roles, and scores each model's rows.
3. `stage` decides which rows are sealed, checks the splits, and writes their files.
4. `attach` saves the splits in the database, in one transaction for all models.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

from annotations import access
from annotations.actions.imports.split_files import Progress
from annotations.actions.imports.splits import SealChanged, attach, check_seal_unchanged, stage
from annotations.actions.imports.uploads import get_or_create_run
from annotations.actions.locks import writing
from annotations.actions.operations.jobs import finish_job, record_progress
from annotations.actions.projects.names import clean_name, unused_name
from annotations.actions.projects.projects import save_project
from annotations.analyses.imports import project_choice
from annotations.analyses.imports.previews import preview_file
from annotations.errors import Refused
from annotations.formats.layouts.registry import read_table
from annotations.importing.model_predictions import ModelPredictions, read_models
from annotations.importing.options import ImportOptions, import_fingerprint
from annotations.models import Job, Project, Role, Run, User
from annotations.queries.projects.projects import project_named
from annotations.queries.projects.runs import run_imported_from
from annotations.store import files


@dataclass(frozen=True)
class Imported:
    runs: list[Run]
    new_project: bool = False
    repeated: bool = False
    # How many of a new project's open examples each of the user's other projects has sealed.
    sealed_elsewhere: dict[Project, int] = field(default_factory=dict)


def preview_upload(job: Job) -> None:
    options = ImportOptions(**job.arguments["options"])
    with files.on_disk(f"{job.arguments['folder']}/file") as path:
        preview = preview_file(job.project, path, options, job.arguments.get("name"))
    with writing(job.project_id):
        Job.objects.filter(id=job.id).update(result=asdict(preview))


def import_upload(job: Job) -> None:
    """This is safe to run twice: only the attempt that still holds the job saves anything."""
    folder, options = job.arguments["folder"], ImportOptions(**job.arguments["options"])
    if not files.exists(f"{folder}/file"):
        raise Refused("The uploaded file is no longer here. Import it again.")
    with ExitStack() as stack, files.scratch() as scratch:
        path = stack.enter_context(files.on_disk(f"{folder}/file"))
        has_media = files.exists(f"{folder}/media")
        media = stack.enter_context(files.on_disk(f"{folder}/media")) if has_media else None
        table = read_table(path, scratch, options.sheet)
        models = read_models(table, options, job.project.import_choices, media)
        _store_models(
            _job_owner(job),
            models,
            job.arguments["fingerprint"],
            media,
            get_project=partial(Project.objects.get, id=job.project_id),
            create_runs=partial(_create_job_runs, job, models),
            progress=partial(record_progress, job),
        )
    files.delete_folder(folder)


def import_path(
    user: User,
    path: Path,
    options: ImportOptions,
    *,
    project_name: str | None = None,
    run_name: str | None = None,
    media: Path | None = None,
    progress: Progress = lambda done: None,
) -> Imported:
    """Without `media`, media files are looked for in the folder of the predictions file."""
    fingerprint = _local_fingerprint(path, options, media)
    run_name = clean_name(run_name, "run") if run_name else None
    project_name = clean_name(project_name, "project") if project_name else None
    if project_name and (named := project_named(user, project_name)):
        project_name = named.name
    projects = access.projects_of(user)
    candidates = projects.filter(name=project_name) if project_name else projects
    if (run := run_imported_from(candidates, fingerprint, run_name)) and run.splits.exists():
        return Imported([run], repeated=True)
    existing_ids = set(projects.values_list("id", flat=True))

    def get_project() -> Project:
        if project := project_choice.find_project(user, models[0], project_name, run_name):
            return project
        taken = projects.values_list("name", flat=True)
        return Project(name=project_name or unused_name(path.resolve().parent.name, taken))

    def create_runs(project: Project) -> list[Run]:
        if project.pk is None:
            save_project(user, project)
        names = [run_name] if models[0].name is None else _run_names(project, run_name, models)
        return [get_or_create_run(project, name, path.name) for name in names]

    with files.scratch() as scratch:
        table = read_table(path, scratch, options.sheet)
        models = project_choice.read_for_likely_project(
            user, table, options, media or path.parent, project_name, run_name
        )
        if media is None and models[0].predictions.columns.media:
            media = path.parent
        runs = _store_models(user, models, fingerprint, media, get_project, create_runs, progress)
    if runs[0].project_id in existing_ids:
        return Imported(runs)
    sealed_elsewhere = project_choice.count_sealed_elsewhere(user, runs[0])
    return Imported(runs, new_project=True, sealed_elsewhere=sealed_elsewhere)


def _local_fingerprint(path: Path, options: ImportOptions, media: Path | None) -> str:
    if not path.is_file():
        raise Refused(f"There is no file at {path}.")
    if media and not media.exists():
        raise Refused(f"There is no folder or zip at {media}.")
    media_identity = media and (media.stat().st_size if media.is_file() else str(media.resolve()))
    with path.open("rb") as file:
        return import_fingerprint(file, options, media_identity)


def _store_models(
    owner: User,
    models: list[ModelPredictions],
    fingerprint: str,
    media: Path | None,
    get_project: Callable[[], Project],
    create_runs: Callable[[Project], list[Run]],
    progress: Progress,
) -> list[Run]:
    """Stage every model and attach them all, starting again if another import got in between."""
    while True:
        project = get_project()
        with suppress(SealChanged), ExitStack() as stack:
            staged_models = []
            stored_fraction = project.eyeball_fraction
            for model in models:
                staged = stack.enter_context(stage(model, project, fingerprint, media, progress))
                staged_models.append(staged)
                # The next model must be split with the fraction that this one chose.
                project.eyeball_fraction = staged.fraction_after
            project.eyeball_fraction = stored_fraction
            with writing(project.pk):
                check_seal_unchanged(staged_models, project)
                runs = create_runs(project)
                for staged, run in zip(staged_models, runs, strict=True):
                    attach(staged, run, owner)
                Project.objects.filter(id=project.id).update(import_choices=models[0].choices)
                return runs


def _job_owner(job: Job) -> User:
    """A job that version 0.1.0 queued names no user, so the project's first owner is used."""
    owners = job.project.memberships.filter(role=Role.OWNER).order_by("id")
    return User.objects.get(id=job.arguments.get("owner") or owners[0].user_id)


def _create_job_runs(job: Job, models: list[ModelPredictions], project: Project) -> list[Run]:
    """Finish the job, and return a run for each model."""
    job_run = project.runs.filter(jobs=job).first()
    if job_run is None or not finish_job(job):
        raise Refused("The run was deleted, or another worker took over its import.")
    if models[0].name is None:
        return [job_run]
    # The upload's response gave this run's id, so it becomes the first model's run if it can.
    names = _run_names(project, job.arguments["name"], models)
    if not job_run.splits.exists() and not project.runs.filter(name=names[0]).exists():
        project.runs.filter(id=job_run.id).update(name=names[0])
    runs = [project.runs.get_or_create(name=name)[0] for name in names]
    Job.objects.filter(id=job.id).update(run=runs[0])
    project.runs.filter(id=job_run.id, splits=None).exclude(id=runs[0].id).delete()
    return runs


def _run_names(project: Project, prefix: str | None, models: list[ModelPredictions]) -> list[str]:
    """With a prefix the names are predictable, so that a later file can add a split to the runs."""
    if prefix:
        return [clean_name(f"{prefix} {model.name}", "run") for model in models]
    names: list[str] = []
    for model in models:
        clashing = project.runs.filter(splits__name__in=model.digests)
        taken = [*clashing.values_list("name", flat=True), *names]
        names.append(unused_name(model.name or "", taken))
    return names
