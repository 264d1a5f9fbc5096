"""A report's conclusions in sentences, for the Findings page, report files and the terminal."""

import math
from dataclasses import dataclass
from typing import Literal

from annotations.results.findings import ReportContent
from annotations.stats.findings.joint_ceilings import MISLABELED
from annotations.stats.findings.ranking import GainRanking, Lead
from annotations.wording.findings.groups import most_at_fault
from annotations.wording.findings.leaders import contenders, has_clear_gain, rows_needed, too_close
from annotations.wording.numbers import count, percent, plural, points, points_range, share

# The kind of next step, for which a page offers a button.
Action = Literal["tag", "recheck", "controls", "draw", ""]
CLEANING_REASONS = {
    "large_share": "wrong labels are at least a fifth of the error",
    "largest_ceiling": "no category has a larger ceiling",
    "exceeds_gap": "they could explain more than the gap between the two best runs",
}


@dataclass(frozen=True)
class Conclusions:
    """`caveats` say what the headline rests on. `labels` says whether they are worth fixing."""

    headline: str
    caveats: list[str]
    labels: list[str]
    next_step: str
    action: Action


def conclude(report: ReportContent, sheet_size: int) -> Conclusions:
    next_step, action = _next_step(report, sheet_size)
    headline = _headline(report, sheet_size)
    return Conclusions(headline, _caveats(report), _labels(report), next_step, action)


def unfinished_work(report: ReportContent) -> str:
    """Say what is left to do on the sample and its controls. Empty if nothing is."""
    if report.reviewed < report.sample:
        return f"Only {report.reviewed} of {report.sample} sampled errors are reviewed."
    if report.provisional:
        return "Some sampled errors still need a recheck for a newer category."
    if report.controls and report.controls.reviewed and not report.controls.complete:
        return "The sample of correct examples is not fully checked."
    return ""


def _labels_lead(report: ReportContent) -> bool:
    return "largest_ceiling" in (report.reasons_to_clean or [])


def _labels_contend(report: ReportContent) -> bool:
    return report.lead_with_labels is not None and MISLABELED in report.lead_with_labels.contenders


def _lead_by_share(report: ReportContent) -> Lead | None:
    """The lead to report, with wrong labels if they contend for it.

    None if more categories are needed first: none is in use, or wrong labels contend only because
    so many errors have no category.
    """
    with_labels = report.lead_with_labels
    if not (report.lead and with_labels and _labels_contend(report)):
        return report.lead
    if report.levers and has_clear_gain(report):
        return with_labels
    outnumbered = report.uncategorised.tagged >= report.mislabels.tagged
    return None if outnumbered or with_labels.contenders == [MISLABELED] else with_labels


def _uncategorised(report: ReportContent) -> str:
    return f"{share(report.uncategorised.share)} of the errors have no category yet"


def _headline(report: ReportContent, sheet_size: int) -> str:
    if not report.sample:
        if sheet_size:
            return "These errors were picked by hand, so they give no figures"
        return "There are no errors to look at"
    if not report.reviewed:
        decided = [group for group in report.groups if not group.provisional]
        return most_at_fault(decided[0]).rstrip(".") if decided else "Nothing has been reviewed yet"
    if report.reviewed < report.sample:
        return f"{report.reviewed} of {report.sample} sampled errors are reviewed so far"
    if report.provisional:
        return "Some rows need a recheck before the figures are final"
    if _labels_lead(report):
        wrong = share(report.mislabels.share)
        return f"Wrong labels explain {wrong} of the errors, and no category explains more"
    if not (lead := _lead_by_share(report)):
        return _uncategorised(report) if report.mislabels.tagged else "No error has a category yet"
    if report.levers:
        return _headline_by_gain(report, report.levers)
    return _headline_by_share(report, lead)


def _headline_by_gain(report: ReportContent, ranking: GainRanking) -> str:
    leaders = contenders(report, ranking)
    if ranking.leader:
        gain = f"{points(leaders[0].gain)} points off {percent(report.error_rate)} error"
        return f"“{leaders[0].name}” has the largest clear gain: about {gain}"
    if has_clear_gain(report) and len(leaders) > 1:
        return f"The gains of {too_close(report, ranking)}"
    return "The controls do not separate the categories: none is clearly more common among errors"


def _headline_by_share(report: ReportContent, lead: Lead) -> str:
    if len(lead.contenders) > 1:
        return too_close(report, lead)
    (leader,) = contenders(report, lead)
    if not leader.ceiling:
        return f"“{leader.name}” has the largest share: {share(leader.share)} of the errors"
    return (
        f"“{leader.name}” has the largest ceiling: solving it could take error from "
        f"{percent(report.error_rate)} to {percent(leader.error_at_best)}"
    )


def _caveats(report: ReportContent) -> list[str]:
    sample = plural(report.sample, "error")
    if report.levers and report.controls:
        sample += f" and {count(report.controls.sample)} correct examples"
    state = "not yet fully checked" if report.provisional else "all reviewed"
    lines = [f"From a random sample of {sample}, {state}. Ranges are 95% intervals."]
    if report.quality == "very few" and not report.provisional:
        lines.append("That is very few errors, so take all of this as a hint.")
    if report.reviewed < report.sample and report.carried:
        lines.append(
            f"{count(report.carried)} of the reviews were carried over. Those errors outlived "
            "an earlier model, so the shares so far may be far off."
        )
    uncategorised = report.uncategorised.share
    if _lead_by_share(report) and uncategorised and uncategorised.value > 0.5:
        lines.append(f"{_uncategorised(report)}.")
    if report.controls and not report.controls.complete:
        lines.append("The ranking is by share, since the controls are not fully checked.")
    for category in report.categories:
        if report.levers and category.id == report.levers.rival:
            gain = f"{points(category.gain)} points ({points_range(category.gain)})"
            lines.append(f"“{category.name}” may gain most, {gain}, but that is uncertain.")
    if report.error_rate_of == "blackbox":
        lines.append("Ceilings use the blackbox error rate, as the model is overfitted to eyeball.")
    return lines


def _labels(report: ReportContent) -> list[str]:
    labels = report.mislabels
    if not labels.share:
        return [
            "Mark the wrong labels in the sheet, and this shows how much of the error they are."
        ]
    summary = f"{share(labels.share)} of the reviewed errors have a wrong label"
    if labels.ceiling:
        rates = (report.error_rate, labels.ceiling, labels.other_causes)
        summary = "{} error = {} wrong labels + {} other causes".format(*map(percent, rates))
        whole, *parts = (float(points(rate)) for rate in rates)
        summary += "" if math.isclose(whole, sum(parts)) else ", before rounding"
    facts = [f"{summary}{', so far' if report.provisional else ''}."]
    if labels.rejected:
        facts.append(
            f"An owner rejected {plural(labels.rejected, 'correction')}. Such a "
            "row is not confirmed, but counts as a wrong label until its verdict is changed."
        )
    if report.provisional:
        return [*facts, "The answer comes once the sample is fully checked."]
    if reasons := report.reasons_to_clean:
        return [*facts, f"Yes: {', and '.join(CLEANING_REASONS[reason] for reason in reasons)}."]
    if not labels.tagged:
        return [*facts, "Not now: no wrong label was found among the sampled errors."]
    why = "not clearly its largest cause" if _labels_contend(report) else "a category costs more"
    return [*facts, f"Not yet: they are under a fifth of the error, and {why}."]


def _next_step(report: ReportContent, sheet_size: int) -> tuple[str, Action]:
    if report.reviewed < report.sample:
        return "Review the rest of the sample. Until then, no category is recommended.", "tag"
    if report.provisional:
        step = "Rows reviewed before a category was made count once each has a yes or a no."
        return step, "recheck"
    if _labels_lead(report):
        return "Clean the labels first, in blackbox and test too, and then look again.", ""
    if not (lead := _lead_by_share(report)):
        return "Add a category for each kind of error that you see, and tick its rows.", "tag"
    if report.levers:
        return _next_step_by_gain(report, report.levers, sheet_size)
    if controls := report.controls:
        left = (
            "Review the rest of the correct examples"
            if controls.reviewed < controls.sample
            else "Recheck the correct examples for the newer categories"
        )
        return f"{left}. The ranking then uses likely gains.", "controls"
    needed = rows_needed(report, lead, sheet_size) if len(lead.contenders) > 1 else ""
    if not report.can_have_controls:
        return needed or "Weigh its share against what a fix would cost.", "draw" if needed else ""
    return (
        f"{needed} A category may be just as common among the examples that the model gets "
        "right. Tag some of those to turn ceilings into likely gains, and to find hidden errors."
    ).strip(), "controls"


def _next_step_by_gain(
    report: ReportContent, ranking: GainRanking, sheet_size: int
) -> tuple[str, Action]:
    if ranking.leader:
        return "Weigh each gain against the cost of its fix. It is a pattern, not a promise.", ""
    if has_clear_gain(report) and len(ranking.contenders) > 1:
        choose = "Until then, choose" if ranking.needed else "Choose"
        step = f"{rows_needed(report, ranking, sheet_size)} {choose} by what each fix would cost."
        return step, "draw" if ranking.needed else ""
    return "Larger samples of both kinds may tell, and so may narrower categories.", "controls"
