"""A report's answers in plain sentences. The page, the files and the terminal all print these."""

import math
from dataclasses import dataclass
from typing import Any

from annotations.stats.findings.joint_ceilings import MISLABELED
from annotations.wording.numbers import count, listed, percent, points, points_range, share

Figures = dict[str, Any]
MOST_NAMED = 4
GROUP_TITLES = {
    "stage": "Which stage is at fault?",
    "search": "The search, or what it searches for?",
}
CLEANING_REASONS = {
    "large_share": "wrong labels are at least a fifth of the error",
    "largest_ceiling": "no category has a larger ceiling",
    "exceeds_gap": "they could explain more than the gap between the two best runs",
}


@dataclass(frozen=True)
class Conclusions:
    """`action` names the kind of next step, for a page to offer."""

    headline: str
    basis: list[str]
    labels: list[str]
    next_step: str
    action: str


def conclude(report: Figures, sheet_size: int) -> Conclusions:
    return Conclusions(
        _headline(report, sheet_size),
        _basis(report),
        _labels(report),
        *_next_step(report, sheet_size),
    )


def leading(report: Figures) -> list[str]:
    """The names of the clear leader or of those too close to call, as the headline has them."""
    if report["levers"]:
        found = report["levers"] if _has_clear_gain(report) else None
    else:
        found = report["lead"]
    return [each["name"] for each in _contenders(report, found)]


def unfinished_work(report: Figures) -> str:
    """What is left to do on the sample and its controls; empty if nothing is."""
    if report["reviewed"] < report["sample"]:
        return f"Only {report['reviewed']} of {report['sample']} sampled errors are reviewed."
    if report["provisional"]:
        return "Some sampled errors still need a recheck for a newer category."
    if (controls := report["controls"]) and controls["reviewed"] and not controls["complete"]:
        return "The sample of correct examples is not fully checked."
    return ""


def best_per_day(report: Figures, sheet_size: int) -> str:
    """Empty unless there are efforts to compare."""
    found = report["lead_per_day"]
    if not found or sum(each["per_day"] is not None for each in report["categories"]) < 2:
        return ""
    first, *others = contenders = _contenders(report, found)
    if others:
        tie = _too_close(_quoted(contenders), found)
        return f"In points per day, {tie}. {_closeness(report, found, sheet_size)}"
    if report["levers"] and first["gain"]["low"] <= 0:
        return "No category clearly gives the most points per day."
    return f"“{first['name']}” gives the most points per day."


def attributions(report: Figures) -> list[Figures]:
    """The stages and the search, each with its title and its answer."""
    return [
        group | {"title": GROUP_TITLES[group["group"]], "answer": _at_fault(group)}
        for group in report["groups"]
    ]


def every_category(report: Figures) -> list[Figures]:
    return [each for part in (report, *report["groups"]) for each in part["categories"]]


def _at_fault(group: Figures) -> str:
    if not group["sample"]:
        return "There is no sample of errors to put down to a part."
    if group["provisional"]:
        left = group["sample"] - group["reviewed"]
        lacking = "a stage" if group["group"] == "stage" else "a choice of search or scoring"
        return (
            f"{left:,} of the {group['sample']:,} sampled errors still need{'s' * (left == 1)} "
            f"{lacking}. Choose one for each in the sheet, to learn which is most at fault."
        )
    first, contenders = group["categories"][0], group["lead"]["contenders"]
    if first["by_rule"] and first["share"]["low"] > group["categories"][1]["share"]["high"]:
        contenders = [first["id"]]
    if len(contenders) > 1 or contenders != [first["id"]]:
        names = [
            f"“{each['name']}”"
            for each in group["categories"]
            if each["id"] in (first["id"], *contenders)
        ]
        return f"{listed(names)} are too close to call."
    return f"“{first['name']}” is at fault for {share(first['share'])} of the errors."


def findings_table(report: Figures, sheet_size: int) -> list[list[Any]]:
    """The conclusions and then the figures, as the rows of a spreadsheet."""
    said = conclude(report, sheet_size)
    figures = {"share": "Share", "ceiling": "Ceiling", "gain": "Likely gain"}
    header = [heading for name in figures.values() for heading in (name, "from", "to")]
    rows = [
        [line["name"], line["tagged"], line["checked"]]
        + [
            (line.get(figure) or {}).get(part)
            for figure in figures
            for part in ("value", "low", "high")
        ]
        for line in [*every_category(report), report["mislabels"] | {"name": "Mislabeled"}]
    ]
    sentences = [[sentence] for sentence in (said.headline, *said.basis, " ".join(said.labels))]
    return [*sentences, [], ["Category", "Tagged", "Checked", *header], *rows]


def _contenders(report: Figures, found: Figures | None) -> list[Figures]:
    by_id = {each["id"]: each for each in report["categories"]}
    return [by_id[each] for each in found["contenders"] if each != MISLABELED] if found else []


def _quoted(categories: list[Figures]) -> list[str]:
    if len(categories) > MOST_NAMED:
        named = _quoted(categories[: MOST_NAMED - 1])
        return [*named, f"{len(categories) - len(named)} others"]
    return [f"“{each['name']}”" for each in categories]


def _too_close(names: list[str], found: Figures) -> str:
    return f"{listed(names)} are {'too close to call' if found['needed'] else 'practically tied'}"


def _has_clear_gain(report: Figures) -> bool:
    return any(each["gain"] and each["gain"]["low"] > 0 for each in report["categories"])


def _labels_contend(report: Figures) -> bool:
    found = report["lead_with_labels"]
    return found is not None and MISLABELED in found["contenders"]


def _lacks_categories(report: Figures) -> bool:
    """No category is in use, or wrong labels lead only because so many errors have none."""
    if not report["lead"]:
        return True
    if not _labels_contend(report) or (report["levers"] and _has_clear_gain(report)):
        return False
    outnumbered = report["uncategorised"]["tagged"] >= report["mislabels"]["tagged"]
    return bool(outnumbered or report["lead_with_labels"]["contenders"] == [MISLABELED])


def _uncategorised(report: Figures) -> str:
    return f"{share(report['uncategorised']['share'])} of the errors have no category yet"


def _headline(report: Figures, sheet_size: int) -> str:
    if not report["sample"]:
        return (
            "These errors were picked by hand, so they give no figures"
            if sheet_size
            else "There are no errors to look at"
        )
    if not report["reviewed"]:
        by_rule = [
            _at_fault(each).rstrip(".") for each in report["groups"] if not each["provisional"]
        ]
        return next(iter(by_rule), "Nothing has been reviewed yet")
    if report["reviewed"] < report["sample"]:
        return f"{report['reviewed']} of {report['sample']} sampled errors are reviewed so far"
    if report["provisional"]:
        return "Some rows need a recheck before the figures are final"
    if "largest_ceiling" in report["reasons_to_clean"]:
        wrong = share(report["mislabels"]["share"])
        return f"Wrong labels explain {wrong} of the errors, and no category explains more"
    if _lacks_categories(report):
        wrong = report["mislabels"]["tagged"]
        return _uncategorised(report) if wrong else "No error has a category yet"
    return _by_gain(report) if report["levers"] else _by_share(report)


def _by_gain(report: Figures) -> str:
    contenders = _contenders(report, report["levers"])
    if report["levers"]["leader"]:
        gain = f"{points(contenders[0]['gain'])} points off {percent(report['error_rate'])} error"
        return f"“{contenders[0]['name']}” has the largest clear gain: about {gain}"
    if _has_clear_gain(report) and len(contenders) > 1:
        return f"The gains of {_too_close(_quoted(contenders), report['levers'])}"
    return "The controls do not separate the categories: none is clearly more common among errors"


def _by_share(report: Figures) -> str:
    if _labels_contend(report):
        found = report["lead_with_labels"]
        return _too_close(["Wrong labels", *_quoted(_contenders(report, found))], found)
    first, *others = contenders = _contenders(report, report["lead"])
    if others:
        return _too_close(_quoted(contenders), report["lead"])
    if not first["ceiling"]:
        return f"“{first['name']}” has the largest share: {share(first['share'])} of the errors"
    return (
        f"“{first['name']}” has the largest ceiling: solving it could take error from "
        f"{percent(report['error_rate'])} to {percent(first['error_at_best'])}"
    )


def _basis(report: Figures) -> list[str]:
    errors = f"{count(report['sample'])} error{'' if report['sample'] == 1 else 's'}"
    controls = (
        f" and {count(report['controls']['sample'])} correct examples" if report["levers"] else ""
    )
    state = "not yet fully checked" if report["provisional"] else "all reviewed"
    lines = [f"From a random sample of {errors}{controls}, {state}. Ranges are 95% intervals."]
    if report["quality"] == "very few" and not report["provisional"]:
        lines.append("That is very few errors, so take all of this as a hint.")
    if report["reviewed"] < report["sample"] and report["carried"]:
        lines.append(
            f"{count(report['carried'])} of the reviews were carried over. Those errors outlived "
            "an earlier model, so the shares so far may be far off."
        )
    if not _lacks_categories(report) and report["uncategorised"]["share"]["value"] > 0.5:
        lines.append(f"{_uncategorised(report)}.")
    if report["controls"] and not report["controls"]["complete"]:
        lines.append("The ranking is by share, since the controls are not fully checked.")
    for each in report["categories"]:
        if report["levers"] and each["id"] == report["levers"]["rival"]:
            gain = f"{points(each['gain'])} points ({points_range(each['gain'])})"
            lines.append(f"“{each['name']}” may gain most, {gain}, but that is uncertain.")
    if report["error_rate_of"] == "blackbox":
        lines.append("Ceilings use the blackbox error rate, as the model is overfitted to eyeball.")
    return lines


def _labels(report: Figures) -> list[str]:
    found, reasons = report["mislabels"], report["reasons_to_clean"]
    if not found["share"]:
        return [
            "Mark the wrong labels in the sheet, and this shows how much of the error they are."
        ]
    split = f"{share(found['share'])} of the reviewed errors have a wrong label"
    if found["ceiling"]:
        split = (
            f"{percent(report['error_rate'])} error = {percent(found['ceiling'])} wrong labels + "
            f"{percent(found['other_causes'])} other causes"
        )
        whole, *parts = (
            float(points(each))
            for each in (report["error_rate"], found["ceiling"], found["other_causes"])
        )
        split += "" if math.isclose(whole, sum(parts)) else ", before rounding"
    facts = [f"{split}{', so far' if report['provisional'] else ''}."]
    if rejected := found["rejected"]:
        facts.append(
            f"An owner rejected {count(rejected)} correction{'' if rejected == 1 else 's'}. Such a "
            "row is not confirmed, but counts as a wrong label until its verdict is changed."
        )
    if report["provisional"]:
        return [*facts, "The answer comes once the sample is fully checked."]
    if reasons:
        return [*facts, f"Yes: {', and '.join(CLEANING_REASONS[each] for each in reasons)}."]
    if not found["tagged"]:
        return [*facts, "Not now: no wrong label was found among the sampled errors."]
    why = "not clearly its largest cause" if _labels_contend(report) else "a category costs more"
    return [*facts, f"Not yet: they are under a fifth of the error, and {why}."]


def _next_step(report: Figures, sheet_size: int) -> tuple[str, str]:
    if report["reviewed"] < report["sample"]:
        return "Review the rest of the sample. Until then, no category is recommended.", "tag"
    if report["provisional"]:
        return (
            "Rows reviewed before a category was made count once each has a yes or a no.",
            "recheck",
        )
    if "largest_ceiling" in report["reasons_to_clean"]:
        return "Clean the labels first, in blackbox and test too, and then look again.", ""
    if _lacks_categories(report):
        return "Add a category for each kind of error that you see, and tick its rows.", "tag"
    if report["levers"]:
        return _next_step_by_gain(report, sheet_size)
    if controls := report["controls"]:
        left = (
            "Review the rest of the correct examples"
            if controls["reviewed"] < controls["sample"]
            else "Recheck the correct examples for the newer categories"
        )
        return f"{left}. The ranking then uses likely gains.", "controls"
    found = report["lead_with_labels" if _labels_contend(report) else "lead"]
    closeness = _closeness(report, found, sheet_size) if len(found["contenders"]) > 1 else ""
    if not report["can_have_controls"]:
        return (
            closeness or "Weigh its share against what a fix would cost.",
            "draw" if closeness else "",
        )
    return (
        f"{closeness} A category may be just as common among the examples that the model gets "
        "right. Tag some of those to turn ceilings into likely gains, and to find hidden errors."
    ).strip(), "controls"


def _next_step_by_gain(report: Figures, sheet_size: int) -> tuple[str, str]:
    levers = report["levers"]
    if levers["leader"]:
        return "Weigh each gain against the cost of its fix. It is a pattern, not a promise.", ""
    if _has_clear_gain(report) and len(levers["contenders"]) > 1:
        choice = "Until then, choose" if levers["needed"] else "Choose"
        return (
            f"{_closeness(report, levers, sheet_size)} {choice} by what each fix would cost.",
            "draw" if levers["needed"] else "",
        )
    return "Larger samples of both kinds may tell, and so may narrower categories.", "controls"


def _closeness(report: Figures, found: Figures, sheet_size: int) -> str:
    needed = found["needed"]
    if needed is None:
        return "Even 500 rows would not tell the leaders apart."
    rows = f"{needed} errors{' and as many correct examples' if report['levers'] else ''}"
    beyond = f", but this sheet has only {count(sheet_size)} errors" if needed > sheet_size else ""
    return f"If the lead is real, a sample of about {rows} would show it{beyond}."
