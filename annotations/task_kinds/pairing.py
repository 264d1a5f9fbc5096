"""Lay one run's answers over a newer run's examples, by id, and score them by its labels."""

from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.errors import Refused
from annotations.task_kinds.base import Flags, TaskKind
from annotations.task_kinds.scorer import Scorer

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Answers:
    """A whole split. `places` is a row's position on the sheet of errors, or −1.

    `identities` has fingerprints of the columns that may tell one example from another.
    """

    task_kind: TaskKind
    ids: pa.Array
    labels: pa.Array
    predictions: pa.Array
    wrong: Flags
    open: Flags
    places: Integers
    identities: dict[str, Integers] = field(default_factory=dict)
    columns: dict[str, NDArray[np.float64]] = field(default_factory=dict)

    @property
    def task(self) -> str:
        return self.task_kind.name

    @property
    def rule(self) -> dict[str, object]:
        return vars(self.task_kind)


@dataclass(frozen=True)
class AlignedRun:
    """An entry for each of the newer run's examples. `rows` is its row in the older run, or −1.

    Only `paired` ones are compared: not the `replaced`, whose id named another example before,
    nor a relabelled one whose own file said whether it was right.
    """

    rows: Integers
    paired: Flags
    replaced: Flags
    relabelled: Flags
    other_input: Flags
    predictions: pa.Array
    wrong: Flags
    disagree: Flags


def overlay(old: Answers, new: Answers) -> AlignedRun:
    kind = new.task_kind
    if old.task_kind.name != kind.name:
        raise Refused(f"one is a {old.task_kind.name} run, and the other a {kind.name} run")
    if kind.stated and not old.task_kind.stated:
        raise Refused("only the newer file has a column that says which answers are right")
    rows = np.asarray(pc.index_in(new.ids, old.ids).fill_null(-1)).astype(np.int64)
    shared, taken = rows >= 0, np.maximum(rows, 0)
    if not shared.any():
        raise Refused("they have no example id in common")
    scorer = Scorer(kind, new.labels)
    old_labels, labels = scorer.align(old.labels.take(taken), new.labels)
    predictions, theirs = scorer.align(old.predictions.take(taken), new.predictions)
    relabelled = shared & np.asarray(pc.not_equal(old_labels, labels))
    other_input, moved = _other_inputs(old, new, taken, shared)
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
    wrong = old.wrong[taken]
    if kind.stated:
        paired &= ~relabelled
    elif (again := relabelled if old.task_kind == kind else shared).any():
        wrong[again] = kind.find_errors(labels.filter(again), predictions.filter(again))
    return AlignedRun(
        rows=rows,
        paired=paired,
        replaced=replaced,
        relabelled=relabelled & ~replaced,
        other_input=other_input & ~replaced,
        predictions=predictions.dictionary_encode(),
        wrong=wrong,
        disagree=paired & (np.asarray(pc.not_equal(predictions, theirs)) | (wrong != new.wrong)),
    )


def mostly_relabelled(relabelled: Flags) -> bool:
    """More than cleaning would change: the ids have moved, or the classes have other names."""
    return bool(relabelled.sum() > max(0.4 * len(relabelled), 4))


def padded(errors_only: Answers, other: Answers) -> Answers:
    """A file of errors only is right on each example of the other run that it lacks."""
    lacking = ~np.asarray(pc.is_in(other.ids, errors_only.ids))
    labels, none = other.labels.filter(lacking), np.zeros(lacking.sum(), bool)
    return replace(
        errors_only,
        ids=pa.concat_arrays([errors_only.ids, other.ids.filter(lacking)]),
        labels=pa.concat_arrays([errors_only.labels, labels]),
        predictions=pa.concat_arrays([errors_only.predictions, labels]),
        wrong=np.concatenate([errors_only.wrong, none]),
        open=np.concatenate([errors_only.open, other.open[lacking]]),
        places=np.concatenate([errors_only.places, none - 1]),
        identities={
            name: np.concatenate([values, other.identities[name][lacking]])
            for name, values in errors_only.identities.items()
            if name in other.identities
        },
        columns={},
    )


def _other_inputs(
    old: Answers, new: Answers, taken: Integers, shared: Flags
) -> tuple[Flags, Flags]:
    """Where the input differs, and where it is one that the older run had under another id.

    The pair of columns that agrees best decides, whatever their names.
    """
    moved = np.zeros_like(shared)
    pairs = [(one, other) for one in old.identities.values() for other in new.identities.values()]
    if not pairs:
        return moved, moved
    before, after = min(pairs, key=lambda pair: int((pair[0][taken] != pair[1])[shared].sum()))
    differs = shared & (before[taken] != after)
    if differs.any():
        # Only among the inputs that lost their id: a typo may be mended into a duplicate.
        kept = np.isin(np.arange(len(old.ids)), taken[shared & ~differs], kind="table")
        moved[differs] = np.isin(after[differs], before[~kept])
    return differs, moved
