"""Turn a file that has been read into splits of a run: whole, or not at all."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from annotations.actions.imports import parts
from annotations.actions.imports.notes import import_notes, seal_notes
from annotations.actions.imports.old_marks import import_marks
from annotations.actions.imports.parts import SplitPlan
from annotations.actions.imports.reading import OpenFile, ReadModel
from annotations.actions.imports.sealing import Sides, choose_sides, sealing_splits
from annotations.actions.imports.split_hashes import hashed_split, save_hashes
from annotations.actions.projects.events import log_event
from annotations.actions.projects.runs import set_custom_metrics, set_size_and_rate
from annotations.actions.sheets.carrying import carry_marks_into
from annotations.actions.sheets.revisions import log_runs_changed
from annotations.actions.sheets.samples import create_sheet
from annotations.errors import Refused
from annotations.formats.media.files import open_media
from annotations.formats.values.storable import storable
from annotations.importing.matching import labels_agree, match_examples
from annotations.importing.predictions import Predictions
from annotations.models import Project, Run, Sheet, Split, User
from annotations.models.projects import NAME_LENGTH
from annotations.queries.projects.projects import has_marks
from annotations.stats.splitting import eyeball_fraction
from annotations.store import files

SHARE_SPENT_READING = 0.4


class SealChanged(Exception):
    """The project's eyeball fraction or sealed examples changed meanwhile. Stage the file again."""


@dataclass(frozen=True)
class Staged:
    """Splits whose files are stored. The project's fraction goes from `before` to `after`."""

    read: ReadModel
    splits: list[Split]
    plans: list[SplitPlan]
    fraction_before: float | None
    fraction_after: float | None
    # The project's splits that the file was checked against.
    earlier: list[Split]


@contextmanager
def stage(
    file: OpenFile,
    read: ReadModel,
    project: Project,
    media: Path | None,
    progress: Callable[[float], None],
) -> Iterator[Staged]:
    """Store the files, and delete them again if the block fails. The project may be unsaved."""
    predictions = read.predictions
    if media and not predictions.columns.media:
        raise Refused("Media came with the file, but no column holds paths of images or sounds.")
    media = file.table.embedded[1] if file.table.embedded else media
    splits = [_new_split(read, name, file.fingerprint) for name in predictions.splits]
    fraction, earlier = fraction_for(read, project), sealing_splits(project)
    sides = choose_sides(read, project, earlier, fraction)
    for split in splits:
        _check_split(read, split, sides[split.name], project)
    plans = [SplitPlan(s.folder, predictions.splits[s.name], sides[s.name].open) for s in splits]
    progress(SHARE_SPENT_READING)
    try:
        with open_media(media) if media else nullcontext() as source:
            problems = parts.write_parts(
                predictions,
                plans,
                source,
                file.scratch,
                lambda done: progress(SHARE_SPENT_READING + (1 - SHARE_SPENT_READING) * done),
            )
        shown = np.any([plan.open for plan in plans], axis=0)
        notes = import_notes(read, shown, problems if media else None)
        for split, plan in zip(splits, plans, strict=True):
            if hashed := sides[split.name].hashed:
                save_hashes(split.folder, hashed)
            split.open_examples = int(plan.open.sum())
            split.open_errors = int((plan.open & predictions.wrong).sum())
            split.eyeball_fraction = (fraction or 1) if split.name == "dev" else None
            split.kept_sealed = int(sides[split.name].kept_sealed.sum())
            split.unsealed = int(sides[split.name].unsealed.sum())
            split.notes = [*seal_notes(split.name, sides[split.name]), *notes]
            split.media_origins = parts.origins_in(predictions, plan.open)
            if not media and not split.media_origins:
                split.media_column = split.media_kind = ""
        yield Staged(read, splits, plans, project.eyeball_fraction, fraction, earlier)
    except BaseException:
        for split in splits:
            # Ctrl+C can also arrive just after the commit.
            if not Split.objects.filter(folder=split.folder).exists():
                files.delete_folder(split.folder)
        raise


def check_seal_unchanged(staged: list[Staged], project: Project) -> None:
    """Call it inside `writing`, before any of them is attached."""
    now = set(sealing_splits(project))
    if any(now - set(each.earlier) for each in staged):
        raise SealChanged


def attach(staged: Staged, run: Run, owner: User) -> None:
    """Call it inside `writing`."""
    project = Project.objects.filter(id=run.project_id)
    if any(split.name == "dev" for split in staged.splits):
        if project.get().eyeball_fraction != staged.fraction_before:
            raise SealChanged
        project.update(eyeball_fraction=staged.fraction_after)
    if figures := staged.read.options.figures:
        set_custom_metrics(run, figures)
    if opened := sum(split.unsealed for split in staged.splits):
        examples = "example" if opened == 1 else "examples"
        log_event(
            run.project_id, owner, f"opened {opened:,} sealed {examples} by importing {run.name}"
        )
    for split, plan in zip(staged.splits, staged.plans, strict=True):
        if run.splits.filter(name=split.name).exists():
            raise Refused(
                f"The run “{run.name}” already has a {split.name} split, and a split never "
                "changes. Use another run name, or say which split this is with the split option. "
                "To give that run its images or sounds, add them on its page."
            )
        split.notes = [*_repeat_notes(split, run), *split.notes]
        split.run = run
        split.save()
        if split.name == "dev":
            log_runs_changed(run.project_id)
            sheet, read = create_sheet(split, Sheet.Kind.ERRORS), staged.read
            if (
                read.predictions.columns.tags
                or read.predictions.columns.comments
                or read.options.sampled == "picked"
            ):
                import_marks(sheet, read, plan.open & read.predictions.wrong)
            carry_marks_into(sheet)


def _repeat_notes(split: Split, run: Run) -> list[str]:
    same = Split.objects.filter(
        run__project=run.project_id, fingerprint=split.fingerprint, model=split.model
    )
    earlier = same.exclude(run=run).order_by("id").first()
    if earlier is None:
        return []
    return [
        f"The {split.name} file is identical to the one imported as the run “{earlier.run.name}”."
    ]


def _new_split(read: ReadModel, name: str, fingerprint: str) -> Split:
    predictions, options = read.predictions, read.options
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
        digest=read.digests[name],
        examples=examples,
        errors=errors,
        errors_only=errors == examples,
        states_sides=name == "dev" and "blackbox" in predictions.stated,
        numbered_rows=columns.id is None,
        class_count=len(classes - {""}),
        model=storable(read.name or "")[:NAME_LENGTH],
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


def _check_split(read: ReadModel, split: Split, sides: Sides, project: Project) -> None:
    if project.pk is None:
        return
    # The file is taken for dev only because nobody said otherwise.
    assumed = not (read.options.split or read.predictions.columns.split)
    earlier = Split.objects.filter(run__project=project)
    known_as = set(earlier.filter(digest=split.digest).values_list("name", flat=True))
    if assumed and known_as and split.name not in known_as:
        raise Refused(
            f"These ids and labels are the project's {min(known_as)} examples, not its dev ones. "
            "Say which split the file holds with the split option, and name its run."
        )
    numbered = earlier.filter(name=split.name, numbered_rows=True).order_by("id").last()
    if split.numbered_rows and numbered and not _same_order(read, split, numbered, project):
        raise Refused(
            "This file has no id column, and its rows are not those of the project's earlier run "
            "in the same order, so they cannot be matched. Add an id column to both files."
        )
    if sides.unrecognisable:
        raise Refused(
            "This project has a blackbox, and Eyeball cannot tell which of these errors are in "
            "it: the file has neither the ids nor the inputs of the project's dev examples. Add "
            "either to the file or, to show its rows anyway, set the unseal option to blackbox."
        )
    if assumed and sides.from_test.any():
        raise Refused(
            f"{sides.from_test.sum():,} of these examples are in the project's test split, and "
            "would count in dev's error. Leave them out or, if that is what you want, set the "
            "split option to dev."
        )
    if assumed:
        _check_some_examples_known(read.predictions, split, project)


def _same_order(read: ReadModel, split: Split, earlier: Split, project: Project) -> bool:
    """Whether each row number stands for the same example, though a few labels were corrected."""
    if split.digest == earlier.digest:
        return True
    old = hashed_split(earlier, project.salt)
    new = read.hashes().only(read.predictions.splits[split.name])
    match = match_examples(old.examples, old.open, new)
    found = match.rows >= 0
    return bool(
        len(new) == len(old.examples)
        and found.mean() > 0.5
        and (match.rows == match.same_id)[found].all()
        and labels_agree(old.examples, new, match.rows)
    )


def _check_some_examples_known(predictions: Predictions, split: Split, project: Project) -> None:
    """A train file that is taken for dev would make its error the project's."""
    devs = Split.objects.filter(run__project=project, name="dev", errors_only=False)
    if split.errors_only or devs.filter(digest=split.digest).exists():
        return
    folders = devs.filter(open_examples__gt=0).order_by("-id").values_list("folder", flat=True)
    if folders and not any(parts.has_any_of(predictions, each) for each in folders):
        raise Refused(
            "None of these ids is in the project's dev set. Say which split the file holds with "
            "the split option: dev, if it really is a new dev set."
        )


def fraction_for(read: ReadModel, project: Project) -> float | None:
    """The project's eyeball fraction once it has this file. A file of errors only sets none."""
    fixed, options = project.eyeball_fraction, read.options
    dev = read.predictions.splits.get("dev")
    if dev is None or (wrong := read.predictions.wrong[dev]).all():
        return fixed
    if options.eyeball is None:
        return fixed or eyeball_fraction(int(wrong.sum()))
    if fixed and options.eyeball < fixed and has_marks(project.id):
        raise Refused(
            f"People have tagged this project's eyeball part, which is {fixed:.4g} of dev, so it "
            "can only grow. Leave out the eyeball option, or give a larger fraction."
        )
    return options.eyeball
