"""Compare two runs' dev splits. Sealed examples give counts, and nothing else."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.analyses.compare.scoring import apply_fair_corrections, standing
from annotations.analyses.whole_splits import read_split_predictions
from annotations.errors import Refused
from annotations.formats.values.storable import storable
from annotations.models import Split
from annotations.queries.compare.objectives import current_objective
from annotations.queries.findings.error_rates import is_overfitted
from annotations.stats import metrics
from annotations.stats.compare.comparison import paired, verdict_from_interval
from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, proportion
from annotations.store import tables
from annotations.task_kinds.pairing import AlignedRun, Answers, Integers, overlay, padded

LISTED_EXAMPLES = 50


def compare_splits(older: Split, newer: Split) -> dict[str, Any]:
    """`from` has the figures in both directions, by the id of the split that is the base."""
    aim = current_objective(newer.run.project_id)
    old, new = read_split_predictions(older), read_split_predictions(newer, aim.columns)
    old, new = (
        padded(old, new) if older.errors_only else old,
        padded(new, old) if newer.errors_only else new,
    )
    try:
        laid = overlay(old, new)
    except Refused as why:
        raise Refused(
            f"“{older.run.name}” and “{newer.run.name}” cannot be compared: {why}."
        ) from None
    if not laid.paired.any():
        raise Refused("Every example that the runs share has another input or label.")
    changes = _changes(old, new, laid)
    new, [laid], labels = apply_fair_corrections(newer.run.project_id, new, [laid], laid.paired)

    shown = laid.paired & new.open & old.open[laid.rows]
    blackbox = laid.paired & ~new.open & ~old.open[laid.rows]
    whole = not (older.errors_only and newer.errors_only)
    examples = int(laid.paired.sum()) if whole else newer.examples or older.examples
    if examples and examples < laid.paired.sum():
        raise Refused(f"Together the files hold more errors than the dev size of {examples:,}.")
    on_blackbox = blackbox.any() and (is_overfitted(older) or is_overfitted(newer))
    decisive = blackbox if on_blackbox else laid.paired
    given: dict[Split, Answers | AlignedRun] = {older: laid, newer: new}
    stands = {split: standing(aim, split.run, new, given[split], decisive) for split in given}

    beside = {
        split: _beside(split, np.where(shown, places, -1), given[split].wrong, other, laid.disagree)
        for split, places, other in ((older, old.places[laid.rows], new), (newer, new.places, laid))
    }

    def seen_from(base: Split, other: Split) -> dict[str, Any]:
        def on(rows: Flags, size: int | None) -> dict[str, Any]:
            return asdict(paired(given[base].wrong[rows], given[other].wrong[rows], size))

        figures = on(laid.paired, examples)
        figures["blackbox"] = (
            on(blackbox, int(blackbox.sum())) if blackbox.any() and whole else None
        )
        ours, theirs = (beside[each]["other_right"] for each in (base, other))
        # The rows that the sheets can show: a new label may make an error that neither has.
        figures["eyeball"] = {
            "fixed": pc.sum(ours).as_py() or 0,
            "broken": pc.sum(theirs).as_py() or 0,
            "both_wrong": pc.sum(pc.invert(theirs)).as_py() or 0,
        }
        figures["metric"] = None
        first, second = stands[base].replicates, stands[other].replicates
        if whole and not aim.is_error_rate and first is not None and second is not None:
            change = metrics.jackknife(second - first)
            figures["metric"] = {
                "difference": asdict(change),
                "verdict": verdict_from_interval(change, metrics.higher_is_better(aim.optimise)),
            }
        return figures

    def about(split: Split) -> dict[str, Any]:
        wrong, score = given[split].wrong & laid.paired, stands[split].score
        rate = proportion(Count(int(wrong.sum()), examples)) if examples else None
        return {
            "error_rate": rate and asdict(rate),
            "score": asdict(score) if score and whole else None,
            "out": stands[split].out,
            "disagreements": int((wrong & laid.disagree).sum()),
            "rows": tables.save_derived(split.folder, beside[split]),
        }

    return {
        "from": {older.id: seen_from(older, newer), newer.id: seen_from(newer, older)},
        "runs": {split.id: about(split) for split in given},
        "labels": labels,
        "decided_on": "blackbox" if on_blackbox else "dev",
        "changes": changes,
    }


def _beside(
    split: Split, places: Integers, wrong: Flags, other: Answers | AlignedRun, disagree: Flags
) -> pa.Table:
    """What the other run said on each row of this one's sheet of errors."""
    rows = np.full(split.open_errors, -1)
    rows[places[places >= 0]] = np.flatnonzero(places >= 0)
    taken = pa.array(rows, mask=rows < 0)
    columns = {
        "prediction": other.predictions.take(taken).cast(pa.string()),
        "other_right": pa.array(~other.wrong, mask=~wrong).take(taken),
        "disagree": pa.array(wrong & disagree).take(taken),
    }
    return pa.table(columns)


def _changes(old: Answers, new: Answers, laid: AlignedRun) -> dict[str, Any]:
    """How the newer run's examples differ from the older one's. Only open ones are listed."""
    dropped = np.ones(len(old.ids), bool)
    dropped[laid.rows[laid.rows >= 0]] = False
    open_in_both = new.open & old.open[laid.rows]

    def listed(flags: Flags, shown: Flags, before: Integers | None, now: bool) -> dict[str, Any]:
        def label(answers: Answers, row: int) -> str:
            return storable(answers.labels[row].as_py()[:200])

        return {
            "count": int(flags.sum()),
            "listed": [
                {
                    "example": (new if now else old).ids[row].as_py(),
                    "old_label": None if before is None else label(old, before[row]),
                    "label": label(new, row) if now else None,
                }
                for row in np.flatnonzero(flags & shown)[:LISTED_EXAMPLES]
            ],
        }

    return {
        "added": listed(laid.rows < 0, new.open, None, now=True),
        "dropped": listed(dropped, old.open, np.arange(len(old.ids)), now=False),
        **{
            name: listed(getattr(laid, name), open_in_both, laid.rows, now=True)
            for name in ("relabelled", "other_input", "replaced")
        },
    }
