"""Read a file as an import would, without importing it."""

from pathlib import Path

import numpy as np

from annotations.analyses.imports.stored_hashes import as_earlier_splits
from annotations.errors import Refused
from annotations.formats.layouts.registry import read_table
from annotations.formats.table import Table
from annotations.formats.values.storable import storable
from annotations.importing.model_predictions import ModelPredictions, read_models
from annotations.importing.options import ImportOptions
from annotations.importing.sealing import choose_sides
from annotations.models import Project
from annotations.queries.imports.earlier_splits import dev_and_test_splits, next_eyeball_fraction
from annotations.queries.imports.history import taken_run_names
from annotations.results.imports import ModelCounts, Preview, SplitCounts
from annotations.stats.findings.shares import Flags
from annotations.store import files
from annotations.wording.imports.notes import import_notes, seal_notes

SHOWN_ROWS = 6
SHOWN_CHARACTERS = 200


def preview_file(
    project: Project, path: Path, options: ImportOptions, run_name: str | None
) -> Preview:
    """A refusal becomes the preview's question, which the user answers by setting options."""
    preview = Preview()
    try:
        with files.scratch() as scratch:
            table = read_table(path, scratch, options.sheet)
            preview.columns = table.names
            earlier = as_earlier_splits(dev_and_test_splits(project), project.salt)
            # If the project has sealed examples, no row is safe to show before it is matched.
            if not earlier:
                preview.rows = _first_rows(table, np.ones(table.rows, bool))
            models = read_models(table, options, project.import_choices)
            fraction = next_eyeball_fraction(project, models[0]) or 1
            sides = choose_sides(models[0], earlier, project.salt, fraction)
            sealed = np.any([s.kept_sealed | s.unsealed for s in sides.values()], axis=0)
            if not sealed.any() or len(sealed) == table.rows:
                preview.rows = _first_rows(table, ~np.resize(sealed, table.rows))
            preview.notes = [
                *(note for name in sides for note in seal_notes(name, sides[name])),
                *import_notes(models[0], ~sealed, {}),
            ]
            preview.roles = _roles(table, models)
            preview.models = [_counts(model) for model in models]
            preview.taken_names = taken_run_names(project.id, {m.name: m.digests for m in models})
            preview.question = preview.taken_names.get(run_name) if run_name else None
    except Refused as refusal:
        preview.question = storable(str(refusal))
    return preview


def _first_rows(table: Table, shown: Flags) -> list[list[str]]:
    rows: list[list[str]] = []
    for size, columns in table.batches(table.names):
        in_batch, shown = np.split(shown, [size])
        indexes = np.flatnonzero(in_batch)[: SHOWN_ROWS - len(rows)]
        cells = [column.take(indexes).to_pylist() for column in columns.values()]
        rows += [
            [storable((cell or "")[:SHOWN_CHARACTERS]) for cell in row]
            for row in zip(*cells, strict=True)
        ]
        if len(rows) == SHOWN_ROWS:
            break
    return rows


def _roles(table: Table, models: list[ModelPredictions]) -> dict[str, str]:
    roles: dict[str | None, str] = {}
    for model in models:
        columns = model.predictions.columns
        roles |= dict.fromkeys(columns.tags, "tags")
        roles[columns.media] = columns.media_kind or ""
        for role in ("id", "label", "prediction", "confidence", "correct", "split", "comments"):
            roles[getattr(columns, role)] = role
    # The column that names each row's model is not in the models' own tables.
    own_columns = set(models[0].predictions.table.names)
    roles |= {name: "model" for name in table.names if name not in own_columns}
    return {name: role for name, role in roles.items() if name}


def _counts(model: ModelPredictions) -> ModelCounts:
    predictions, kind = model.predictions, model.predictions.task_kind
    splits = {}
    for name, rows in predictions.splits.items():
        errors = None if name == "test" else int((rows & predictions.wrong).sum())
        splits[name] = SplitCounts(int(rows.sum()), errors)
    labelled = np.any(list(predictions.splits.values()), axis=0)
    classes = len(predictions.labels.filter(labelled).unique()) if kind.has_single_class else None
    return ModelCounts(model.name and storable(model.name), kind.name, classes, splits)
