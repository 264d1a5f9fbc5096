"""Find the project that a file belongs to, for an import from the command line."""

import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from annotations import access
from annotations.analyses.imports import stored_hashes
from annotations.errors import Refused
from annotations.formats.table import Table
from annotations.importing.matching import labels_agree, match_examples
from annotations.importing.model_predictions import ModelPredictions, read_models
from annotations.importing.options import ImportOptions
from annotations.importing.sealing import find_sealed
from annotations.models import Project, Role, Run, Split, User
from annotations.queries.imports.earlier_splits import dev_and_test_splits, stored_row_count
from annotations.queries.projects.projects import project_named, splits_with_same_examples

# A smaller overlap is ignored, because unrelated data sets also have a few texts in common.
MIN_OVERLAP_TO_ASK = 0.02
# Matching needs many rows as evidence, but hashing all of a large split takes seconds.
MIN_ROWS_TO_MATCH = 50_000


@dataclass(frozen=True)
class _Overlap:
    """The examples that one split of the file has in common with one stored split."""

    project: Project
    examples: int
    # The count as a share of the smaller of the two splits.
    share: float
    same_labels: bool
    some_sealed: bool
    # Only ids and labels agree, so these may be different examples.
    doubtful: bool

    @property
    def is_same_data(self) -> bool:
        return self.share > 0.5 and self.same_labels and not self.doubtful


def read_for_likely_project(
    user: User,
    table: Table,
    options: ImportOptions,
    media: Path,
    project_name: str | None,
    run_name: str | None,
) -> list[ModelPredictions]:
    """Read the table with the remembered options of the project that it seems to be for."""
    if project_name:
        named = project_named(user, project_name)
        return read_models(table, options, named.import_choices if named else {}, media)
    runs = _runs_named(user, run_name)
    if len(runs) == 1:
        return read_models(table, options, runs[0].project.import_choices, media)
    for project in access.projects_of(user):
        choices = project.import_choices
        if choices.get("columns") == table.names and choices["options"]:
            with suppress(Refused):
                models = read_models(table, options, choices, media)
                if _belongs_to(project, models[0], runs):
                    return models
    return read_models(table, options, {}, media)


def find_project(
    user: User, model: ModelPredictions, project_name: str | None, run_name: str | None
) -> Project | None:
    """Return the named project or the one that the file belongs to, or None for a new one."""
    if project_name:
        project = project_named(user, project_name)
    else:
        project = _find_by_examples(user, model) or _find_by_run(_runs_named(user, run_name), model)
    if project:
        return access.get_project(user, project.id, Role.OWNER)
    can_start_project = project_name or run_name or "dev" in model.digests
    if not can_start_project and access.projects_of(user).exists():
        raise Refused("The file has no dev rows. Name the run that it belongs to with --run.")
    return None


def count_sealed_elsewhere(user: User, run: Run) -> dict[Project, int]:
    """Count the run's open examples that each of the user's other projects has sealed."""
    others = {
        project: earlier
        for project in access.projects_of(user).exclude(id=run.project_id)
        if (earlier := stored_hashes.as_earlier_splits(dev_and_test_splits(project), project.salt))
    }
    counts = dict.fromkeys(others, 0)
    for split in run.splits.filter(open_examples__gt=0) if others else ():
        rows = min(stored_row_count(split), max(split.open_examples, MIN_ROWS_TO_MATCH))
        examples = stored_hashes.hash_first_rows(split, rows)
        for project, earlier in others.items():
            counts[project] += int(find_sealed(examples, earlier)[: split.open_examples].sum())
    return {project: count for project, count in counts.items() if count}


def _runs_named(user: User, name: str | None) -> list[Run]:
    runs = Run.objects.filter(project__in=access.projects_of(user), splits__isnull=False)
    return list(runs.filter(name=name).distinct()) if name else []


def _belongs_to(project: Project, model: ModelPredictions, same_name_runs: list[Run]) -> bool:
    return (
        Split.objects.filter(run__project=project, digest__in=model.digests.values()).exists()
        or any(overlap.is_same_data for overlap in _overlaps(project, model))
        or any(_similarity(run, model) for run in same_name_runs if run.project == project)
    )


def _find_by_examples(user: User, model: ModelPredictions) -> Project | None:
    """Ask when in doubt, because a new project would split dev anew and show sealed examples."""
    for split in splits_with_same_examples(user, model.digests):
        name = next(name for name, digest in model.digests.items() if digest == split.digest)
        if not _overlap(split.run.project, split, model, name).doubtful:
            return split.run.project
    projects = access.projects_of(user)
    overlaps = [overlap for project in projects for overlap in _overlaps(project, model)]
    overlaps.sort(key=lambda overlap: -overlap.examples)
    for overlap in overlaps:
        if overlap.is_same_data and _owns(user, overlap.project):
            return overlap.project
    for overlap in overlaps:
        if (overlap.some_sealed or overlap.doubtful) and overlap.share >= MIN_OVERLAP_TO_ASK:
            raise Refused(_ask_for_project(user, overlap))
    return None


def _find_by_run(runs: list[Run], model: ModelPredictions) -> Project | None:
    """A further split of a run shares no examples with it, so only the run's name links them."""
    if all(run.splits.filter(name__in=model.digests).exists() for run in runs):
        return None
    scores = [_similarity(run, model) for run in runs]
    best = max(scores)
    if best > 0 and scores.count(best) == 1:
        return runs[scores.index(best)].project
    names = ", ".join(sorted(f"“{run.project.name}”" for run in runs))
    raise Refused(
        f"You have a run named “{runs[0].name}” in {names}, but this file fits "
        f"{'more than one such run' if best else 'no such run'} by its classes and columns. "
        "Say which project it belongs to with --project."
    )


def _ask_for_project(user: User, overlap: _Overlap) -> str:
    name = overlap.project.name
    if overlap.doubtful:
        problem = (
            f"{overlap.examples:,} of these rows have the ids and labels of examples in the "
            f"project “{name}”, but other inputs, so they may or may not be the same examples."
        )
    else:
        problem = (
            f"{overlap.examples:,} of these examples are also in the project “{name}”"
            f"{'' if overlap.same_labels else ', with other labels'}. A new project would show "
            "some that are sealed there."
        )
    advice = (
        f"Add --project {shlex.quote(name)} to import the file there"
        if _owns(user, overlap.project)
        else "Ask one of its owners to import the file there"
    )
    return f"{problem} {advice}, or give --project a new name to start a separate project."


def _similarity(run: Run, model: ModelPredictions) -> int:
    """Score a point for the same task and for each shared input, or 0 if the classes differ."""
    predictions, split = model.predictions, run.splits.earliest("id")
    same_task = split.task == predictions.task_kind.name
    if same_task and predictions.task_kind.has_single_class:
        classes = np.unique(stored_hashes.load_hashes(split, run.project.salt).examples.labels)
        if np.isin(model.hashes.labels, classes).mean() <= 0.5:
            return 0
    return same_task + len({*split.inputs} & {*predictions.inputs})


def _overlaps(project: Project, model: ModelPredictions) -> list[_Overlap]:
    latest = {(split.name, split.digest): split for split in dev_and_test_splits(project)}.values()
    return [_overlap(project, split, model, name) for split in latest for name in model.digests]


def _overlap(project: Project, split: Split, model: ModelPredictions, name: str) -> _Overlap:
    """Compare a stored split with the file's split that is called `name`."""
    stored, examples = stored_hashes.load_hashes(split, project.salt), model.split_hashes(name)
    match = match_examples(stored.examples, stored.open, examples)
    rows = match.same_id if match.doubtful and name == split.name else match.rows
    shared = np.unique(rows[rows >= 0])
    return _Overlap(
        project,
        len(shared),
        len(shared) / min(len(examples), len(stored.examples)),
        labels_agree(stored.examples, examples, rows),
        not stored.open[shared].all(),
        match.doubtful,
    )


def _owns(user: User, project: Project) -> bool:
    return access.role_in(user, project.id) == Role.OWNER
