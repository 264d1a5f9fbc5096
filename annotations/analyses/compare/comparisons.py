"""Compare two runs' dev splits. Sealed examples contribute to counts, and to nothing else."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.analyses.compare.alignment import AlignedRun, align_run, pad_errors_only
from annotations.analyses.compare.scoring import apply_fair_corrections, score_run
from annotations.analyses.whole_splits import SplitPredictions, read_split_predictions
from annotations.errors import Refused
from annotations.formats.values.storable import storable
from annotations.models import Sheet, Split
from annotations.queries.compare.objectives import current_objective
from annotations.queries.findings.error_rates import is_overfitted
from annotations.results import comparisons as results
from annotations.results.comparisons import ChangedExample, ChangedExamples, StoredComparison
from annotations.stats import metrics
from annotations.stats.compare.comparison import Outcomes, Paired, paired, verdict_from_interval
from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, proportion
from annotations.stats.metrics import Indices
from annotations.store.tables import new_derived_key
from annotations.wording.compare.objectives import describe_metric

MAX_LISTED_EXAMPLES = 50
RunAnswers = SplitPredictions | AlignedRun


def compare_splits(older: Split, newer: Split) -> tuple[StoredComparison, dict[str, pa.Table]]:
    """Return the comparison in both directions, and the tables that it refers to, by key."""
    objective = current_objective(newer.run.project_id)
    old, new, aligned = _align(older, newer, objective.columns)
    changes = _changes(old, new, aligned)
    shared = aligned.paired
    new, [aligned], labels = apply_fair_corrections(newer.run.project_id, new, [aligned], shared)

    eyeball = shared & new.open & old.open[aligned.rows]
    blackbox = shared & ~new.open & ~old.open[aligned.rows]
    has_correct_rows = not (older.errors_only and newer.errors_only)
    examples = int(shared.sum()) if has_correct_rows else newer.examples or older.examples
    if examples and examples < shared.sum():
        raise Refused(f"Together the files hold more errors than the dev size of {examples:,}.")
    use_blackbox = blackbox.any() and (is_overfitted(older) or is_overfitted(newer))
    answers: dict[Split, RunAnswers] = {older: aligned, newer: new}
    scores = {
        split: score_run(objective, split.run, new, given, blackbox if use_blackbox else shared)
        for split, given in answers.items()
    }
    tables, runs, errors = {}, {}, {}
    for split, other in ((older, newer), (newer, older)):
        wrong = answers[split].wrong & shared
        positions = new.sheet_positions if split == newer else old.sheet_positions[aligned.rows]
        positions = np.where(eyeball, positions, -1)
        tables[split] = _other_answers(split, positions, wrong, answers[other], aligned.disagree)
        runs[split] = results.ComparedRun(
            id=split.run_id,
            name=split.run.name,
            sheet=split.sheets.get(kind=Sheet.Kind.ERRORS).id,
            examples=split.examples,
            error_rate=proportion(Count(int(wrong.sum()), examples)) if examples else None,
            score=scores[split].score if has_correct_rows else None,
            out=scores[split].out,
        )
        disagreements = int((wrong & aligned.disagree).sum())
        errors[split.id] = results.RunErrors(new_derived_key(split.folder), disagreements)

    def compare(base: Split, other: Split) -> results.Comparison:
        def paired_on(rows: Flags, size: int | None) -> Paired:
            return paired(answers[base].wrong[rows], answers[other].wrong[rows], size)

        on_dev, on_blackbox, metric = paired_on(shared, examples), None, None
        if has_correct_rows and blackbox.any():
            on_blackbox = paired_on(blackbox, int(blackbox.sum()))
        verdict = (on_blackbox if use_blackbox and on_blackbox else on_dev).verdict
        before, after = scores[base].replicates, scores[other].replicates
        has_metric = has_correct_rows and not objective.is_error_rate
        if has_metric and before is not None and after is not None:
            info, change = describe_metric(objective), metrics.jackknife(after - before)
            verdict = verdict_from_interval(change, info.higher_is_better)
            metric = results.MetricChange(**vars(info), difference=change, verdict=verdict)
        # Count the rows that the sheets can show: a new label may make an error that neither has.
        fixed, broken = (tables[split]["other_right"] for split in (base, other))
        counts = (pc.sum(flags).as_py() or 0 for flags in (fixed, broken, pc.invert(broken)))
        return results.Comparison(
            **vars(replace(on_dev, verdict=verdict)),
            blackbox=on_blackbox,
            eyeball=Outcomes(*counts),
            metric=metric,
            base=runs[base],
            other=runs[other],
            newer="other" if other == newer else "base",
            decided_on="blackbox" if use_blackbox else "dev",
            labels=labels,
        )

    by_base = {older.id: compare(older, newer), newer.id: compare(newer, older)}
    files = {errors[split.id].rows: table for split, table in tables.items()}
    return StoredComparison(by_base, errors, changes), files


def _align(
    older: Split, newer: Split, columns: list[str]
) -> tuple[SplitPredictions, SplitPredictions, AlignedRun]:
    """Read both runs, and line up the older one's answers with the newer one's examples."""
    old, new = read_split_predictions(older), read_split_predictions(newer, columns)
    old, new = (
        pad_errors_only(old, new) if older.errors_only else old,
        pad_errors_only(new, old) if newer.errors_only else new,
    )
    try:
        aligned = align_run(old, new)
    except Refused as why:
        names = f"“{older.run.name}” and “{newer.run.name}”"
        raise Refused(f"{names} cannot be compared: {why}.") from None
    if not aligned.paired.any():
        raise Refused("Every example that the runs share has another input or label.")
    return old, new, aligned


def _other_answers(
    split: Split, positions: Indices, wrong: Flags, other: RunAnswers, disagree: Flags
) -> pa.Table:
    """Tabulate the other run's answer to each row of this split's sheet of errors."""
    rows = np.full(split.open_errors, -1)
    rows[positions[positions >= 0]] = np.flatnonzero(positions >= 0)
    indices = pa.array(rows, mask=rows < 0)
    columns = {
        "prediction": other.predictions.take(indices).cast(pa.string()),
        "other_right": pa.array(~other.wrong, mask=~wrong).take(indices),
        "disagree": pa.array(wrong & disagree).take(indices),
    }
    return pa.table(columns)


def _changes(
    old: SplitPredictions, new: SplitPredictions, aligned: AlignedRun
) -> dict[str, ChangedExamples]:
    """Count how the newer run's examples differ from the older one's. List only open ones."""

    def label(answers: SplitPredictions, row: int) -> str | None:
        return storable(answers.labels[row].as_py()[:200]) if row >= 0 else None

    def summarise(changed: Flags, is_open: Flags, in_new: bool = True) -> ChangedExamples:
        listed = []
        for row in np.flatnonzero(changed & is_open)[:MAX_LISTED_EXAMPLES].tolist():
            ids, before, now = (new.ids, aligned.rows[row], row) if in_new else (old.ids, row, -1)
            listed.append(ChangedExample(ids[row].as_py(), label(old, before), label(new, now)))
        return ChangedExamples(int(changed.sum()), listed)

    dropped = np.ones(len(old.ids), bool)
    dropped[aligned.rows[aligned.rows >= 0]] = False
    open_in_both = new.open & old.open[aligned.rows]
    return {
        "added": summarise(aligned.rows < 0, new.open),
        "dropped": summarise(dropped, old.open, in_new=False),
        "relabelled": summarise(aligned.relabelled, open_in_both),
        "other_input": summarise(aligned.other_input, open_in_both),
        "replaced": summarise(aligned.replaced, open_in_both),
    }
