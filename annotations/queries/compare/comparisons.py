"""Two runs side by side: a worker's counts, joined with what the team has tagged since."""

from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np

from annotations.errors import Refused
from annotations.models import Run, Sheet, Split, User
from annotations.queries.compare.objectives import current_objective
from annotations.queries.compare.other_run import stored_comparison
from annotations.queries.findings import error_rates
from annotations.queries.findings.reports import read_sample
from annotations.queries.projects import runs
from annotations.queries.sheets.categories import sheet_categories
from annotations.queries.sheets.opinions import owes_opinions
from annotations.queries.sheets.rules import rule_answers
from annotations.stats.compare.comparison import delivery, reversal
from annotations.stats.findings.report import Sample
from annotations.stats.findings.shares import Flags
from annotations.stats.intervals import Estimate, product, proportion
from annotations.store.tables import read_derived
from annotations.wording.compare.comparisons import in_words
from annotations.wording.compare.objectives import (
    describe_metric,
)

SAME_DEV = (
    "A file of errors only does not say which examples its model got right. If both runs cover "
    "the same dev set, say so with the same-dev option."
)


def previous_run(run: Run) -> Run | None:
    """The one to compare with by default: that before it, or for the first run, the next."""
    dev, devs = runs.dev_of(run), runs.devs_of(run.project_id)
    other = devs.filter(id__lt=dev.id).last() or devs.filter(id__gt=dev.id).first()
    return other.run if other else None


def needs_same_dev(*compared: Run) -> bool:
    return any(runs.dev_of(run).errors_only for run in compared)


def compare(base_run: Run, other_run: Run, reader: User, same_dev: bool) -> dict[str, Any]:
    if needs_same_dev(base_run, other_run) and not same_dev:
        raise Refused(SAME_DEV)
    base, other = runs.dev_of(base_run), runs.dev_of(other_run)
    stored = stored_comparison(base, other)
    sides = [_Side(split, stored["runs"][str(split.id)]) for split in (base, other)]
    figures: dict[str, Any] = stored["from"][str(base.id)]
    decisive = figures["metric"] or (
        figures["blackbox"] if stored["decided_on"] == "blackbox" else figures
    )
    figures |= {
        "base": sides[0].described(),
        "other": sides[1].described(),
        "newer": "other" if other.id > base.id else "base",
        "metric": figures["metric"]
        and figures["metric"] | asdict(describe_metric(current_objective(base_run.project_id))),
        "verdict": decisive["verdict"],
        "decided_on": stored["decided_on"],
        "labels": stored["labels"],
        "changes": stored["changes"],
        "categories": None,
        "reversal": None,
    }
    if not owes_opinions(base_run.project_id, reader):
        lead = figures["fixed"] - figures["broken"]
        figures["categories"] = _categories(*sides)
        if lead and stored["labels"] != "corrected":
            figures["reversal"] = _reversal(sides[0] if lead > 0 else sides[1], abs(lead))
    return figures | in_words(figures)


class _Side:
    """One of the runs, with the sample of its sheet."""

    def __init__(self, split: Split, stored: dict[str, Any]) -> None:
        self.split, self.stored = split, stored
        self.sheet = split.sheets.get(kind=Sheet.Kind.ERRORS)

    def described(self) -> dict[str, Any]:
        own = {"id": self.split.run_id, "name": self.split.run.name, "sheet": self.sheet.id}
        own["examples"] = self.split.examples
        return own | {name: self.stored[name] for name in ("error_rate", "score", "out")}

    @cached_property
    def error(self) -> Estimate | None:
        rate = error_rates.rate_for_ceilings(self.split)
        return rate.estimate if rate else None

    def flags(self, column: str, every_row: bool = False) -> tuple[Flags, Flags]:
        """For each sample row: whether the column holds, and whether the row was compared."""
        values = read_derived(self.stored["rows"])[column]
        values = values if every_row else values[: self.sheet.sample]
        return np.asarray(values.fill_null(False), bool), np.asarray(values.is_valid(), bool)

    def ceiling(self, sample: Sample, column: int) -> dict[str, float] | None:
        found = product(self.error, proportion(sample.tags.count(column)))
        return asdict(found) if found else None


def _categories(base: _Side, other: _Side) -> dict[str, Any]:
    categories = [each for each in sheet_categories(base.sheet) if not each["group"]]
    ids = [each["id"] for each in categories]
    # A rule whose columns the other run lacks has no ceiling there, and must hold up no other.
    absent = {each["id"] for each in categories if each.get("rule")} - rule_answers(
        other.sheet
    ).keys()
    later = [each for each in ids if each not in absent]
    before, after = read_sample(base.sheet, ids), read_sample(other.sheet, later)
    tags, (fixed, compared) = before.tags, base.flags("other_right")
    rules, (all_fixed, all_compared) = (
        rule_answers(base.sheet),
        base.flags("other_right", every_row=True),
    )
    lines = []
    for at, category in enumerate(categories):
        if by_rule := at in tags.everywhere:
            found = delivery(rules[category["id"]] == 1, all_compared, all_fixed, base.error)
        else:
            found = delivery(tags.ticked[:, at], tags.checked[:, at] & compared, fixed, base.error)
        left, remains = None, False
        if category["id"] in later:
            there = later.index(category["id"])
            if after.tags.complete or there in after.tags.everywhere:
                left, remains = other.ceiling(after, there), after.tags.count(there).hits > 0
        if tags.count(at).hits or remains:
            lines.append(
                {name: category[name] for name in ("id", "name", "colour")}
                | asdict(found)
                | {"by_rule": by_rule, "promised": base.ceiling(before, at), "left": left}
            )
    only_rules = bool(lines) and all(line["by_rule"] for line in lines)
    return {
        "provisional": not (tags.complete or only_rules),
        "results": sorted(lines, key=lambda line: -(line["promised"] or {"value": 0})["value"]),
        "all": asdict(delivery(compared, compared, fixed, base.error)),
    }


def _reversal(loser: _Side, lead: int) -> dict[str, Any]:
    verdicts = read_sample(loser.sheet, []).verdicts
    disagree, _ = loser.flags("disagree")
    # People review the striking rows first, so a part of the sample is no random one.
    counted = disagree & verdicts.reviewed.all()
    found = reversal(lead, loser.stored["disagreements"], verdicts.wrong[counted])
    return asdict(found) | {"loser": loser.split.run.name, "sheet": loser.sheet.id}
