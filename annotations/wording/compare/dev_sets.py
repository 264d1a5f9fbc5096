"""The headline and the chart of the dev set's page."""

from annotations.results.dev_sets import RunErrorRates
from annotations.wording.charts import Chart, Point, Series, line_chart
from annotations.wording.numbers import percent, points


def overfitting_headline(run: RunErrorRates) -> str:
    if run.blackbox is None:
        return "No part of dev is held back, so overfitting to it would not show"
    if run.overfitting is None:
        return f"“{run.name}” is the first run, so nobody can have tuned it on eyeball"
    if run.overfitting.alarm:
        return (
            f"“{run.name}” looks overfitted to eyeball: its error is {points(run.overfitting.gap)} "
            f"points higher on blackbox, at {percent(run.blackbox)}"
        )
    return f"“{run.name}” shows no sign of overfitting to eyeball"


def history_chart(history: list[RunErrorRates]) -> Chart | None:
    """Draw each run's error rate on eyeball and on blackbox."""
    eyeball, blackbox = list[Point](), list[Point]()
    names: dict[float, str] = {}
    for run in history:
        if run.eyeball and run.blackbox:
            x = len(names)
            names[x] = run.name
            for line, rate in ((eyeball, run.eyeball), (blackbox, run.blackbox)):
                line.append(Point(x, rate.value, rate.low, rate.high, run.name))
    series = [Series("Eyeball", "blue", eyeball), Series("Blackbox", "labels", blackbox)]
    return line_chart(series, names) if names else None
