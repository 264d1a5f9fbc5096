"""Compute an analysis and save it. Only workers and commands do, as it reads sealed examples."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, TypeVar

import pyarrow as pa

from annotations.actions.findings.sign_off import complete_diagnosis
from annotations.actions.locks import writing
from annotations.actions.sheets.revisions import log_sheet_change
from annotations.analyses.compare.comparisons import compare_splits
from annotations.analyses.compare.data_checks import check_data
from annotations.analyses.compare.leaderboards import rank_runs
from annotations.analyses.compare.scoring import compute_metric_losses
from annotations.analyses.diagnose.profiles import profile_run
from annotations.analyses.explore.explorations import can_have_slices, explore
from annotations.analyses.explore.media_measures import measure_media
from annotations.analyses.explore.similarity import group_comments, row_vectors
from annotations.errors import Refused
from annotations.models import Analysis, Category, Sheet, Split
from annotations.queries.analyses import AnalysisKey, AnalysisPending, Kind, input_hash
from annotations.store import tables

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Result = TypeVar("Result")
SPLIT_ANALYSES: dict[str, Callable[[Split], "DataclassInstance"]] = {
    Kind.LOSSES: compute_metric_losses,
    Kind.DATA_CHECKS: check_data,
    Kind.PROFILE: profile_run,
    Kind.EXPLORATION: explore,
    Kind.NOTES: group_comments,
}


def compute_and_save(key: AnalysisKey) -> None:
    # Hash the inputs first: the result may then be newer than its hash says, but never older.
    inputs = input_hash(key)
    splits = Split.objects.select_related("run").in_bulk(key.splits)
    if len(splits) < len(key.splits):
        raise Refused("The run has been deleted.")
    try:
        result, refusal = _compute(key, [splits[split_id] for split_id in key.splits]), ""
    except Refused as why:
        result, refusal = None, str(why)
    with writing(key.project):
        Analysis.objects.update_or_create(
            project_id=key.project,
            kind=key.kind,
            subject=key.subject,
            defaults={"basis": inputs, "figures": result and asdict(result), "refusal": refusal},
        )
        if key.kind == Kind.LOSSES:
            sheets = Sheet.objects.filter(split__in=key.splits, kind=Sheet.Kind.ERRORS)
            log_sheet_change(sheets, None, {"metric": True})
        if key.kind == Kind.PROFILE:
            # The run may have changed meanwhile. The next profile then completes it.
            with suppress(AnalysisPending):
                complete_diagnosis(key.splits[0])


def compute_inline(read: Callable[[], Result]) -> Result:
    """Call `read`, and compute in this process any analysis that it finds pending."""
    while True:
        try:
            return read()
        except AnalysisPending as pending:
            compute_and_save(pending.key)


def _compute(key: AnalysisKey, splits: list[Split]) -> "DataclassInstance | None":
    """Return the result to store, after saving the files that it needs or refers to."""
    if key.kind == Kind.LEADERBOARD:
        return rank_runs(key.project)
    if key.kind == Kind.COMPARISON:
        return _save_tables(*compare_splits(*splits))
    [split] = splits
    if key.kind in (Kind.ERROR_VECTORS, Kind.CORRECT_VECTORS):
        _save_media_measures(split)
        sheet_kind = Sheet.Kind.ERRORS if key.kind == Kind.ERROR_VECTORS else Sheet.Kind.CORRECT
        return _save_tables(*row_vectors(split, sheet_kind))
    if key.kind == Kind.MEASURES or (key.kind == Kind.EXPLORATION and can_have_slices(split)):
        _save_media_measures(split)
    return None if key.kind == Kind.MEASURES else SPLIT_ANALYSES[key.kind](split)


def _save_tables(result: Result, by_key: dict[str, pa.Table]) -> Result:
    for key, table in by_key.items():
        tables.save(key, table)
    return result


def _save_media_measures(split: Split) -> None:
    """Measure a split's media, unless that has been done. Rules that waited for it then apply."""
    if split.measured or not split.media_kind:
        return
    for kind in tables.KINDS:
        tables.save(tables.measures_key(split.folder, kind), measure_media(split, kind))
    split.measured = True
    project_id = split.run.project_id
    with writing(project_id):
        Split.objects.filter(id=split.id, folder=split.folder).update(measured=True)
        if Category.objects.filter(project=project_id, group="", rule__isnull=False).exists():
            log_sheet_change(split.sheets.all(), None, {"rules": True})
