"""Estimate how much of the error is caused by wrong labels."""

from dataclasses import dataclass
from typing import Annotated

from annotations.stats.error_rates import ErrorRate
from annotations.stats.findings.controls import corrected_error_rate
from annotations.stats.findings.shares import Flags, TaggedCount, TickCount
from annotations.stats.intervals import Count, Estimate, product, proportion

WORTH_CLEANING_SHARE = 0.2
MAX_CONTROLS = 10**9


@dataclass(frozen=True)
class Verdicts:
    """People's verdicts on the labels, with one flag for each row of a sample.

    `wrong`: mislabeled, or no class fits. `model_was_right`: the right label is the prediction.
    `uncorrected`: mislabeled, and nobody has given the right label. `rejected` counts the rows
    whose correction an owner has rejected, which are never `model_was_right`.
    """

    reviewed: Flags
    wrong: Flags
    ambiguous: Flags
    model_was_right: Flags
    uncorrected: Flags
    rejected: int = 0

    def count(self, flags: Flags) -> Count:
        """Count the flagged rows among the reviewed ones."""
        return Count(int((flags & self.reviewed).sum()), int(self.reviewed.sum()))


@dataclass(frozen=True)
class Mislabels:
    count: TickCount
    tagged: TaggedCount
    checked: int
    uncorrected: Annotated[int, "Mislabeled rows that lack the right label"]
    rejected: Annotated[int, "Rows whose correction an owner has rejected"]
    share: Estimate | None
    ceiling: Estimate | None
    other_causes: Estimate | None
    confirmed: Estimate | None
    hidden: Estimate | None
    # Pages then show only its upper bound.
    hidden_is_vague: Annotated[bool, "Its interval is wider than the error rate"]
    controls_needed: Annotated[int | None, "To narrow `hidden`"]
    corrected_error_rate: Estimate | None
    ambiguous: Estimate | None

    @property
    def error_at_best(self) -> Estimate | None:
        return self.other_causes


def mislabels(
    error: ErrorRate | None, errors: Verdicts, controls: Verdicts | None, seed: int
) -> Mislabels:
    """Split the error rate e into wrong labels (`ceiling`, e·w) and `other_causes`, e·(1−w).

    w is the share of reviewed errors whose label is wrong. `confirmed` is e·f, where f is the share
    on which the model was right; it is None while any right label is missing. `hidden` is (1−e)·h,
    where h is the share of the controls (correct examples) whose label is wrong.
    """
    e = error.estimate if error else None
    wrong = errors.count(errors.wrong)
    model_was_right = errors.count(errors.model_was_right)
    uncorrected = int(errors.uncorrected.sum())
    hidden = corrected = needed = None
    if controls is not None and e is not None:
        wrong_controls = controls.count(controls.wrong)
        hidden, needed = hidden_error(e, wrong_controls), _controls_needed(e, wrong_controls)
        if errors.reviewed.all() and controls.reviewed.all() and not uncorrected:
            corrected = corrected_error_rate(error, model_was_right, wrong_controls, seed)
    return Mislabels(
        count=int(errors.wrong.sum()),
        tagged=wrong.hits,
        checked=wrong.total,
        uncorrected=uncorrected,
        rejected=errors.rejected,
        share=proportion(wrong),
        ceiling=product(e, proportion(wrong)),
        other_causes=product(e, proportion(wrong.complement())),
        confirmed=None if uncorrected else product(e, proportion(model_was_right)),
        hidden=hidden,
        hidden_is_vague=bool(hidden and e and hidden.high - hidden.low > e.value),
        controls_needed=needed,
        corrected_error_rate=corrected,
        ambiguous=proportion(errors.count(errors.ambiguous)),
    )


def hidden_error(e: Estimate, wrong_controls: Count) -> Estimate | None:
    return product(Estimate(1 - e.value, 1 - e.high, 1 - e.low), proportion(wrong_controls))


def _controls_needed(e: Estimate, wrong: Count) -> int | None:
    """Return how many controls would make the hidden error's interval narrower than e.

    It is None if it is that narrow already, or if no number would do.
    """
    size = wrong.total
    while 0 < size < MAX_CONTROLS:
        hidden = hidden_error(e, Count(round(size * wrong.hits / wrong.total), size))
        if hidden and hidden.high - hidden.low <= e.value:
            return None if size == wrong.total else size
        size = 10 * (int(size * 1.05) // 10 + 1)
    return None


def reasons_to_clean(labels: Mislabels, are_largest: bool, run_gap: float | None) -> list[str]:
    """List the reasons, if any, why cleaning the labels is worth it now.

    Wrong labels `are_largest` if they clearly exceed every category, and the errors without one.
    """
    if labels.share is None or not labels.tagged:
        return []
    reasons = {
        "large_share": labels.share.value >= WORTH_CLEANING_SHARE,
        "largest_ceiling": are_largest,
        "exceeds_gap": run_gap is not None
        and bool(labels.ceiling and labels.ceiling.value > run_gap),
    }
    return [reason for reason, holds in reasons.items() if holds]
