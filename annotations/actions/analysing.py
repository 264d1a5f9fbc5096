"""Compute an analysis. Only a worker or a command runs this, as it reads sealed examples."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from annotations.actions.analyses import save_analysis
from annotations.actions.comparing import compare_splits
from annotations.actions.data_checks import check_data
from annotations.actions.exploring import explore
from annotations.actions.likeness import group_notes, vectors_for
from annotations.actions.locks import writing
from annotations.actions.measuring import measure_media
from annotations.actions.profiling import profile_run
from annotations.actions.ranking_runs import rank_runs
from annotations.actions.revisions import announce
from annotations.actions.scoring import losses_of
from annotations.actions.sign_off import complete_diagnosis
from annotations.errors import Refused
from annotations.models import Sheet, Split
from annotations.queries.analyses import Kind, NotYet, Wanted, basis_of

Answer = TypeVar("Answer")
OF_SPLITS: dict[str, Callable[..., dict[str, Any]]] = {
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


def analyse(wanted: Wanted) -> None:
    # The basis comes first: the figures may be newer than it says, but never older.
    basis = basis_of(wanted)
    splits = Split.objects.select_related("run").in_bulk(wanted.splits)
    if len(splits) < len(wanted.splits):
        raise Refused("The run has been deleted.")
    figures, refusal = None, ""
    try:
        if wanted.kind == Kind.LEADERBOARD:
            figures = rank_runs(wanted.project)
        else:
            figures = OF_SPLITS[wanted.kind](*(splits[each] for each in wanted.splits))
    except Refused as why:
        refusal = str(why)
    with writing(wanted.project):
        save_analysis(wanted, basis, figures, refusal)
        if wanted.kind == Kind.LOSSES:
            sheets = Sheet.objects.filter(split__in=wanted.splits, kind=Sheet.Kind.ERRORS)
            announce(list(sheets), None, {"metric": True})
        if wanted.kind == Kind.PROFILE:
            # The run may have changed meanwhile. The next profile then completes it.
            with suppress(NotYet):
                complete_diagnosis(wanted.splits[0])


def without_a_worker(read: Callable[[], Answer]) -> Answer:
    """Compute here and now whatever `read` finds missing."""
    while True:
        try:
            return read()
        except NotYet as missing:
            analyse(missing.wanted)
