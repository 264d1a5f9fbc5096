"""The notes that tell the user what an import decided. They never quote a sealed row."""

from collections.abc import Iterator

import pyarrow.compute as pc

from annotations.formats.media.files import Missing
from annotations.formats.values.storable import storable
from annotations.importing.model_predictions import ModelPredictions
from annotations.importing.predictions import Predictions
from annotations.importing.sealing import Sides
from annotations.stats.findings.shares import Flags

# The paths of the affected media files, by the start of the note about them.
MediaProblems = dict[str, list[str]]
MAX_LISTED = 5
NO_MEDIA = "No files came for"
NOT_SHOWN = "Not shown, as the file"
NOT_REPLACED = "Not replaced, as the new file"
ROTATED = "Turned upright by its EXIF data, though the model may have seen it unturned"


def import_notes(
    model: ModelPredictions, open_rows: Flags, media_problems: MediaProblems | None
) -> list[str]:
    """`media_problems` is None when no media came with the file."""
    predictions = model.predictions
    columns = predictions.columns
    role_names = ("id", "label", "prediction", "confidence", "split")
    roles = {role: getattr(columns, role) for role in role_names}
    roles[columns.media_kind or "media"] = columns.media
    role_list = ", ".join(f"{role} from “{name}”" for role, name in roles.items() if name)
    reused = sorted(model.reused_options.items())
    reused_list = ", ".join(f"{name} {value}" for name, value in reused)
    tags = _list_first(columns.tags, len(columns.tags))
    origins = predictions.media_origins(open_rows)
    is_random = model.options.sampled == "random"
    counted = "count as a reviewed sample" if is_random else "count in no figure yet"
    notes = [
        role_list and f"Took {role_list}.",
        reused_list and f"Reused from the project's last import: {reused_list}.",
        predictions.explanation,
        model.name
        and f"The file has several models, each a run of its own. This is “{model.name}”.",
        not columns.id and "There is no id column, so examples go by their row number.",
        predictions.unlabelled
        and f"Rows left out for having no label: {predictions.unlabelled:,}.",
        predictions.non_numeric_confidence
        and f"“{predictions.non_numeric_confidence}” is not all numbers, so it is a plain column.",
        columns.tags and f"Tags come from {tags}. Those on eyeball errors {counted}.",
        *(_class_notes(predictions, open_rows) if predictions.task_kind.has_single_class else ()),
        origins and f"Media load from {', '.join(origins)} once an owner allows it.",
        columns.media
        and media_problems is None
        and not origins
        and f"{NO_MEDIA} “{columns.media}”. An owner can add them on the run's page.",
        *_media_notes(media_problems or {}),
    ]
    return [storable(str(note)) for note in notes if note]


def replace_media_notes(notes: list[str], problems: MediaProblems) -> list[str]:
    """Replace the notes about media, after a run was given new media."""
    about_media = (NO_MEDIA, NOT_REPLACED, NOT_SHOWN, ROTATED)
    kept = [note for note in notes if not note.startswith(about_media)]
    return [*kept, *map(storable, _media_notes(problems))]


def _media_notes(problems: MediaProblems) -> list[str]:
    advice = {f"{NOT_SHOWN} {Missing()}": " An owner can add a zip of them on the run's page."}
    return [
        f"{problem}: {_list_first(paths, len(paths))}.{advice.get(problem, '')}"
        for problem, paths in problems.items()
    ]


def seal_notes(name: str, sides: Sides) -> Iterator[str]:
    """Say what happened to a split's examples that the project had sealed before."""
    if sides.kept_unexpectedly:
        kept = int(sides.kept_sealed.sum())
        yield (
            f"In {name}, {kept:,} {'example stays' if kept == 1 else 'examples stay'} sealed, as "
            f"the project has {'it' if kept == 1 else 'them'} in blackbox or test. Sealed examples "
            "count in the error rate, but are not shown."
        )
    if opened := int(sides.unsealed.sum()):
        were = "example that was sealed is" if opened == 1 else "examples that were sealed are"
        yield f"In {name}, {opened:,} {were} now open, by an owner's choice."


def repeated_file_note(split: str, run: str) -> str:
    return f"The {split} file is identical to the one imported as the run “{run}”."


def _class_notes(predictions: Predictions, open_rows: Flags) -> Iterator[str]:
    labels = predictions.labels.unique().dictionary_decode()
    predicted = predictions.predicted.unique().dictionary_decode()
    if not pc.any(pc.is_in(predicted, labels)).as_py():
        yield "No prediction is one of the labels. Do both columns use the same names?"
    if merged := predictions.merged_spellings:
        visible = set(pc.unique(predictions.labels.filter(open_rows)).to_pylist())
        merges = [f"“{old}” as “{new}”" for old, new in merged.items() if new in visible]
        yield f"Spellings merged into one class: {_list_first(merges, len(merged))}."


def _list_first(items: list[str], total: int) -> str:
    listed = [item[:200] for item in items[:MAX_LISTED]]
    if len(listed) == total:
        return ", ".join(listed)
    return f"{', '.join([*listed, '…'])} ({total:,} in all)"
