"""Score runs by the project's objective, on one set of labels that favours none of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.analyses.whole_splits import read_split_predictions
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
from annotations.task_kinds.pairing import AlignedRun, Answers
from annotations.task_kinds.scorer import Scorer
from annotations.wording.compare.objectives import describe_missed_threshold, metric_name


@dataclass(frozen=True)
class RunScore:
    """A run under the objective. `out` says why it cannot be ranked, if it cannot."""

    score: Estimate | None
    replicates: Floats | None
    satisficing: list[float | None]
    out: list[str]


def apply_fair_corrections(
    project_id: int, new: Answers, older: Sequence[AlignedRun], rows: Flags
) -> tuple[Answers, list[AlignedRun], LabelsUsed]:
    """Apply the approved corrections only if every row on which the runs disagree is settled.

    Corrections found among one run's errors would favour it. The last value says which labels
    are used: imported, corrected, or withheld if there are corrections that do not apply yet.
    """
    approved = decided_corrections(project_id).filter(approved=True, split="dev")
    corrections = {(each.example, each.old_label): each.new_label for each in approved}
    if not corrections:
        return new, list(older), "imported"
    disputed = rows & np.any([np.zeros_like(rows), *(each.disagree for each in older)], axis=0)
    if new.task_kind.stated or not older or not new.open[disputed].all():
        return new, list(older), "withheld"
    if not resolved_labels(project_id).issuperset(_keys(new, disputed)):
        return new, list(older), "withheld"

    named = new.open & np.asarray(pc.is_in(new.ids, pa.array([key for key, _ in corrections])))
    typed = pa.array([corrections.get(key, key[1]) for key in _keys(new, named)], pa.string())
    right = Scorer(new.task_kind, new.labels).normalize(typed)

    def wrong(predictions: pa.Array, before: Flags) -> Flags:
        after = before.copy()
        after[named] = new.task_kind.find_errors(right, predictions.filter(named).cast(pa.string()))
        return after

    labels = pc.replace_with_mask(new.labels, pa.array(named), right)
    return (
        replace(new, labels=labels, wrong=wrong(new.predictions, new.wrong)),
        [replace(each, wrong=wrong(each.predictions, each.wrong)) for each in older],
        "corrected",
    )


def standing(
    aim: ObjectiveSpec, run: Run, new: Answers, given: Answers | AlignedRun, rows: Flags
) -> RunScore:
    """`given` holds the run's predictions, and `new` the labels."""
    scored = _scored(aim.terms, new, given, rows)
    out: list[str] = []

    def measured(terms: Sequence[Term]) -> Estimate | None:
        try:
            return metrics.score(terms, scored)
        except Undefined as why:
            out.append(f"It has no {metric_name(terms)}: {why}.")
            return None

    score, values = measured(aim.optimise), []
    for limit in aim.satisfice:
        if limit.metric == "figure":
            value = run.figures.get(limit.of)
            out += [f"It came with no figure named “{limit.of}”."] if value is None else []
        else:
            found = measured([Term(limit.metric, limit.of)])
            value = found.value if found else None
        values.append(value)
        if value is not None and (missed := describe_missed_threshold(limit, value)):
            out.append(missed)
    return RunScore(score, metrics.replicates(aim.optimise, scored) if score else None, values, out)


def losses_of(split: Split) -> MetricLosses:
    """What a report needs to give its ceilings in the optimising metric."""
    aim = current_objective(split.run.project_id)
    if split.errors_only:
        raise Refused("a file of errors only gives no such figure")
    answers = read_split_predictions(split, numbers=aim.columns)
    scored = _scored(aim.optimise, answers, answers, np.ones(len(answers.ids), bool))
    on_sheet = np.flatnonzero(answers.places >= 0)
    size = split.sheets.get(kind=Sheet.Kind.ERRORS).sample
    sample = on_sheet[np.argsort(answers.places[on_sheet])][:size]
    try:
        score = metrics.score(aim.optimise, scored)
    except Undefined as why:
        raise Refused(str(why)) from None
    return MetricLosses(score, losses(aim.optimise, scored, sample))


def _scored(
    terms: Sequence[Term], new: Answers, given: Answers | AlignedRun, rows: Flags
) -> Scored:
    labels, predictions = new.labels.filter(rows), given.predictions.filter(rows)
    kind, classes = new.task_kind, None
    if kind.has_classes and any(term.metric in CLASS_METRICS for term in terms):
        classes = kind.encode_classes(labels, predictions)
    columns = {name: values[rows] for name, values in new.columns.items()}
    return Scored(given.wrong[rows], classes, kind.ratios(labels, predictions), columns)


def _keys(answers: Answers, rows: Flags) -> list[tuple[str, str]]:
    ids, labels = (each.filter(rows).to_pylist() for each in (answers.ids, answers.labels))
    return list(zip(ids, labels, strict=True))
