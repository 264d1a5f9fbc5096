"""Import a predictions file: an uploaded one in a worker, or a local one from the command line."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from annotations import access
from annotations.actions.imports.finding_project import (
    project_of_run,
    project_sharing_examples,
    read_for_any,
    sealed_elsewhere,
)
from annotations.actions.imports.reading import (
    OpenFile,
    ReadModel,
    open_file,
    read_models,
)
from annotations.actions.imports.splits import SealChanged, attach, check_seal_unchanged, stage
from annotations.actions.imports.uploads import fingerprint_of, run_for
from annotations.actions.locks import writing
from annotations.actions.operations.jobs import finish_job, record_progress
from annotations.actions.projects.names import clean_name, unused_name
from annotations.actions.projects.projects import save_project
from annotations.errors import Refused
from annotations.importing.options import ImportOptions
from annotations.models import Job, Project, Role, Run, User
from annotations.queries.projects.projects import project_named
from annotations.queries.projects.runs import run_imported_from
from annotations.store import files

Progress = Callable[[float], None]


@dataclass(frozen=True)
class Imported:
    runs: list[Run]
    new_project: bool = False
    repeated: bool = False
    # How many examples a new project shows that each of the user's other projects has sealed.
    sealed_elsewhere: list[tuple[Project, int]] = field(default_factory=list)


def import_upload(job: Job) -> None:
    """Safe to run twice: only the attempt that still holds the job adds anything."""
    folder, name = job.arguments["folder"], job.arguments["name"]
    options = ImportOptions(**job.arguments["options"])

    def take_runs(project: Project) -> list[Run]:
        promised = project.runs.filter(jobs=job).first()
        if promised is None or not finish_job(job):
            raise Refused("The run was deleted, or another worker took over its import.")
        if models[0].name is None:
            return [promised]
        # The upload was answered with this run's id, so it becomes the first model's if it can.
        names = _model_run_names(project, name, models)
        if not promised.splits.exists() and not project.runs.filter(name=names[0]).exists():
            project.runs.filter(id=promised.id).update(name=names[0])
        runs = [project.runs.get_or_create(name=each)[0] for each in names]
        Job.objects.filter(id=job.id).update(run=runs[0])
        project.runs.filter(id=promised.id, splits=None).exclude(id=runs[0].id).delete()
        return runs

    if not files.exists(f"{folder}/file"):
        raise Refused("The uploaded file is no longer here. Import it again.")
    with ExitStack() as stack:
        path = stack.enter_context(files.on_disk(f"{folder}/file"))
        has_media = files.exists(f"{folder}/media")
        media = stack.enter_context(files.on_disk(f"{folder}/media")) if has_media else None
        file = stack.enter_context(open_file(path, options, job.arguments["fingerprint"]))
        models = read_models(file.table, options, job.project, media)
        _add(
            _owner_of(job),
            file,
            models,
            partial(Project.objects.get, id=job.project_id),
            take_runs,
            media,
            partial(record_progress, job),
        )
    files.delete_folder(folder)


def _owner_of(job: Job) -> User:
    """A job that version 0.1.0 queued names nobody, and is put down to the first owner."""
    owners = job.project.memberships.filter(role=Role.OWNER).order_by("id")
    return User.objects.get(id=job.arguments.get("owner") or owners[0].user_id)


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
    """Without `media`, files that the predictions name are looked for beside them."""
    if not path.is_file():
        raise Refused(f"There is no file at {path}.")
    if media and not media.exists():
        raise Refused(f"There is no folder or zip at {media}.")
    run_name = clean_name(run_name, "run") if run_name else None
    project_name = clean_name(project_name, "project") if project_name else None
    with path.open("rb") as content:
        identity = media and (media.stat().st_size if media.is_file() else str(media.resolve()))
        fingerprint = fingerprint_of(iter(partial(content.read, 2**20), b""), options, identity)
    if project_name and (named := project_named(user, project_name)):
        project_name = named.name
    projects = access.projects_of(user)
    candidates = projects.filter(name=project_name) if project_name else projects
    if (run := run_imported_from(candidates, fingerprint, run_name)) and run.splits.exists():
        return Imported([run], repeated=True)
    known = set(projects.values_list("id", flat=True))

    def take_runs(project: Project) -> list[Run]:
        if project.pk is None:
            save_project(user, project)
        if models[0].name is None:
            return [run_for(project, run_name, path.name)]
        return [run_for(project, each, "") for each in _model_run_names(project, run_name, models)]

    with open_file(path, options, fingerprint) as file:
        models = _read(user, file, options, media or path.parent, project_name, run_name)
        if media is None and models[0].predictions.columns.media:
            media = path.parent
        find_project = partial(_project_for, user, models[0], path, project_name, run_name)
        runs = _add(user, file, models, find_project, take_runs, media, progress)
    if runs[0].project_id in known:
        return Imported(runs)
    return Imported(runs, new_project=True, sealed_elsewhere=sealed_elsewhere(user, runs[0]))


def _read(
    user: User,
    file: OpenFile,
    options: ImportOptions,
    media: Path,
    project_name: str | None,
    run_name: str | None,
) -> list[ReadModel]:
    """With the choices of the project that the file seems to be for."""
    if project_name:
        return read_models(file.table, options, project_named(user, project_name), media)
    namesakes = _runs_named(user, run_name)
    if len(namesakes) == 1:
        return read_models(file.table, options, namesakes[0].project, media)
    return read_for_any(file.table, options, user, media, namesakes)


def _runs_named(user: User, name: str | None) -> list[Run]:
    runs = Run.objects.filter(project__in=access.projects_of(user), splits__isnull=False)
    return list(runs.filter(name=name).distinct()) if name else []


def _add(
    owner: User,
    file: OpenFile,
    models: list[ReadModel],
    find_project: Callable[[], Project],
    take_runs: Callable[[Project], list[Run]],
    media: Path | None,
    progress: Progress,
) -> list[Run]:
    """Store every model's files, then make them all runs in one transaction."""
    while True:
        project = find_project()
        with suppress(SealChanged), ExitStack() as stack:
            staged = []
            fraction = project.eyeball_fraction
            for model in models:
                staged.append(stack.enter_context(stage(file, model, project, media, progress)))
                project.eyeball_fraction = staged[-1].fraction_after
            project.eyeball_fraction = fraction
            with writing(project.pk):
                check_seal_unchanged(staged, project)
                runs = take_runs(project)
                for each, run in zip(staged, runs, strict=True):
                    attach(each, run, owner)
                Project.objects.filter(id=project.id).update(import_choices=models[0].choices)
                return runs


def _model_run_names(project: Project, name: str | None, models: list[ReadModel]) -> list[str]:
    """Fixed under a given name, so that another split can follow; otherwise, unused ones."""
    if name:
        return [clean_name(f"{name} {model.name}", "run") for model in models]
    names: list[str] = []
    for model in models:
        clashing = project.runs.filter(splits__name__in=model.digests).values_list(
            "name", flat=True
        )
        names.append(unused_name(model.name or "", [*clashing, *names]))
    return names


def _project_for(
    user: User, read: ReadModel, path: Path, name: str | None, run_name: str | None
) -> Project:
    """The named project, or the one that the file belongs with, or a new one, not yet saved."""
    projects = access.projects_of(user)
    found = project_named(user, name) if name else project_sharing_examples(user, read)
    if found is None and not name:
        found = project_of_run(_runs_named(user, run_name), read)
    if found:
        return access.get_project(user, found.id, Role.OWNER)
    if not (name or run_name or "dev" in read.digests) and projects.exists():
        raise Refused("The file has no dev rows. Name the run that it belongs to with --run.")
    taken = projects.values_list("name", flat=True)
    return Project(name=name or unused_name(path.resolve().parent.name, taken))
