"""A comparison of two runs: a worker's stored counts, joined with the team's current tags."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from annotations.errors import Refused
from annotations.models import Run, Sheet, Split, User
from annotations.queries.compare.other_run import stored_comparison
from annotations.queries.findings import error_rates
from annotations.queries.findings.reports import read_sample
from annotations.queries.projects import runs
from annotations.queries.sheets.categories import sheet_categories
from annotations.queries.sheets.opinions import owes_opinions
from annotations.queries.sheets.rules import rule_answers
from annotations.results import comparisons as results
from annotations.stats.compare.comparison import fixed_errors, reversal
from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Count, Estimate, product, proportion
from annotations.store.tables import read_derived
from annotations.wording.compare.comparisons import with_sentences


def previous_run(run: Run) -> Run | None:
    """The run to compare with by default: the one before it, or for the first run, the next."""
    dev, devs = runs.dev_of(run), runs.devs_of(run.project_id)
    other = devs.filter(id__lt=dev.id).last() or devs.filter(id__gt=dev.id).first()
    return other.run if other else None


def needs_same_dev(*compared: Run) -> bool:
    """Whether the user must confirm that the runs cover the same dev set."""
    return any(runs.dev_of(run).errors_only for run in compared)


def compare(base_run: Run, other_run: Run, reader: User, same_dev: bool) -> results.Comparison:
    if needs_same_dev(base_run, other_run) and not same_dev:
        raise Refused(
            "A file of errors only does not say which examples its model got right. If both runs "
            "cover the same dev set, say so with the same-dev option."
        )
    splits = runs.dev_of(base_run), runs.dev_of(other_run)
    stored = stored_comparison(*splits)
    comparison = replace(stored.by_base[splits[0].id], changes=stored.changes)
    # What the team has tagged would bias a second opinion.
    if not owes_opinions(base_run.project_id, reader):
        base, other = (_ErrorSheet(split, stored.runs[split.id]) for split in splits)
        gains, risk = _category_gains(base, other), None
        lead = comparison.fixed - comparison.broken
        if lead and comparison.labels != "corrected":
            risk = _label_risk(base if lead > 0 else other, abs(lead))
        comparison = replace(comparison, categories=gains, reversal=risk)
    return with_sentences(comparison)


class _ErrorSheet:
    """One run's sheet of dev errors, with the other run's answer to each row."""

    def __init__(self, split: Split, stored: results.RunErrors) -> None:
        self.split, self.stored = split, stored
        self.sheet = split.sheets.get(kind=Sheet.Kind.ERRORS)

    @cached_property
    def error_rate(self) -> Estimate | None:
        rate = error_rates.rate_for_ceilings(self.split)
        return rate.estimate if rate else None

    def flags(self, column: str, every_row: bool = False) -> tuple[Flags, Flags]:
        """For each sample row: whether the column is true, and whether the row was compared."""
        values = read_derived(self.stored.rows)[column]
        values = values if every_row else values[: self.sheet.sample]
        return np.asarray(values.fill_null(False), bool), np.asarray(values.is_valid(), bool)

    def ceiling(self, tagged: Count) -> Estimate | None:
        return product(self.error_rate, proportion(tagged))


def _category_gains(base: _ErrorSheet, other: _ErrorSheet) -> results.CategoryGains:
    categories = [each for each in sheet_categories(base.sheet) if not each["group"]]
    # A rule whose columns the other run lacks has no ceiling there, and must not block the others.
    other_rules = rule_answers(other.sheet)
    other_ids = [
        each["id"] for each in categories if not each.get("rule") or each["id"] in other_rules
    ]
    tags = read_sample(base.sheet, [each["id"] for each in categories]).tags
    other_tags, rules = read_sample(other.sheet, other_ids).tags, rule_answers(base.sheet)
    is_fixed, compared = base.flags("other_right")
    all_fixed, all_compared = base.flags("other_right", every_row=True)
    gains = []
    for column, category in enumerate(categories):
        if by_rule := column in tags.rule_matches:
            rows = (rules[category["id"]] == 1, all_compared, all_fixed)
        else:
            rows = (tags.ticked[:, column], tags.checked[:, column] & compared, is_fixed)
        remaining = Count(0, 0)
        if category["id"] in other_ids:
            other_column = other_ids.index(category["id"])
            if other_tags.complete or other_column in other_tags.rule_matches:
                remaining = other_tags.count(other_column)
        if tags.count(column).hits or remaining.hits:
            gain = results.CategoryGain(
                **vars(fixed_errors(*rows, base.error_rate)),
                id=category["id"],
                name=category["name"],
                colour=category["colour"],
                by_rule=by_rule,
                promised=base.ceiling(tags.count(column)),
                left=other.ceiling(remaining) if remaining.total else None,
            )
            gains.append(gain)
    only_rules = bool(gains) and all(gain.by_rule for gain in gains)
    return results.CategoryGains(
        provisional=not (tags.complete or only_rules),
        results=sorted(gains, key=lambda gain: -gain.promised.value if gain.promised else 0),
        all=fixed_errors(compared, compared, is_fixed, base.error_rate),
    )


def _label_risk(loser: _ErrorSheet, lead: int) -> results.LabelRisk:
    verdicts = read_sample(loser.sheet, []).verdicts
    disagree, _ = loser.flags("disagree")
    # People review the striking rows first, so a partly reviewed sample is not a random one.
    counted = disagree & verdicts.reviewed.all()
    risk = reversal(lead, loser.stored.disagreements, verdicts.wrong[counted])
    return results.LabelRisk(**vars(risk), loser=loser.split.run.name, sheet=loser.sheet.id)
