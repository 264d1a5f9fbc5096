"""Store a model's splits in two steps: `stage` writes the files, and `attach` saves the rows.

Staging is slow and holds no lock. Attaching is quick, and runs in the import's one transaction.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from annotations.actions.imports.old_marks import import_marks
from annotations.actions.imports.split_files import Progress, delete_if_unused, write_split_files
from annotations.actions.projects.events import log_event
from annotations.actions.projects.runs import set_custom_metrics, set_size_and_rate
from annotations.actions.sheets.carrying import carry_marks_into
from annotations.actions.sheets.revisions import log_runs_changed
from annotations.actions.sheets.samples import create_sheet
from annotations.analyses.imports.checks import check_split
from annotations.analyses.imports.stored_hashes import as_earlier_splits, cache_hashes
from annotations.errors import Refused
from annotations.formats.values.storable import storable
from annotations.importing.model_predictions import ModelPredictions
from annotations.importing.sealing import Sides, choose_sides
from annotations.models import Project, Run, Sheet, Split, User
from annotations.models.projects import NAME_LENGTH
from annotations.queries.imports.earlier_splits import dev_and_test_splits, next_eyeball_fraction
from annotations.store import files
from annotations.wording.imports.notes import import_notes, repeated_file_note, seal_notes
from annotations.wording.numbers import plural

PROGRESS_AFTER_READING = 0.4


class SealChanged(Exception):
    """Another import changed the eyeball fraction or the sealed examples. Stage the file again."""


@dataclass(frozen=True)
class Staged:
    """Splits whose files are stored, and whose database rows are not yet saved."""

    model: ModelPredictions
    splits: list[Split]
    sides: dict[str, Sides]
    # The project's eyeball fraction before and after this import.
    fraction_before: float | None
    fraction_after: float | None
    checked_against: list[Split]


@contextmanager
def stage(
    model: ModelPredictions,
    project: Project,
    fingerprint: str,
    media: Path | None,
    progress: Progress,
) -> Iterator[Staged]:
    """Store the files, and delete them again if the block fails. The project may be unsaved."""
    predictions = model.predictions
    if media and not predictions.columns.media:
        raise Refused("Media came with the file, but no column holds paths of images or sounds.")
    media = predictions.table.embedded[1] if predictions.table.embedded else media
    splits = [_new_split(model, name, fingerprint) for name in predictions.splits]
    fraction, stored_splits = next_eyeball_fraction(project, model), dev_and_test_splits(project)
    earlier = as_earlier_splits(stored_splits, project.salt)
    sides = choose_sides(model, earlier, project.salt, fraction or 1)
    for split in splits:
        check_split(model, split, sides[split.name], project)
    progress(PROGRESS_AFTER_READING)

    def report_writing(done: float) -> None:
        progress(PROGRESS_AFTER_READING + (1 - PROGRESS_AFTER_READING) * done)

    try:
        media_problems = write_split_files(predictions, splits, sides, media, report_writing)
        open_rows = np.any([split_sides.open for split_sides in sides.values()], axis=0)
        notes = import_notes(model, open_rows, media_problems if media else None)
        for split in splits:
            split_sides = sides[split.name]
            if split_sides.hashed:
                cache_hashes(split.folder, split_sides.hashed)
            split.open_examples = int(split_sides.open.sum())
            split.open_errors = int((split_sides.open & predictions.wrong).sum())
            split.eyeball_fraction = (fraction or 1) if split.name == "dev" else None
            split.kept_sealed = int(split_sides.kept_sealed.sum())
            split.unsealed = int(split_sides.unsealed.sum())
            split.notes = [*seal_notes(split.name, split_sides), *notes]
            split.media_origins = predictions.media_origins(split_sides.open)
            if not media and not split.media_origins:
                split.media_column = split.media_kind = ""
        yield Staged(model, splits, sides, project.eyeball_fraction, fraction, stored_splits)
    except BaseException:
        for split in splits:
            delete_if_unused(split.folder)
        raise


def _new_split(model: ModelPredictions, name: str, fingerprint: str) -> Split:
    predictions, options = model.predictions, model.options
    columns, rows = predictions.columns, predictions.splits[name]
    examples, errors = int(rows.sum()), int((rows & predictions.wrong).sum())
    classes = set()
    if predictions.task_kind.has_single_class:
        for names in (predictions.labels, predictions.predicted):
            classes.update(names.filter(rows).unique().to_pylist())
    split = Split(
        name=name,
        folder=files.new_folder("splits"),
        fingerprint=fingerprint,
        digest=model.digests[name],
        examples=examples,
        errors=errors,
        errors_only=errors == examples,
        states_sides=name == "dev" and "blackbox" in predictions.stated_sides,
        numbered_rows=columns.id is None,
        class_count=len(classes - {""}),
        model=storable(model.name or "")[:NAME_LENGTH],
        task=predictions.task_kind.name,
        rule=asdict(predictions.task_kind),
        inputs=predictions.inputs,
        typed_inputs=[n for n in predictions.inputs if n in predictions.table.json_columns],
        media_column=columns.media or "",
        media_kind=columns.media_kind or "",
    )
    if split.errors_only:
        set_size_and_rate(split, options.dev_size, options.error_rate)
    elif options.dev_size or options.error_rate:
        raise Refused(
            "The dev-size and error-rate options are for a file of errors only, but the model is "
            f"right on {examples - errors:,} rows of this one. Leave the option out."
        )
    return split


def check_seal_unchanged(staged_models: list[Staged], project: Project) -> None:
    """Call this inside `writing`, before any of the models is attached."""
    current = set(dev_and_test_splits(project))
    if any(current - set(staged.checked_against) for staged in staged_models):
        raise SealChanged


def attach(staged: Staged, run: Run, owner: User) -> None:
    """Save the splits as part of the run, and create dev's sheet. Call this inside `writing`."""
    model, project = staged.model, Project.objects.filter(id=run.project_id)
    if "dev" in staged.sides:
        if project.get().eyeball_fraction != staged.fraction_before:
            raise SealChanged
        project.update(eyeball_fraction=staged.fraction_after)
    if custom_metrics := model.options.figures:
        set_custom_metrics(run, custom_metrics)
    if opened := sum(split.unsealed for split in staged.splits):
        event = f"opened {plural(opened, 'sealed example')} by importing {run.name}"
        log_event(run.project_id, owner, event)
    for split in staged.splits:
        if run.splits.filter(name=split.name).exists():
            raise Refused(
                f"The run “{run.name}” already has a {split.name} split, and a split never "
                "changes. Use another run name, or say which split this is with the split option. "
                "To give that run its images or sounds, add them on its page."
            )
        same_file = Split.objects.filter(
            run__project=run.project_id, fingerprint=split.fingerprint, model=split.model
        )
        if original := same_file.exclude(run=run).order_by("id").first():
            split.notes.insert(0, repeated_file_note(split.name, original.run.name))
        split.run = run
        split.save()
        if split.name == "dev":
            log_runs_changed(run.project_id)
            sheet, columns = create_sheet(split, Sheet.Kind.ERRORS), model.predictions.columns
            if columns.tags or columns.comments or model.options.sampled == "picked":
                import_marks(sheet, model, staged.sides["dev"].open & model.predictions.wrong)
            carry_marks_into(sheet)
