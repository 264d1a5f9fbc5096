"""Everything on the Diagnose page. A part is None where the project has no data for it."""

from dataclasses import asdict
from typing import Any

from annotations.models import Run, Sheet, Split, User
from annotations.queries.analyses import AnalysisKey, Kind, stored_analysis
from annotations.queries.diagnose.framing import coverage_chart, framing_of, residual_chart
from annotations.queries.diagnose.ladders import ladder_of, stated
from annotations.queries.diagnose.learning_curves import curve_chart, curve_of
from annotations.queries.diagnose.stage_results import stage_column_problem
from annotations.queries.findings.reports import stored_report
from annotations.queries.projects.runs import find_dev
from annotations.queries.sheets.opinions import owes_opinions
from annotations.stats.diagnose.attribution import pipeline_is_flawed
from annotations.stats.intervals import Estimate, difference
from annotations.wording.charts import Chart
from annotations.wording.diagnose.diagnoses import GAPS, SPLIT_NAMES, in_words
from annotations.wording.findings.groups import group_conclusions

Figures = dict[str, Any]
LISTED_CLASSES = 15


def diagnosis(run: Run, reader: User) -> Figures:
    dev = find_dev(run)
    profile = profile_of(dev) if dev else {}
    reports = {} if owes_opinions(run.project_id, reader) else _reports(run, reader)
    found = ladder_of(run)
    found |= {
        "shifts": profile.get("shifts"),
        "shares": _shares(reports),
        "curve": curve_of(run, found["target"]),
        "parts": reports["dev"]["parts"] if "dev" in reports else [],
        "pipeline": _pipeline(run, dev, found),
        "framing": framing_of(dev, profile, reports.get("dev")) if dev else None,
        "stale": any(report["stale"] for report in reports.values()),
    }
    return found | in_words(found)


def profile_of(dev: Split) -> Figures:
    return stored_analysis(AnalysisKey(dev.run.project_id, Kind.PROFILE, [dev.id]), dict[str, Any])


def for_reading(found: Figures) -> Figures:
    """What the page and the hand-on report draw, beside the figures."""
    framing = found["framing"] or {}
    points = (framing.get("neutral") or {}).get("coverage") or []
    charts: dict[str, Chart | None] = {
        "curve": found["curve"] and curve_chart(found["curve"], found["target"]),
        "coverage": coverage_chart(points) if points else None,
        "residuals": framing.get("residuals") and residual_chart(framing["residuals"]),
    }
    rungs = _rungs(found)
    classes = framing.get("labels") or (framing.get("imbalance") or {}).get("results", [])
    return {
        "diagnosis": found,
        "charts": charts,
        "rungs": rungs,
        "abstaining": min(points[1:], key=lambda each: abs(each["coverage"] - 0.8), default=None),
        "ladder_scale": max(each["error_rate"]["high"] for each in rungs if each["error_rate"])
        or 1,
        "classes": sorted(classes, key=lambda each: each["f1"])[:LISTED_CLASSES],
        "class_count": len(classes),
        "has_search": any(part["group"] == "search" for part in found["parts"]),
    }


def _rungs(found: Figures) -> list[Figures]:
    """Each with the gap that leads down to it."""
    optimal = found["optimal"] or {"error_rate": {"value": 0, "low": 0, "high": 0}}
    rungs = [
        optimal | {"name": "Human level" if found["optimal"] else "Optimal", "source": "optimal"}
    ]
    has_train_dev = found["ladder"][1]["error_rate"]
    gaps = (
        "avoidable_bias",
        "variance",
        "data_mismatch" if has_train_dev else "variance",
        "dev_overfitting",
    )
    for rung, gap in zip(found["ladder"], gaps, strict=True):
        if rung["source"]:
            above = {
                "gap": found["gaps"][gap],
                "gap_name": GAPS[gap][0],
                "is_problem": gap in found["problems"],
            }
            name = SPLIT_NAMES[rung["split"]].capitalize()
            if rung["split"] == "dev" and found["eyeball_overfit"]:
                name = "Dev, blackbox only"
            rungs.append(rung | above | {"name": name})
    return rungs


def _reports(run: Run, reader: User) -> dict[str, Figures]:
    sheets = Sheet.objects.filter(split__run=run, kind=Sheet.Kind.ERRORS).select_related("split")
    stored = {sheet: stored_report(sheet, reader) for sheet in sheets}
    return {
        sheet.split.name: asdict(report)
        | {"sheet": sheet.id, "parts": [*map(asdict, group_conclusions(report))]}
        for sheet, report in stored.items()
        if report
    }


def _shares(reports: dict[str, Figures]) -> Figures | None:
    """Each category's share of the errors of train and train-dev, beside dev's."""
    names = [name for name in SPLIT_NAMES if name in reports and reports[name]["reviewed"]]
    if "dev" not in names or len(names) < 2:
        return None
    shares = {
        name: {each["id"]: each["share"] for each in reports[name]["categories"]} for name in names
    }

    def line(category: Figures) -> Figures:
        row = [shares[name].get(category["id"]) for name in names]
        before, now = (each and Estimate(**each) for each in row[-2:])
        gap = difference(now or None, before or None)
        return {
            "id": category["id"],
            "name": category["name"],
            "shares": row,
            "difference": gap and asdict(gap),
        }

    return {
        "sheets": [
            {"split": name} | {key: reports[name][key] for key in ("sheet", "provisional")}
            for name in names
        ],
        "results": [line(each) for each in reports["dev"]["categories"]],
    }


def _pipeline(run: Run, dev: Split | None, found: Figures) -> Figures | None:
    if not run.project.pipeline:
        return None
    stages: list[Figures] = [
        {"name": each["name"], "human_error": each["human_error"]}
        | {
            "error": (rate := stated(run.typed_errors.get(f"stage {each['id']}")))
            and rate.estimate.value
        }
        for each in run.project.pipeline
    ]
    pairs = [(each["error"], each["human_error"]) for each in stages]
    error, human = found["ladder"][2]["error_rate"], found["optimal_on_dev"] or found["optimal"]
    known = error and human and None not in (value for pair in pairs for value in pair)
    flawed = (
        pipeline_is_flawed(pairs, error["low"], human["error_rate"]["value"]) if known else None
    )
    # A run that was imported after the stages were set has not been checked.
    columns = [each["if_perfect"] for each in run.project.pipeline[:-1]]
    unusable = [why for name in columns if dev and (why := stage_column_problem(name, dev))]
    return {"stages": stages, "flawed": flawed, "unusable_columns": unusable}
