"""Compute an analysis. Only a worker or a command runs this, as it reads sealed examples."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from annotations.actions.findings.sign_off import complete_diagnosis
from annotations.actions.locks import writing
from annotations.actions.operations.analyses import save_analysis
from annotations.actions.sheets.revisions import log_sheet_change
from annotations.analyses.compare.comparisons import compare_splits
from annotations.analyses.compare.data_checks import check_data
from annotations.analyses.compare.leaderboards import rank_runs
from annotations.analyses.compare.scoring import losses_of
from annotations.analyses.diagnose.profiles import profile_run
from annotations.analyses.explore.explorations import explore
from annotations.analyses.explore.media_measures import measure_media
from annotations.analyses.explore.similarity import group_notes, vectors_for
from annotations.errors import Refused
from annotations.models import Sheet, Split
from annotations.queries.analyses import AnalysisKey, AnalysisPending, Kind, input_hash

Answer = TypeVar("Answer")
OF_SPLITS: dict[str, Callable[..., Any]] = {
    Kind.COMPARISON: compare_splits,
    Kind.LOSSES: losses_of,
    Kind.DATA_CHECKS: check_data,
    Kind.PROFILE: profile_run,
    Kind.MEASURES: measure_media,
    Kind.EXPLORATION: explore,
    Kind.ERROR_VECTORS: partial(vectors_for, kind=Sheet.Kind.ERRORS),
    Kind.CORRECT_VECTORS: partial(vectors_for, kind=Sheet.Kind.CORRECT),
    Kind.NOTES: group_notes,
}


def analyse(key: AnalysisKey) -> None:
    # The basis comes first: the figures may be newer than it says, but never older.
    basis = input_hash(key)
    splits = Split.objects.select_related("run").in_bulk(key.splits)
    if len(splits) < len(key.splits):
        raise Refused("The run has been deleted.")
    figures, refusal = None, ""
    try:
        if key.kind == Kind.LEADERBOARD:
            figures = rank_runs(key.project)
        else:
            figures = OF_SPLITS[key.kind](*(splits[each] for each in key.splits))
    except Refused as why:
        refusal = str(why)
    with writing(key.project):
        save_analysis(key, basis, figures, refusal)
        if key.kind == Kind.LOSSES:
            sheets = Sheet.objects.filter(split__in=key.splits, kind=Sheet.Kind.ERRORS)
            log_sheet_change(list(sheets), None, {"metric": True})
        if key.kind == Kind.PROFILE:
            # The run may have changed meanwhile. The next profile then completes it.
            with suppress(AnalysisPending):
                complete_diagnosis(key.splits[0])


def compute_inline(read: Callable[[], Answer]) -> Answer:
    """Compute here and now whatever `read` finds missing."""
    while True:
        try:
            return read()
        except AnalysisPending as missing:
            analyse(missing.key)
