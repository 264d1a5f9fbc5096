"""Another run's answers to the rows of a sheet, read from the stored comparison of the two."""

from typing import Any

import pyarrow as pa

from annotations.errors import Refused
from annotations.models import Sheet, Split
from annotations.queries.analyses import AnalysisKey, Kind, stored_analysis
from annotations.queries.projects.runs import devs_of
from annotations.results.comparisons import StoredComparison
from annotations.store.tables import read_derived


def stored_comparison(one: Split, other: Split, fresh: bool = True) -> StoredComparison:
    if one.run.project_id != other.run.project_id:
        raise Refused("Only runs of one project can be compared.")
    if one == other:
        raise Refused("Choose two different runs.")
    for split in (one, other):
        if split.stated_error_rate or split.sheets.filter(hand_picked=True).exists():
            raise Refused(
                f"The file of “{split.run.name}” held only some of its errors, so an example that "
                "it lacks may be right or wrong. Import all of its predictions to compare it."
            )
    key = AnalysisKey(one.run.project_id, Kind.COMPARISON, sorted([one.id, other.id]))
    return stored_analysis(key, StoredComparison, even_if_stale=not fresh)


def other_answers(sheet: Sheet, run_id: int | None, fresh: bool = False) -> pa.Table:
    """That run's `prediction`, `other_right` and `disagree` by position, or null if not compared.

    Unless `fresh` is set, a stale comparison will do, so that tagging never waits for a worker.
    """
    other = devs_of(sheet.project_id).filter(run=run_id or 0).first()
    if other is None or (sheet.kind, sheet.split.name) != (Sheet.Kind.ERRORS, "dev"):
        raise Refused("`against` takes another run of the project, on a sheet of dev errors.")
    return read_derived(stored_comparison(sheet.split, other, fresh).runs[sheet.split_id].rows)


def with_other_predictions(
    rows: list[dict[str, Any]], sheet: Sheet, run_id: int
) -> list[dict[str, Any]]:
    positions = pa.array([row["position"] for row in rows], pa.int64())
    others = other_answers(sheet, run_id).take(positions)
    return [
        row | {"other_prediction": other["prediction"], "other_right": other["other_right"]}
        for row, other in zip(rows, others.to_pylist(), strict=True)
    ]
