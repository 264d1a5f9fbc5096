"""Compute the reports of a split's sheets from their marks."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

import numpy as np

from annotations.analyses.findings.metric_ceilings import metric_report
from annotations.models import Sheet, Split
from annotations.queries.analyses import AnalysisKey, AnalysisPending, Kind
from annotations.queries.findings import error_rates
from annotations.queries.findings.reports import read_sample
from annotations.queries.sheets.categories import CategoryInfo, applicable_to, project_categories
from annotations.queries.sheets.conditions import needs_measures
from annotations.queries.sheets.rules import evaluate_rule, rule_answers
from annotations.results.findings import GroupName, GroupReport, ReportContent
from annotations.stats.findings import report
from annotations.stats.findings.shares import SATURATION_WINDOW

# As many positions as fit in a link to the sheet.
MAX_UNASSIGNED = 200


def compute_reports(
    split: Split, sheets: list[Sheet]
) -> tuple[dict[Sheet, ReportContent], list[AnalysisKey]]:
    """Return each sheet's report, and the analyses that they still lack.

    A split's two sheets are computed together, since the errors' gains need the controls.
    """
    by_kind, pending = {sheet.kind: sheet for sheet in sheets}, []
    in_project = project_categories(split.run.project_id)
    rules = {each["id"]: each["rule"] for each in in_project if each["rule"] and not each["group"]}
    if any(needs_measures(rule["conditions"], split) for rule in rules.values()):
        pending.append(AnalysisKey(split.run.project_id, Kind.MEASURES, [split.id]))
    categories = applicable_to(by_kind.get(Sheet.Kind.ERRORS) or sheets[0], in_project)
    columns = _columns(categories, group="")
    ids = [category for category, *_ in columns]
    samples = {kind: read_sample(sheet, ids) for kind, sheet in by_kind.items()}

    rule_matches = {}
    for category in () if split.errors_only else rules.keys() & ids:
        if (answers := evaluate_rule(rules[category], "", split, Sheet.Kind.CORRECT)) is not None:
            rule_matches[category] = answers == 1
    error, run_gap = error_rates.rate_for_ceilings(split), error_rates.gap_between_best_runs(split)
    inputs = report.ReportInputs(columns, error, run_gap, rule_matches_in_correct=rule_matches)
    overfitting = error_rates.overfitting(split)

    reports = {}
    for kind, sheet in by_kind.items():
        metric, groups = None, []
        if kind == Sheet.Kind.ERRORS:
            stats = report.errors_report(samples[kind], samples.get(Sheet.Kind.CORRECT), inputs)
            groups = list(_group_reports(sheet, categories, inputs))
            try:
                metric = metric_report(split, samples[kind], ids)
            except AnalysisPending as missing:
                pending.append(missing.key)
        else:
            stats = report.controls_report(samples[kind], inputs)
        reviewed = sheet.rows.filter(reviewed=True, position__lt=sheet.sample)
        carried = reviewed.exclude(carried_from="").count()
        # Nobody looked at the carried rows, so they could not have brought a new category.
        saturated = stats.saturated and stats.reviewed - carried > SATURATION_WINDOW
        reports[sheet] = ReportContent(
            **vars(replace(stats, saturated=saturated)),
            error_rate_of="blackbox" if overfitting and overfitting.alarm else split.name,
            overfitting=overfitting,
            can_have_controls=split.open_examples > split.open_errors,
            metric=metric,
            groups=groups,
            carried=carried,
        )
    return reports, pending


def _columns(categories: list[CategoryInfo], group: str) -> list[tuple[int, str, float | None]]:
    in_group = (category for category in categories if category["group"] == group)
    return [(each["id"], each["name"], each["effort_days"]) for each in in_group]


def _group_reports(
    sheet: Sheet, categories: list[CategoryInfo], inputs: report.ReportInputs
) -> Iterator[GroupReport]:
    """Each group is reported apart, since its categories do not compete with the others."""
    for group in get_args(GroupName):
        if columns := _columns(categories, group):
            ids = [category for category, *_ in columns]
            sample, has_rule = read_sample(sheet, ids), bool(rule_answers(sheet).keys() & ids)
            stats = report.group_report(sample, replace(inputs, categories=columns), has_rule)
            unassigned = np.flatnonzero(~sample.tags.ticked.any(axis=1))
            yield GroupReport(
                group=group,
                unassigned=unassigned[:MAX_UNASSIGNED].tolist(),
                provisional=stats.provisional,
                sample=stats.sample,
                reviewed=stats.reviewed,
                categories=stats.categories,
                lead=stats.lead,
            )
