"""Arrange a report for the Findings page, report files and the terminal."""

from dataclasses import astuple, dataclass, field
from typing import Any

from annotations.models import Sheet, User, Verdict
from annotations.queries.projects.runs import describe_run
from annotations.queries.sheets.categories import CategoryInfo, sheet_categories
from annotations.queries.sheets.marks import Marks, all_marks
from annotations.queries.sheets.sheets import describe_rows, describe_sign_off, example_preview
from annotations.results.findings import SheetReport
from annotations.stats.findings.joint_ceilings import MISLABELED, JointCeiling
from annotations.stats.findings.report import CategoryStats
from annotations.stats.intervals import Estimate
from annotations.stats.labels.mislabels import Mislabels
from annotations.wording.findings.bars import Bar, bars
from annotations.wording.findings.conclusions import conclude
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
    stats: CategoryStats | Mislabels | JointCeiling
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


class Findings:
    """Its attributes are the variables of the templates in `findings/`."""

    def __init__(
        self,
        sheet: Sheet,
        reader: User,
        report: SheetReport,
        media_url: str,
        by_effort: bool = False,
    ) -> None:
        self.sheet, self.report, self.sign_off = sheet, report, describe_sign_off(sheet)
        self.conclusions = conclude(report, sheet.size)
        self.parts = group_conclusions(report)
        self.best_per_day = best_per_day(report, sheet.size)
        self.splits = describe_run(sheet.split.run).splits
        self.split_summary = self.splits[sheet.split.name]

        ranked, controls = report.categories, report.controls
        enough = controls and controls.reviewed >= min(MIN_CONTROLS_FOR_GAIN, controls.sample)
        self.enough_controls = bool(enough)
        self.has_gain = any(stats.gain and (enough or stats.by_rule) for stats in ranked)
        self.has_effort = any(stats.per_day is not None for stats in ranked)
        self.by_effort = by_effort and self.has_effort
        if self.by_effort:
            ranked = sorted(ranked, key=lambda stats: report.by_effort.index(stats.id))

        # A stale report can have a category that the sheet no longer has.
        on_sheet = {category["id"]: category for category in sheet_categories(sheet)}
        self.categories = [
            TableLine(stats.id, stats.name, stats, f"category={stats.id}", on_sheet.get(stats.id))
            for stats in ranked
        ]
        self.mislabeled = TableLine(MISLABELED, "Mislabeled", report.mislabels, MISLABELED_FILTER)
        rest = TableLine(None, "No category", report.uncategorised, UNCATEGORISED_FILTER)
        self.lines = [*self.categories, self.mislabeled, rest]
        self._add_examples(reader, media_url)
        for line, bar in zip(self.lines, bars([*map(self._ranked_by, self.lines)]), strict=True):
            line.bar = bar

        by_id = {line.id: line for line in self.lines}
        for cause in report.metric.ceilings if report.metric else ():
            by_id[cause.id].metric_ceiling = cause.ceiling
        self.plan = [(step, by_id[step.id]) for step in report.plan]
        self.overlaps = [(*map(by_id.get, pair.ids), pair.rows) for pair in report.overlaps]

    def _add_examples(self, reader: User, media_url: str) -> None:
        """Give each line previews of its first few rows of the sample."""
        marks = sorted(all_marks(self.sheet, reader, self.sheet.sample).items())
        category_ids = {line.id for line in self.categories}

        def is_on(line: TableLine, row: Marks) -> bool:
            if line.id is not None:
                return (
                    row.verdict in Verdict.WRONG if line.id == MISLABELED else line.id in row.tags
                )
            has_cause = row.verdict in Verdict.WRONG or category_ids.intersection(row.tags)
            return bool(line.stats.tagged and row.reviewed and not has_cause)

        shown = [
            [at for at, row in marks if is_on(line, row)][:EXAMPLES_SHOWN] for line in self.lines
        ]
        rows = describe_rows(self.sheet, reader, sorted(set().union(*shown)), media_url)
        previews = {row["position"]: example_preview(row) for row in rows}
        for line, positions in zip(self.lines, shown, strict=True):
            line.examples = [previews[position] for position in positions]

    def _ranked_by(self, line: TableLine) -> Estimate | None:
        """The value that the table is ranked by, which the line's bar shows."""
        by_gain = self.report.is_ranked_by_gain
        if not self.by_effort:
            return line.gain if by_gain else line.stats.share
        points = line.gain if by_gain else line.stats.ceiling
        days = line.stats.effort_days if isinstance(line.stats, CategoryStats) else None
        return Estimate(*(bound / days for bound in astuple(points))) if points and days else None
