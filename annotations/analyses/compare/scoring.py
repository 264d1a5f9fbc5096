"""Score runs by the project's objective, on one set of labels that favours none of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.analyses.compare.alignment import AlignedRun
from annotations.analyses.whole_splits import SplitPredictions, read_split_predictions
from annotations.errors import Refused
from annotations.models import Run, Sheet, Split
from annotations.queries.compare.objectives import current_objective
from annotations.queries.labels.corrections import decided_corrections, resolved_labels
from annotations.results.comparisons import LabelsUsed
from annotations.results.findings import MetricLosses
from annotations.results.objectives import ObjectiveSpec
from annotations.stats import metrics
from annotations.stats.findings.metric_ceilings import losses
from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Estimate
from annotations.stats.metrics import CLASS_METRICS, Floats, Scored, Term, Undefined
from annotations.task_kinds.scorer import Scorer
from annotations.wording.compare.objectives import describe_missed_threshold, metric_name


@dataclass(frozen=True)
class RunScore:
    """A run's result under the objective. `out` lists any reasons why it cannot be ranked."""

    score: Estimate | None
    replicates: Floats | None
    satisficing: list[float | None]
    out: list[str]


def apply_fair_corrections(
    project_id: int, new: SplitPredictions, older: Sequence[AlignedRun], rows: Flags
) -> tuple[SplitPredictions, list[AlignedRun], LabelsUsed]:
    """Apply the approved corrections, but only if every row where the runs disagree is checked.

    Otherwise, corrections that were found among one run's errors would favour that run.
    """
    approved = decided_corrections(project_id).filter(approved=True, split="dev")
    corrections = {(c.example, c.old_label): c.new_label for c in approved}
    if not corrections:
        return new, list(older), "imported"
    disputed = rows & np.any([np.zeros_like(rows), *(run.disagree for run in older)], axis=0)
    if new.task_kind.stated or not older or not new.open[disputed].all():
        return new, list(older), "withheld"
    if not resolved_labels(project_id).issuperset(_ids_and_labels(new, disputed)):
        return new, list(older), "withheld"

    scorer = Scorer(new.task_kind, new.labels)
    # As in rescoring, leave out a label that this task cannot read, such as words for a number.
    corrections = {key: label for key, label in corrections.items() if scorer.can_parse(label)}
    ids = pa.array([example for example, _ in corrections], pa.string())
    corrected = new.open & np.asarray(pc.is_in(new.ids, ids))
    typed = [corrections.get(key, key[1]) for key in _ids_and_labels(new, corrected)]

    def wrong(run: SplitPredictions | AlignedRun) -> Flags:
        flags = run.wrong.copy()
        flags[corrected] = scorer.find_errors(typed, run.predictions.filter(corrected).to_pylist())
        return flags

    normalized = scorer.with_labels(new.predictions.filter(corrected).to_pylist()).normalize(typed)
    labels = pc.replace_with_mask(new.labels, pa.array(corrected), normalized)
    rescored = [replace(run, wrong=wrong(run)) for run in older]
    return replace(new, labels=labels, wrong=wrong(new)), rescored, "corrected"


def score_run(
    objective: ObjectiveSpec,
    run: Run,
    new: SplitPredictions,
    given: SplitPredictions | AlignedRun,
    rows: Flags,
) -> RunScore:
    """Score the run's predictions, which are in `given`, against the labels in `new`."""
    scored = _scored(objective.terms, new, given, rows)
    out: list[str] = []

    def measure(terms: Sequence[Term]) -> Estimate | None:
        try:
            return metrics.score(terms, scored)
        except Undefined as why:
            out.append(f"It has no {metric_name(terms)}: {why}.")
            return None

    score, values = measure(objective.optimise), []
    for limit in objective.satisfice:
        if limit.metric == "figure":
            value = run.figures.get(limit.of)
            out += [f"It came with no figure named “{limit.of}”."] if value is None else []
        else:
            estimate = measure([Term(limit.metric, limit.of)])
            value = estimate.value if estimate else None
        values.append(value)
        if value is not None and (missed := describe_missed_threshold(limit, value)):
            out.append(missed)
    replicates = metrics.replicates(objective.optimise, scored) if score else None
    return RunScore(score, replicates, values, out)


def compute_metric_losses(split: Split) -> MetricLosses:
    """Compute what a report needs to give its ceilings in the optimised metric."""
    objective = current_objective(split.run.project_id)
    if split.errors_only:
        raise Refused("a file of errors only gives no such figure")
    run = read_split_predictions(split, objective.columns)
    scored = _scored(objective.optimise, run, run, np.ones(len(run.ids), bool))
    on_sheet = np.flatnonzero(run.sheet_positions >= 0)
    size = split.sheets.get(kind=Sheet.Kind.ERRORS).sample
    sample = on_sheet[np.argsort(run.sheet_positions[on_sheet])][:size]
    try:
        score = metrics.score(objective.optimise, scored)
    except Undefined as why:
        raise Refused(str(why)) from None
    return MetricLosses(score, losses(objective.optimise, scored, sample))


def _scored(
    terms: Sequence[Term], new: SplitPredictions, given: SplitPredictions | AlignedRun, rows: Flags
) -> Scored:
    labels, predictions = new.labels.filter(rows), given.predictions.filter(rows)
    kind, classes = new.task_kind, None
    if kind.has_classes and any(term.metric in CLASS_METRICS for term in terms):
        classes = kind.encode_classes(labels, predictions)
    columns = {name: values[rows] for name, values in new.columns.items()}
    return Scored(given.wrong[rows], classes, kind.ratios(labels, predictions), columns)


def _ids_and_labels(run: SplitPredictions, rows: Flags) -> list[tuple[str, str]]:
    ids, labels = run.ids.filter(rows).to_pylist(), run.labels.filter(rows).to_pylist()
    return list(zip(ids, labels, strict=True))
