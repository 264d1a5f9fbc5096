"""Find the project that a file belongs to, when the import names none."""

import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from annotations import access
from annotations.actions.imports.reading import ReadModel, read_models
from annotations.actions.imports.sealing import sealed_among, sealing_splits, seals_examples
from annotations.actions.imports.split_hashes import hashed_split
from annotations.errors import Refused
from annotations.formats.table import Table
from annotations.importing.matching import labels_agree, match_examples
from annotations.importing.options import ImportOptions
from annotations.models import Project, Role, Run, Split, User
from annotations.queries.projects.projects import splits_with_same_examples

# Unrelated data sets also have a few texts in common.
SHARE_WORTH_ASKING = 0.02


@dataclass(frozen=True)
class _Overlap:
    """`share` is of the file or of the project's split, whichever is smaller."""

    project: Project
    examples: int
    share: float
    same_labels: bool
    some_sealed: bool
    # Only ids and labels agree, so these may be other examples.
    doubtful: bool

    @property
    def is_most(self) -> bool:
        return self.share > 0.5 and self.same_labels and not self.doubtful


def read_for_any(
    table: Table, options: ImportOptions, user: User, media: Path, namesakes: list[Run]
) -> list[ReadModel]:
    """Reuse a project's choices if the file has its columns, and proves to belong there.

    `namesakes` are the user's runs with the name that the import gives.
    """
    for project in access.projects_of(user):
        choices = project.import_choices
        if choices.get("columns") == table.names and choices["options"]:
            with suppress(Refused):
                read = read_models(table, options, project, media)
                same = Split.objects.filter(
                    run__project=project, digest__in=read[0].digests.values()
                )
                if (
                    same.exists()
                    or any(each.is_most for each in _overlaps(project, read[0]))
                    or any(_fit(run, read[0]) for run in namesakes if run.project == project)
                ):
                    return read
    return read_models(table, options, None, media)


def project_sharing_examples(user: User, read: ReadModel) -> Project | None:
    """A new project would split the examples anew and show sealed ones, so in doubt this asks.

    It looks at the user's own projects only.
    """
    for split in splits_with_same_examples(user, read.digests):
        name = next(name for name, digest in read.digests.items() if digest == split.digest)
        if not _overlap(split.run.project, split, read, name).doubtful:
            return split.run.project
    overlaps = [each for project in access.projects_of(user) for each in _overlaps(project, read)]
    overlaps.sort(key=lambda each: -each.examples)
    for each in overlaps:
        if each.is_most and _owns(user, each.project):
            return each.project
    for each in overlaps:
        if (each.some_sealed or each.doubtful) and each.share >= SHARE_WORTH_ASKING:
            raise Refused(_question(user, each))
    return None


def project_of_run(namesakes: list[Run], read: ReadModel) -> Project | None:
    """Another split of a run shares no example with it, only the run's name."""
    if all(run.splits.filter(name__in=read.digests).exists() for run in namesakes):
        return None
    fits = [_fit(run, read) for run in namesakes]
    if max(fits) > 0 and fits.count(max(fits)) == 1:
        return namesakes[fits.index(max(fits))].project
    names = ", ".join(sorted(f"“{run.project.name}”" for run in namesakes))
    raise Refused(
        f"You have a run named “{namesakes[0].name}” in {names}, but this file fits "
        f"{'more than one such run' if max(fits) else 'no such run'} by its classes and columns. "
        "Say which project it belongs to with --project."
    )


def sealed_elsewhere(user: User, run: Run) -> list[tuple[Project, int]]:
    """How many of the run's open examples each of the user's other projects has sealed."""
    others = access.projects_of(user).exclude(id=run.project_id)
    sealing = [each for each in others if any(map(seals_examples, sealing_splits(each)))]
    counts = dict.fromkeys(sealing, 0)
    for split in run.splits.filter(open_examples__gt=0) if sealing else ():
        stored = hashed_split(split, run.project.salt)
        for project in sealing:
            counts[project] += int((sealed_among(stored.examples, project) & stored.open).sum())
    return [(project, count) for project, count in counts.items() if count]


def _question(user: User, overlap: _Overlap) -> str:
    name = overlap.project.name
    if overlap.doubtful:
        found = (
            f"{overlap.examples:,} of these rows have the ids and labels of examples in the "
            f"project “{name}”, but other inputs, so they may or may not be the same examples."
        )
    else:
        found = (
            f"{overlap.examples:,} of these examples are also in the project “{name}”"
            f"{'' if overlap.same_labels else ', with other labels'}. A new project would show "
            "some that are sealed there."
        )
    join = (
        f"Add --project {shlex.quote(name)} to import the file there"
        if _owns(user, overlap.project)
        else "Ask one of its owners to import the file there"
    )
    return f"{found} {join}, or give --project a new name to start a separate project."


def _fit(run: Run, read: ReadModel) -> int:
    """Counts the task and the input columns that they share, and is 0 if their classes differ."""
    predictions, split = read.predictions, run.splits.earliest("id")
    same_task = split.task == predictions.task_kind.name
    if same_task and predictions.task_kind.has_single_class:
        classes = np.unique(hashed_split(split, run.project.salt).examples.labels)
        if np.isin(read.hashes().labels, classes).mean() <= 0.5:
            return 0
    return same_task + len({*split.inputs} & {*predictions.inputs})


def _overlaps(project: Project, read: ReadModel) -> list[_Overlap]:
    latest = {(split.name, split.digest): split for split in sealing_splits(project)}
    return [
        _overlap(project, split, read, name) for split in latest.values() for name in read.digests
    ]


def _overlap(project: Project, split: Split, read: ReadModel, name: str) -> _Overlap:
    """Of a stored split with the file's split of this name."""
    stored = hashed_split(split, project.salt)
    examples = read.hashes().only(read.predictions.splits[name])
    match = match_examples(stored.examples, stored.open, examples)
    found = match.same_id if match.doubtful and name == split.name else match.rows
    shared = np.unique(found[found >= 0])
    return _Overlap(
        project,
        len(shared),
        len(shared) / min(len(examples), len(stored.examples)),
        labels_agree(stored.examples, examples, found),
        not stored.open[shared].all(),
        match.doubtful,
    )


def _owns(user: User, project: Project) -> bool:
    return access.role_in(user, project.id) == Role.OWNER
