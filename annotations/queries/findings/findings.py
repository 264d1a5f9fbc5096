"""A report arranged for reading: each figure beside a few of its rows, and the way to the rest."""

from collections.abc import Callable
from typing import Any

from annotations.models import Sheet, User, Verdict
from annotations.queries.projects.runs import describe_run
from annotations.queries.sheets.categories import sheet_categories
from annotations.queries.sheets.marks import Marks, all_marks
from annotations.queries.sheets.sheets import describe_rows, describe_sign_off, example_preview
from annotations.stats.findings.joint_ceilings import MISLABELED
from annotations.wording.findings.conclusions import Figures, attributions, best_per_day, conclude

EXAMPLES_SHOWN = 4
FEWEST_CONTROLS = 20
# The width of the track in findings/ranking_bar.html.
TRACK = 1000
WRONG_LABELS = "&".join(f"verdict={verdict}" for verdict in Verdict.WRONG)
NO_CATEGORY = "reviewed=true&tagged=false&verdict=ok&verdict=ambiguous"


def findings_of(
    sheet: Sheet, reader: User, report: Figures, media_url: str, by_effort: bool = False
) -> dict[str, Any]:
    """What the Findings page and the hand-on reports are rendered from."""
    categories, mislabels, uncategorised = _lines(sheet, reader, report, media_url)
    named = {line["id"]: line for line in [*categories, mislabels]}
    has_effort = any(line["per_day"] is not None for line in categories)
    if by_effort := by_effort and has_effort:
        categories = [named[each] for each in report["by_effort"]]
    splits = describe_run(sheet.split.run).splits
    controls = report["controls"]
    enough_controls = controls and controls["reviewed"] >= min(FEWEST_CONTROLS, controls["sample"])
    by_gain = bool(controls and controls["complete"] and report["error_rate"])
    lines = [*categories, mislabels, uncategorised]
    _add_bars(lines, [_ranking_figure(line, by_gain, by_effort) for line in lines])
    return {
        "sheet": sheet,
        "report": report,
        "conclusions": conclude(report, sheet.size),
        "sign_off": describe_sign_off(sheet),
        "splits": splits,
        "measured": splits[sheet.split.name],
        "lines": lines,
        "categories": categories,
        "mislabels": mislabels,
        "parts": attributions(report),
        "by_effort": by_effort,
        "by_gain": by_gain,
        "has_effort": has_effort,
        "best_per_day": best_per_day(report, sheet.size),
        "has_gain": any(
            line["gain"] and (enough_controls or line["by_rule"]) for line in categories
        ),
        "enough_controls": enough_controls,
        "plan": [step | {"line": named[step["id"]]} for step in report["plan"]],
        "overlaps": [
            each | {"lines": [named[of] for of in each["ids"]]} for each in report["overlaps"]
        ],
    }


def _ranking_figure(line: Figures, by_gain: bool, by_effort: bool) -> Figures | None:
    if not by_effort:
        return line.get("gain" if by_gain else "share")
    if line.get("per_day") is None:
        return None
    points = line["gain" if by_gain else "ceiling"]
    return {part: value / line["effort_days"] for part, value in points.items()}


def _add_bars(lines: list[Figures], estimates: list[Figures | None]) -> None:
    """Places on a track that all the lines share."""
    known = [each for each in estimates if each]
    right = max([0, *(each["high"] for each in known)])
    # A gain can be negative, and far more so than any is positive. Such a bar is cut off.
    left = max(min([0, *(each["low"] for each in known)]), -right or -1)

    def place(value: float) -> int:
        return round(TRACK * (max(value, left) - left) / (right - left or 1))

    for line, each in zip(lines, estimates, strict=True):
        line["bar"] = each and {
            "start": place(min(each["value"], 0)),
            "width": abs(place(each["value"]) - place(0)),
            "low": place(each["low"]),
            "high": place(each["high"]),
            "zero": place(0),
            "may_be_zero": each["low"] <= 0,
        }


def _lines(
    sheet: Sheet, reader: User, report: Figures, media_url: str
) -> tuple[list[Figures], Figures, Figures]:
    marks = sorted(all_marks(sheet, reader, sheet.sample).items())
    about = {each["id"]: each for each in sheet_categories(sheet)}
    ordinary = {each["id"] for each in report["categories"]}
    in_metric = {
        each["id"]: each["ceiling"] for each in (report["metric"] or {}).get("ceilings", ())
    }

    def line(figures: Figures, query: str, test: Callable[[Marks], bool]) -> Figures:
        shown = [position for position, found in marks if test(found)][:EXAMPLES_SHOWN]
        return figures | {
            "query": query + "&scope=all" * figures.get("by_rule", False),
            "query_in_sample": query,
            "positions": shown,
            "in_metric": in_metric.get(figures["id"]),
        }

    def of_category(figures: Figures) -> Figures:
        category = figures["id"]
        return line(
            about.get(category, {}) | figures,
            f"category={category}",
            lambda found: category in found.tags,
        )

    wrong = {
        "id": MISLABELED,
        "name": "Mislabeled",
        "colour": "labels",
        "error_at_best": report["mislabels"]["other_causes"],
    }
    rest = {
        "id": None,
        "name": "No category",
        "colour": "grey",
        "count": report["uncategorised"]["tagged"],
    }
    lines = [
        *map(of_category, report["categories"]),
        line(
            report["mislabels"] | wrong, WRONG_LABELS, lambda found: found.verdict in Verdict.WRONG
        ),
        line(
            report["uncategorised"] | rest,
            NO_CATEGORY,
            lambda found: (
                bool(report["uncategorised"]["tagged"])
                and found.reviewed
                and not ordinary.intersection(found.tags)
                and found.verdict not in Verdict.WRONG
            ),
        ),
    ]
    positions = sorted({position for each in lines for position in each["positions"]})
    rows = {
        row["position"]: example_preview(row)
        for row in describe_rows(sheet, reader, positions, media_url)
    }
    for each in lines:
        each["examples"] = [rows[position] for position in each["positions"]]
    return lines[:-2], lines[-2], lines[-1]
