"""How much of the error is only wrong labels."""

from dataclasses import dataclass

from annotations.stats.error_rates import ErrorRate
from annotations.stats.findings.controls import corrected_error_rate
from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, Estimate, product, proportion

WORTH_CLEANING_SHARE = 0.2
MAX_CONTROLS = 10**9


@dataclass(frozen=True)
class Verdicts:
    """A flag per sample row.

    `wrong`: mislabeled, or no class fits. `vindicated`: the right label is the prediction.
    `uncorrected`: mislabeled, and nobody has given the right label. `rejected`: how many rows have
    a correction that an owner has rejected, none of which is `vindicated`.
    """

    reviewed: Flags
    wrong: Flags
    ambiguous: Flags
    vindicated: Flags
    uncorrected: Flags
    rejected: int = 0

    def count(self, flags: Flags) -> Count:
        """Flagged rows out of the reviewed ones."""
        return Count(int((flags & self.reviewed).sum()), int(self.reviewed.sum()))


@dataclass(frozen=True)
class Mislabels:
    count: int
    tagged: int
    checked: int
    uncorrected: int
    rejected: int
    share: Estimate | None
    ceiling: Estimate | None
    other_causes: Estimate | None
    confirmed: Estimate | None
    hidden: Estimate | None
    # Its interval is wider than the error rate, so only its upper bound is worth showing.
    hidden_is_vague: bool
    controls_needed: int | None
    corrected_error_rate: Estimate | None
    ambiguous: Estimate | None


def mislabels(
    error: ErrorRate | None, errors: Verdicts, controls: Verdicts | None, seed: int
) -> Mislabels:
    """With w the share of reviewed errors whose label is wrong: ceiling e·w, other causes e(1−w).

    Confirmed is e·f, f being the vindicated share; None while a right label is missing. Hidden is
    (1−e)·h, h being the wrong share of the controls. The corrected rate waits for both samples.
    """
    e = error.estimate if error else None
    wrong = errors.count(errors.wrong)
    vindicated = errors.count(errors.vindicated)
    uncorrected = int(errors.uncorrected.sum())
    hidden = corrected = needed = None
    if controls is not None and e is not None:
        wrong_controls = controls.count(controls.wrong)
        hidden, needed = hidden_error(e, wrong_controls), _controls_needed(e, wrong_controls)
        if errors.reviewed.all() and controls.reviewed.all() and not uncorrected:
            corrected = corrected_error_rate(error, vindicated, wrong_controls, seed)
    return Mislabels(
        count=int(errors.wrong.sum()),
        tagged=wrong.hits,
        checked=wrong.total,
        uncorrected=uncorrected,
        rejected=errors.rejected,
        share=proportion(wrong),
        ceiling=product(e, proportion(wrong)),
        other_causes=product(e, proportion(wrong.complement())),
        confirmed=None if uncorrected else product(e, proportion(vindicated)),
        hidden=hidden,
        hidden_is_vague=bool(hidden and e and hidden.high - hidden.low > e.value),
        controls_needed=needed,
        corrected_error_rate=corrected,
        ambiguous=proportion(errors.count(errors.ambiguous)),
    )


def hidden_error(e: Estimate, wrong_controls: Count) -> Estimate | None:
    return product(Estimate(1 - e.value, 1 - e.high, 1 - e.low), proportion(wrong_controls))


def _controls_needed(e: Estimate, wrong: Count) -> int | None:
    """The controls that would make hidden error's interval narrower than e, at the share seen.

    None if it is that narrow already, or if no number would do.
    """
    size = wrong.total
    while 0 < size < MAX_CONTROLS:
        found = hidden_error(e, Count(round(size * wrong.hits / wrong.total), size))
        if found and found.high - found.low <= e.value:
            return None if size == wrong.total else size
        size = 10 * (int(size * 1.05) // 10 + 1)
    return None


def reasons_to_clean(found: Mislabels, are_largest: bool, run_gap: float | None) -> list[str]:
    """Why cleaning the labels is worth it now; empty when it is not.

    Wrong labels `are_largest` if they clearly exceed every category, and the errors without one.
    """
    if found.share is None or not found.tagged:
        return []
    reasons = {
        "large_share": found.share.value >= WORTH_CLEANING_SHARE,
        "largest_ceiling": are_largest,
        "exceeds_gap": run_gap is not None
        and bool(found.ceiling and found.ceiling.value > run_gap),
    }
    return [reason for reason, holds in reasons.items() if holds]
