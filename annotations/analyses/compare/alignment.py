"""Match an older run to a newer run's examples by id, and score it by the newer labels."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.analyses.whole_splits import SplitPredictions
from annotations.errors import Refused
from annotations.formats.inputs.identity import mostly_relabelled
from annotations.stats.findings.shares import Flags
from annotations.stats.metrics import Indices
from annotations.task_kinds.scorer import Scorer


@dataclass(frozen=True)
class AlignedRun:
    """An older run's results, with one entry for each of the newer run's examples."""

    # The example's row in the older run, or −1.
    rows: Indices
    # Can be compared: not replaced, nor relabelled if the file itself said which rows are wrong.
    paired: Flags
    # The id stood for another example in the older run.
    replaced: Flags
    relabelled: Flags
    other_input: Flags
    predictions: pa.Array
    wrong: Flags
    disagree: Flags


def align_run(old: SplitPredictions, new: SplitPredictions) -> AlignedRun:
    kind = new.task_kind
    if old.task_kind.name != kind.name:
        raise Refused(f"one is a {old.task_kind.name} run, and the other a {kind.name} run")
    if kind.stated and not old.task_kind.stated:
        raise Refused("only the newer file has a column that says which answers are right")
    rows = np.asarray(pc.index_in(new.ids, old.ids).fill_null(-1)).astype(np.int64)
    shared, old_rows = rows >= 0, np.maximum(rows, 0)
    if not shared.any():
        raise Refused("they have no example id in common")
    scorer = Scorer(kind, new.labels)
    old_labels, labels = scorer.align(old.labels.take(old_rows), new.labels)
    predictions, new_predictions = scorer.align(old.predictions.take(old_rows), new.predictions)
    relabelled = shared & np.asarray(pc.not_equal(old_labels, labels))
    other_input, moved = _other_inputs(old, new, old_rows, shared)
    replaced = moved | (other_input & relabelled)
    if replaced.sum() > shared.sum() / 2:
        raise Refused(
            "the same ids stand for different inputs in them, as when rows are numbered after a "
            "shuffle. Import both with ids that stay with the examples"
        )
    if mostly_relabelled(relabelled[shared]):
        raise Refused(
            f"{relabelled.sum():,} of the {shared.sum():,} ids that they share have another label. "
            "Use the same class names in both, and ids that stay with the examples"
        )
    paired = shared & ~replaced
    wrong = old.wrong[old_rows]
    if kind.stated:
        paired &= ~relabelled
    elif (rescored := relabelled if old.task_kind == kind else shared).any():
        wrong[rescored] = kind.find_errors(labels.filter(rescored), predictions.filter(rescored))
    return AlignedRun(
        rows=rows,
        paired=paired,
        replaced=replaced,
        relabelled=relabelled & ~replaced,
        other_input=other_input & ~replaced,
        predictions=predictions.dictionary_encode(),
        wrong=wrong,
        disagree=paired
        & (np.asarray(pc.not_equal(predictions, new_predictions)) | (wrong != new.wrong)),
    )


def pad_errors_only(errors_only: SplitPredictions, other: SplitPredictions) -> SplitPredictions:
    """Add the other run's examples that a file of errors lacks, as correct predictions."""
    missing = ~np.asarray(pc.is_in(other.ids, errors_only.ids))
    labels = other.labels.filter(missing)
    return replace(
        errors_only,
        ids=pa.concat_arrays([errors_only.ids, other.ids.filter(missing)]),
        labels=pa.concat_arrays([errors_only.labels, labels]),
        predictions=pa.concat_arrays([errors_only.predictions, labels]),
        wrong=np.concatenate([errors_only.wrong, np.zeros(len(labels), bool)]),
        open=np.concatenate([errors_only.open, other.open[missing]]),
        sheet_positions=np.concatenate([errors_only.sheet_positions, np.full(len(labels), -1)]),
        input_hashes={
            name: np.concatenate([values, other.input_hashes[name][missing]])
            for name, values in errors_only.input_hashes.items()
            if name in other.input_hashes
        },
        columns={},
    )


def _other_inputs(
    old: SplitPredictions, new: SplitPredictions, old_rows: Indices, shared: Flags
) -> tuple[Flags, Flags]:
    """Flag the inputs that differ, and those that the older run had under another id.

    The two runs are compared by the pair of columns that agrees best, whatever their names.
    """
    moved = np.zeros_like(shared)
    pairs = [*product(old.input_hashes.values(), new.input_hashes.values())]
    if not pairs:
        return moved, moved
    before, after = min(pairs, key=lambda pair: int((pair[0][old_rows] != pair[1])[shared].sum()))
    differs = shared & (before[old_rows] != after)
    if differs.any():
        # Search only the inputs that lost their id, since fixing a typo can create a duplicate.
        kept = np.isin(np.arange(len(old.ids)), old_rows[shared & ~differs], kind="table")
        moved[differs] = np.isin(after[differs], before[~kept])
    return differs, moved
