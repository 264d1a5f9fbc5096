"""Arrange a report for the Findings page, report files and the terminal."""

from dataclasses import astuple, dataclass, field
from typing import Any

from annotations.models import Sheet, User, Verdict
from annotations.queries.projects.runs import describe_run
from annotations.queries.sheets.categories import CategoryInfo, sheet_categories
from annotations.queries.sheets.marks import Marks, all_marks
from annotations.queries.sheets.sheets import describe_rows, describe_sign_off, example_preview
from annotations.results.findings import GroupConclusion, SheetReport
from annotations.results.projects import SplitSummary
from annotations.stats.findings.joint_ceilings import MISLABELED, FixStep, JointCeiling
from annotations.stats.findings.report import CategoryStats
from annotations.stats.intervals import Estimate
from annotations.stats.labels.mislabels import Mislabels
from annotations.wording.findings.bars import Bar, bars
from annotations.wording.findings.conclusions import Conclusions, conclude
from annotations.wording.findings.groups import group_conclusions
from annotations.wording.findings.leaders import best_per_day

EXAMPLES_SHOWN = 4
MIN_CONTROLS_FOR_GAIN = 20
MISLABELED_FILTER = "&".join(f"verdict={verdict}" for verdict in Verdict.WRONG)
UNCATEGORISED_FILTER = "reviewed=true&tagged=false&verdict=ok&verdict=ambiguous"


@dataclass
class TableLine:
    """A line of the Findings table: a category, wrong labels, or the errors with no category.

    `sample_filter` is the query string that shows its rows of the sample in the sheet.
    """

    id: int | None
    name: str
    colour: str
    stats: CategoryStats | Mislabels | JointCeiling
    count: int
    error_at_best: Estimate | None
    sample_filter: str
    category: CategoryInfo | None = None
    metric_ceiling: Estimate | None = None
    bar: Bar | None = None
    examples: list[dict[str, Any]] = field(default_factory=list)

    @property
    def gain(self) -> Estimate | None:
        return self.stats.gain if isinstance(self.stats, CategoryStats) else None

    @property
    def filter(self) -> str:
        """The query string that shows all the rows that it was counted on."""
        by_rule = isinstance(self.stats, CategoryStats) and self.stats.by_rule
        return self.sample_filter + "&scope=all" * by_rule


@dataclass(frozen=True)
class Findings:
    """The templates' variables. `lines` is `categories`, `mislabeled` and the uncategorised."""

    sheet: Sheet
    report: SheetReport
    conclusions: Conclusions
    sign_off: dict[str, Any] | None
    splits: dict[str, SplitSummary]
    split_summary: SplitSummary
    lines: list[TableLine]
    categories: list[TableLine]
    mislabeled: TableLine
    parts: list[GroupConclusion]
    by_effort: bool
    has_effort: bool
    best_per_day: str
    has_gain: bool
    enough_controls: bool
    plan: list[tuple[FixStep, TableLine]]
    overlaps: list[tuple[TableLine, TableLine, int]]


def findings_of(
    sheet: Sheet, reader: User, report: SheetReport, media_url: str, by_effort: bool = False
) -> Findings:
    has_effort = any(category.per_day is not None for category in report.categories)
    by_effort = by_effort and has_effort
    lines = _table_lines(sheet, report, by_effort)
    _add_examples(lines, sheet, reader, report, media_url)
    ranked_by = [_ranked_by(line, report.is_ranked_by_gain, by_effort) for line in lines]
    for line, bar in zip(lines, bars(ranked_by), strict=True):
        line.bar = bar
    by_id = {line.id: line for line in lines}
    for each in report.metric.ceilings if report.metric else ():
        by_id[each.id].metric_ceiling = each.ceiling
    splits, controls = describe_run(sheet.split.run).splits, report.controls
    enough = bool(controls and controls.reviewed >= min(MIN_CONTROLS_FOR_GAIN, controls.sample))
    return Findings(
        sheet=sheet,
        report=report,
        conclusions=conclude(report, sheet.size),
        sign_off=describe_sign_off(sheet),
        splits=splits,
        split_summary=splits[sheet.split.name],
        lines=lines,
        categories=lines[:-2],
        mislabeled=by_id[MISLABELED],
        parts=group_conclusions(report),
        by_effort=by_effort,
        has_effort=has_effort,
        best_per_day=best_per_day(report, sheet.size),
        has_gain=any(each.gain and (enough or each.by_rule) for each in report.categories),
        enough_controls=enough,
        plan=[(step, by_id[step.id]) for step in report.plan],
        overlaps=[(by_id[each.ids[0]], by_id[each.ids[1]], each.rows) for each in report.overlaps],
    )


def _table_lines(sheet: Sheet, report: SheetReport, by_effort: bool) -> list[TableLine]:
    # A stale report can have a category that the sheet no longer has.
    on_sheet = {category["id"]: category for category in sheet_categories(sheet)}
    ranked = report.categories
    if by_effort:
        ranked = sorted(ranked, key=lambda stats: report.by_effort.index(stats.id))
    lines = []
    for stats in ranked:
        category, query = on_sheet.get(stats.id), f"category={stats.id}"
        colour = category["colour"] if category else ""
        lines.append(
            TableLine(
                stats.id,
                stats.name,
                colour,
                stats,
                stats.count,
                stats.error_at_best,
                query,
                category,
            )
        )
    wrong, rest = report.mislabels, report.uncategorised
    return [
        *lines,
        TableLine(
            MISLABELED,
            "Mislabeled",
            "labels",
            wrong,
            wrong.count,
            wrong.other_causes,
            MISLABELED_FILTER,
        ),
        TableLine(
            None, "No category", "grey", rest, rest.tagged, rest.error_at_best, UNCATEGORISED_FILTER
        ),
    ]


def _add_examples(
    lines: list[TableLine], sheet: Sheet, reader: User, report: SheetReport, media_url: str
) -> None:
    """Give each line previews of its first few rows of the sample."""
    marks = sorted(all_marks(sheet, reader, sheet.sample).items())
    category_ids = {category.id for category in report.categories}

    def belongs_to(line: TableLine, row: Marks) -> bool:
        if line.id == MISLABELED:
            return row.verdict in Verdict.WRONG
        if line.id is not None:
            return line.id in row.tags
        has_cause = row.verdict in Verdict.WRONG or category_ids.intersection(row.tags)
        return bool(line.count and row.reviewed and not has_cause)

    shown = [[at for at, row in marks if belongs_to(line, row)][:EXAMPLES_SHOWN] for line in lines]
    rows = describe_rows(sheet, reader, sorted(set().union(*shown)), media_url)
    previews = {row["position"]: example_preview(row) for row in rows}
    for line, positions in zip(lines, shown, strict=True):
        line.examples = [previews[position] for position in positions]


def _ranked_by(line: TableLine, by_gain: bool, by_effort: bool) -> Estimate | None:
    """The value that the table is ranked by, which the line's bar shows."""
    if not by_effort:
        return line.gain if by_gain else line.stats.share
    points = line.gain if by_gain else line.stats.ceiling
    days = line.stats.effort_days if isinstance(line.stats, CategoryStats) else None
    return Estimate(*(bound / days for bound in astuple(points))) if points and days else None
