"""Read an upload as an import would, and import nothing."""

from typing import Any

import numpy as np

from annotations.actions.imports.notes import import_notes, seal_notes
from annotations.actions.imports.reading import ReadModel, open_file, read_models
from annotations.actions.imports.sealing import choose_sides, sealing_splits, seals_examples
from annotations.actions.imports.splits import fraction_for
from annotations.actions.locks import writing
from annotations.errors import Refused
from annotations.formats.table import Table
from annotations.formats.values.storable import storable
from annotations.importing.options import ImportOptions
from annotations.models import Job
from annotations.queries.imports.history import taken_run_names
from annotations.store import files
from annotations.task_kinds.base import Flags

SHOWN_ROWS = 6
SHOWN_CHARACTERS = 200


def preview_upload(job: Job) -> None:
    """A refusal is part of the result, as a question that the options can answer."""
    options = ImportOptions(**job.arguments["options"])
    result: dict[str, Any] = {
        "columns": [],
        "rows": [],
        "roles": {},
        "models": [],
        "notes": [],
        "question": None,
        "taken_names": {},
    }
    try:
        with (
            files.on_disk(f"{job.arguments['folder']}/file") as path,
            open_file(path, options) as file,
        ):
            result["columns"] = file.table.names
            project, earlier = job.project, sealing_splits(job.project)
            # Until the file is understood, nothing says which of its rows are sealed.
            if not any(map(seals_examples, earlier)):
                result["rows"] = _first_rows(file.table, np.ones(file.table.rows, bool))
            models = read_models(file.table, options, project)
            sides = choose_sides(models[0], project, earlier, fraction_for(models[0], project))
            sealed = np.any([each.kept_sealed | each.unsealed for each in sides.values()], axis=0)
            if not sealed.any() or len(sealed) == file.table.rows:
                result["rows"] = _first_rows(file.table, ~np.resize(sealed, file.table.rows))
            result |= {
                "roles": _roles(models)
                | {
                    name: "model"
                    for name in file.table.names
                    if name not in models[0].predictions.table.names
                },
                "models": [_counts(model) for model in models],
                "notes": [
                    *(note for name in sides for note in seal_notes(name, sides[name])),
                    *import_notes(models[0], ~sealed, {}),
                ],
            }
            taken = taken_run_names(job.project_id, {each.name: each.digests for each in models})
            result |= {"taken_names": taken, "question": taken.get(job.arguments.get("name"))}
    except Refused as refusal:
        result["question"] = storable(str(refusal))
    with writing(job.project_id):
        Job.objects.filter(id=job.id).update(result=result)


def _first_rows(table: Table, shown: Flags) -> list[list[str]]:
    rows: list[list[str]] = []
    for size, columns in table.batches(table.names):
        here, shown = np.split(shown, [size])
        wanted = np.flatnonzero(here)[: SHOWN_ROWS - len(rows)]
        cells = [column.take(wanted).to_pylist() for column in columns.values()]
        rows += [
            [storable((cell or "")[:SHOWN_CHARACTERS]) for cell in row]
            for row in zip(*cells, strict=True)
        ]
        if len(rows) == SHOWN_ROWS:
            break
    return rows


def _roles(models: list[ReadModel]) -> dict[str, str]:
    """What each column was taken for."""
    roles: dict[str | None, str] = {}
    for model in models:
        columns = model.predictions.columns
        roles |= dict.fromkeys(columns.tags, "tags")
        roles[columns.media] = columns.media_kind or ""
        for role in ("id", "label", "prediction", "confidence", "correct", "split", "comments"):
            roles[getattr(columns, role)] = role
    return {name: role for name, role in roles.items() if name}


def _counts(model: ReadModel) -> dict[str, Any]:
    predictions = model.predictions
    splits = {
        # Test figures wait for a reveal, here too.
        name: {
            "examples": int(rows.sum()),
            "errors": None if name == "test" else int((rows & predictions.wrong).sum()),
        }
        for name, rows in predictions.splits.items()
    }
    labelled = np.any(list(predictions.splits.values()), axis=0)
    classes = len(predictions.labels.filter(labelled).unique())
    return {
        "name": model.name and storable(model.name),
        "task": predictions.task_kind.name,
        "classes": classes if predictions.task_kind.has_single_class else None,
        "splits": splits,
    }
