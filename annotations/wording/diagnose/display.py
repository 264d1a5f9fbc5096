"""The charts and tables that the Diagnose page and the hand-on report draw from a diagnosis."""

from dataclasses import dataclass

from annotations.results.diagnose import Curve, Diagnosis, ErrorSource
from annotations.stats.diagnose.diagnosis import ZERO, Gap
from annotations.stats.diagnose.framing import ClassMetrics, Coverage, Residuals
from annotations.stats.intervals import Estimate
from annotations.wording.charts import Chart, Point, Series, line_chart, round_ticks
from annotations.wording.diagnose.diagnoses import SPLIT_NAMES, gap_name
from annotations.wording.numbers import amount, count, share

LISTED_CLASSES = 15
QUOTED_COVERAGE = 0.8


@dataclass(frozen=True)
class LadderRow:
    """A rung, with the gap between it and the row above."""

    name: str
    error_rate: Estimate | None
    examples: int | None = None
    source: ErrorSource | None = None
    gap: Estimate | None = None
    gap_name: str = ""
    is_problem: bool = False


def diagnosis_context(diagnosis: Diagnosis) -> dict[str, object]:
    """Return the variables that the templates in `templates/diagnose` need."""
    framing, rows = diagnosis.framing, _ladder_rows(diagnosis)
    coverage = (framing and framing.neutral and framing.neutral.coverage) or []
    quoted = min(coverage[1:], key=lambda p: abs(p.coverage - QUOTED_COVERAGE), default=None)
    classes: list[ClassMetrics] = []
    if framing:
        classes += framing.imbalance.results if framing.imbalance else framing.labels or []
    return {
        "diagnosis": diagnosis,
        "charts": {
            "curve": diagnosis.curve and _curve_chart(diagnosis.curve, diagnosis.target),
            "coverage": coverage and _coverage_chart(coverage),
            "residuals": framing and framing.residuals and _residual_chart(framing.residuals),
        },
        "rungs": rows,
        "abstaining": quoted,
        "ladder_scale": max(row.error_rate.high for row in rows if row.error_rate) or 1,
        "classes": sorted(classes, key=lambda metrics: metrics.f1)[:LISTED_CLASSES],
        "class_count": len(classes),
        "has_search": any(part.group == "search" for part in diagnosis.parts),
    }


def _ladder_rows(diagnosis: Diagnosis) -> list[LadderRow]:
    rows = [LadderRow("Optimal", ZERO)]
    if human := diagnosis.optimal:
        rows = [LadderRow("Human level", human.error_rate, human.examples)]
    above_dev: Gap = "data_mismatch" if diagnosis.ladder[1].error_rate else "variance"
    gaps: list[Gap] = ["avoidable_bias", "variance", above_dev, "dev_overfitting"]
    for rung, gap in zip(diagnosis.ladder, gaps, strict=True):
        name = SPLIT_NAMES[rung.split].capitalize()
        if rung.split == "dev" and diagnosis.eyeball_overfit:
            name = "Dev, blackbox only"
        if rung.source:
            above = diagnosis.gaps[gap], gap_name(gap), gap in diagnosis.problems
            rows.append(LadderRow(name, rung.error_rate, rung.examples, rung.source, *above))
    return rows


def _curve_chart(curve: Curve, target: float | None) -> Chart:
    dev = [Point(p.size, p.dev_error, name=count(p.size)) for p in curve.points]
    train = [
        Point(p.size, p.train_error, name=count(p.size))
        for p in curve.points
        if p.train_error is not None
    ]
    series = [Series("Dev", "blue", dev), Series("Train", "green", train)]
    sizes = [point.size for point in curve.points]
    if fit := curve.fit:
        band = list(map(Point, fit.sizes, fit.values, fit.lows, fit.highs))
        series.insert(0, Series("Fitted, with its 95% band", "blue", band, "dashed"))
        sizes.append(round(fit.sizes[-1]))
    if target is not None:
        ends = [Point(size, target) for size in (sizes[0], sizes[-1])]
        series.append(Series("Target", "red", ends, "line"))
    return line_chart(series, {size: count(size) for size in sizes}, log_x=True)


def _coverage_chart(coverage: list[Coverage]) -> Chart:
    points = [
        Point(p.coverage, rate.value, rate.low, rate.high, f"from {amount(p.confidence)}")
        for p in coverage
        if (rate := p.error_rate)
    ]
    least = min(point.x for point in points)
    labels = {x: share(round(x, 9)) for x in round_ticks(least, 1) if x >= least - 0.02}
    return line_chart([Series("Error on those answered", "blue", points)], labels)


def _residual_chart(residuals: Residuals) -> Chart:
    edges, total = residuals.edges, sum(residuals.counts)
    steps = [
        Point(x, examples / total, 0, examples / total)
        for index, examples in enumerate(residuals.counts)
        for x in edges[index : index + 2]
    ]
    labels = {x: amount(x) for x in round_ticks(edges[0], edges[-1]) if edges[0] <= x <= edges[-1]}
    return line_chart([Series("Share of examples", "blue", steps, "line")], labels)
