from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from django.db.models import Q

from annotations.actions.locks import writing
from annotations.actions.operations.analyses import request_analysis
from annotations.actions.operations.jobs import queue_for_sheet
from annotations.analyses.findings.metric_ceilings import metric_ceilings
from annotations.models import Category, Job, Report, Sheet, Split
from annotations.queries.analyses import AnalysisKey, AnalysisPending, Kind
from annotations.queries.findings import error_rates
from annotations.queries.findings.reports import read_sample
from annotations.queries.sheets.categories import CategoryInfo, applicable_to, project_categories
from annotations.queries.sheets.conditions import needs_measures
from annotations.queries.sheets.rules import evaluate_rule, rule_answers
from annotations.stats.findings.report import (
    Sample,
    Setting,
    choice_report,
    controls_report,
    errors_report,
)
from annotations.stats.findings.shares import SATURATION_WINDOW

# As many positions as fit in a link to the sheet.
LISTED_ROWS = 200


def request_report(sheet: Sheet) -> Job:
    """The job that will bring the report up to date. Edits queue one, so it mostly exists."""
    coming = Job.objects.filter(
        sheet__split=sheet.split_id, kind=Job.Kind.REPORT, state__in=Job.UNFINISHED
    )
    if job := coming.first():
        return job
    with writing(sheet.project_id):
        return queue_for_sheet(sheet, Job.Kind.REPORT)


def compute_reports(split: Split) -> None:
    """Both of a split's sheets at once, since the controls feed the errors' figures."""
    # Revisions are read before the marks: a report may be newer than it says, but never older.
    sheets = {
        sheet.kind: sheet for sheet in Sheet.objects.filter(split=split).select_related("split")
    }
    if any(sheet.signed_off for sheet in sheets.values()):
        return
    basis = sum(sheet.revision for sheet in sheets.values())
    split.refresh_from_db(fields=["examples", "stated_error_rate", "measured"])
    every = project_categories(split.run.project_id)
    rules = {each["id"]: each["rule"] for each in every if each["rule"] and not each["group"]}
    if any(needs_measures(rule["conditions"], split) for rule in rules.values()):
        request_analysis(AnalysisKey(split.run.project_id, Kind.MEASURES, [split.id]))
    on_sheet = applicable_to(
        sheets.get(Sheet.Kind.ERRORS) or sheets[Sheet.Kind.CORRECT],
        every,
    )
    categories = _columns(on_sheet, group="")
    ids = [category for category, *_ in categories]
    samples = {kind: read_sample(sheet, ids) for kind, sheet in sheets.items()}

    overfitting = error_rates.overfitting(split)
    error = error_rates.rate_for_ceilings(split)
    setting = Setting(categories, error, error_rates.gap_between_best_runs(split))
    if not split.errors_only:
        met = {
            of: evaluate_rule(rules[of], "", split, Sheet.Kind.CORRECT) for of in rules.keys() & ids
        }
        answers = {of: each == 1 for of, each in met.items() if each is not None}
        setting = replace(setting, among_correct=answers)
    context = {
        "error_rate_of": "blackbox" if overfitting and overfitting.alarm else split.name,
        "overfitting": overfitting and asdict(overfitting),
        "can_have_controls": split.open_examples > split.open_errors,
    }
    for kind, sheet in sheets.items():
        carried = sheet.rows.filter(reviewed=True, position__lt=sheet.sample).exclude(
            carried_from=""
        )
        own: dict[str, Any] = {"metric": None, "groups": [], "carried": carried.count()}
        if kind == Sheet.Kind.ERRORS:
            figures = asdict(errors_report(samples[kind], samples.get("correct"), setting))
            own["metric"] = _in_the_metric(split, samples[kind], ids)
            own["groups"] = list(_groups(sheet, on_sheet, setting))
        else:
            figures = asdict(controls_report(samples[kind], setting))
        # Carried rows gave nobody the chance to see something new.
        figures["saturated"] &= figures["reviewed"] - own["carried"] > SATURATION_WINDOW
        save_report(sheet, basis, figures | context | own)


def _columns(categories: list[CategoryInfo], group: str) -> list[tuple[int, str, float | None]]:
    return [
        (each["id"], each["name"], each["effort_days"])
        for each in categories
        if each["group"] == group
    ]


def _groups(
    sheet: Sheet, categories: list[CategoryInfo], setting: Setting
) -> Iterator[dict[str, Any]]:
    """Each has a report of its own, since its parts do not compete with the other categories."""
    for group in Category.Group.values:
        if columns := _columns(categories, group):
            sample = read_sample(sheet, [category for category, *_ in columns])
            has_rule = any(category in rule_answers(sheet) for category, *_ in columns)
            figures = asdict(choice_report(sample, replace(setting, categories=columns), has_rule))
            kept = ("provisional", "sample", "reviewed", "categories", "lead")
            unassigned = np.flatnonzero(~sample.tags.ticked.any(axis=1))[:LISTED_ROWS].tolist()
            yield {"group": group, "unassigned": unassigned} | {key: figures[key] for key in kept}


def _in_the_metric(split: Split, sample: Sample, ids: list[int]) -> dict[str, Any] | None:
    """None until the other lane has read the whole split. It then asks for a new report."""
    try:
        return metric_ceilings(split, sample, ids)
    except AnalysisPending as missing:
        request_analysis(missing.key)
        return None


def save_report(sheet: Sheet, basis: int, figures: dict[str, object]) -> None:
    """An older result never replaces a newer one."""
    values = {
        "revision": sheet.revision,
        "basis": basis,
        "layout": Report.LAYOUT,
        "figures": figures,
    }
    stored = Report.objects.filter(sheet=sheet)
    with writing(sheet.project_id):
        if stored.filter(Q(basis__lt=basis) | ~Q(layout=Report.LAYOUT)).update(**values):
            return
        if not stored.exists() and Sheet.objects.filter(id=sheet.id).exists():
            Report.objects.create(sheet=sheet, **values)
