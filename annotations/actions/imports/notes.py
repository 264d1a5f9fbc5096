"""What an import tells the user about the choices it made. It quotes no sealed row."""

from collections.abc import Iterator

import pyarrow.compute as pc

from annotations.actions.imports.media import NOT_REPLACED, NOT_SHOWN, TURNED
from annotations.actions.imports.parts import origins_in
from annotations.actions.imports.reading import ReadModel
from annotations.actions.imports.sealing import Sides
from annotations.formats.media.files import Missing
from annotations.formats.values.storable import storable
from annotations.importing.predictions import Predictions
from annotations.task_kinds.base import Flags

EXAMPLES_IN_A_NOTE = 5
NO_MEDIA = "No files came for"


def import_notes(
    read: ReadModel, shown: Flags, media_remarks: dict[str, list[str]] | None
) -> list[str]:
    """`media_remarks` is None when no media came with the file."""
    predictions = read.predictions
    columns = predictions.columns
    roles = {
        role: getattr(columns, role)
        for role in ("id", "label", "prediction", "confidence", "split")
    }
    roles[columns.media_kind or "media"] = columns.media
    taken = ", ".join(f"{role} from “{name}”" for role, name in roles.items() if name)
    reused = ", ".join(f"{name} {value}" for name, value in sorted(read.reused.items()))
    tags = _some(columns.tags, len(columns.tags))
    origins = origins_in(predictions, shown)
    counted = (
        "count as a reviewed sample"
        if read.options.sampled == "random"
        else "count in no figure yet"
    )
    notes = [
        taken and f"Took {taken}.",
        reused and f"Reused from the project's last import: {reused}.",
        predictions.explanation,
        read.name and f"The file has several models, each a run of its own. This is “{read.name}”.",
        not columns.id and "There is no id column, so examples go by their row number.",
        predictions.unlabelled
        and f"Rows left out for having no label: {predictions.unlabelled:,}.",
        predictions.odd_confidence
        and f"“{predictions.odd_confidence}” is not all numbers, so it is a plain column.",
        columns.tags and f"Tags come from {tags}. Those on eyeball errors {counted}.",
        *(_class_notes(predictions, shown) if predictions.task_kind.has_single_class else ()),
        origins and f"Media load from {', '.join(origins)} once an owner allows it.",
        columns.media
        and media_remarks is None
        and not origins
        and f"{NO_MEDIA} “{columns.media}”. An owner can add them on the run's page.",
        *_media_notes(media_remarks or {}),
    ]
    return [storable(str(note)) for note in notes if note]


def with_new_media_notes(notes: list[str], remarks: dict[str, list[str]]) -> list[str]:
    about_media = (NO_MEDIA, NOT_REPLACED, NOT_SHOWN, TURNED)
    kept = [note for note in notes if not note.startswith(about_media)]
    return [*kept, *map(storable, _media_notes(remarks))]


def _media_notes(remarks: dict[str, list[str]]) -> list[str]:
    way_out = {f"{NOT_SHOWN} {Missing()}": " An owner can add a zip of them on the run's page."}
    return [
        f"{remark}: {_some(paths, len(paths))}.{way_out.get(remark, '')}"
        for remark, paths in remarks.items()
    ]


def seal_notes(name: str, sides: Sides) -> Iterator[str]:
    """What became of the examples of one split that the project had sealed before."""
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


def _class_notes(predictions: Predictions, shown: Flags) -> Iterator[str]:
    labels, predicted = (
        each.unique().dictionary_decode() for each in (predictions.labels, predictions.predicted)
    )
    if not pc.any(pc.is_in(predicted, labels)).as_py():
        yield "No prediction is one of the labels. Do both columns use the same names?"
    if merged := predictions.merged_spellings:
        visible = set(pc.unique(predictions.labels.filter(shown)).to_pylist())
        merges = [f"“{old}” as “{new}”" for old, new in merged.items() if new in visible]
        yield f"Spellings merged into one class: {_some(merges, len(merged))}."


def _some(items: list[str], total: int) -> str:
    listed = [item[:200] for item in items[:EXAMPLES_IN_A_NOTE]]
    return (
        ", ".join(listed)
        if len(listed) == total
        else f"{', '.join([*listed, '…'])} ({total:,} in all)"
    )
