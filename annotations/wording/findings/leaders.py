"""Name a report's leading categories, and say how close they are."""

from annotations.results.findings import ReportContent
from annotations.stats.findings.joint_ceilings import MISLABELED
from annotations.stats.findings.ranking import GainRanking, Lead
from annotations.stats.findings.report import CategoryStats
from annotations.wording.numbers import count, listed

MAX_NAMED = 4
Ranking = Lead | GainRanking


def leading_names(report: ReportContent) -> list[str]:
    """The clear leader, or the categories that are too close to call, as in the headline."""
    if report.levers and not has_clear_gain(report):
        return []
    return [category.name for category in contenders(report, report.levers or report.lead)]


def best_per_day(report: ReportContent, sheet_size: int) -> str:
    """Say which category gives the most points per day. Empty unless two have an effort."""
    lead = report.lead_per_day
    if not lead or sum(category.per_day is not None for category in report.categories) < 2:
        return ""
    first, *others = contenders(report, lead)
    if others:
        needed = rows_needed(report, lead, sheet_size)
        return f"In points per day, {too_close(report, lead)}. {needed}"
    if report.levers and first.gain and first.gain.low <= 0:
        return "No category clearly gives the most points per day."
    return f"“{first.name}” gives the most points per day."


def contenders(report: ReportContent, ranking: Ranking | None) -> list[CategoryStats]:
    by_id = {category.id: category for category in report.categories}
    return [by_id[cause] for cause in ranking.contenders if cause != MISLABELED] if ranking else []


def has_clear_gain(report: ReportContent) -> bool:
    return any(category.gain and category.gain.low > 0 for category in report.categories)


def too_close(report: ReportContent, ranking: Ranking) -> str:
    """A clause that names the contenders, such as "“Blurry” and “Dark” are too close to call"."""
    names = [f"“{category.name}”" for category in contenders(report, ranking)]
    if len(names) > MAX_NAMED:
        names[MAX_NAMED - 1 :] = [f"{len(names) - MAX_NAMED + 1} others"]
    if MISLABELED in ranking.contenders:
        names.insert(0, "Wrong labels")
    return f"{listed(names)} are {'too close to call' if ranking.needed else 'practically tied'}"


def rows_needed(report: ReportContent, ranking: Ranking, sheet_size: int) -> str:
    """Say how large a sample would tell the contenders apart."""
    needed = ranking.needed
    if needed is None:
        return "Even 500 rows would not tell the leaders apart."
    rows = f"{needed} errors{' and as many correct examples' if report.levers else ''}"
    limit = f", but this sheet has only {count(sheet_size)} errors" if needed > sheet_size else ""
    return f"If the lead is real, a sample of about {rows} would show it{limit}."
