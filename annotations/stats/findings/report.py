"""The statistics of a sheet's sample, which the totals row and the Findings page show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from annotations.stats.error_rates import ErrorRate
from annotations.stats.findings import joint_ceilings, shares
from annotations.stats.findings.controls import likely_gain
from annotations.stats.findings.joint_ceilings import MISLABELED, UNCATEGORISED, Causes
from annotations.stats.findings.ranking import GainRanking, Lead, Leaders, rank_by_gain
from annotations.stats.findings.shares import Flags, Tags, count_of, sample_quality
from annotations.stats.intervals import Count, Estimate, product, proportion
from annotations.stats.labels.mislabels import Mislabels, Verdicts, mislabels, reasons_to_clean
from annotations.stats.sheets.agreement import Agreement, agreement

# In `Sample.causes`, wrong labels come after the categories.
MISLABELED_COLUMN = -1


@dataclass(frozen=True)
class Votes:
    """Second opinions, counted by row and category, and the number of rows still in dispute."""

    yes: NDArray[np.int64]
    no: NDArray[np.int64]
    disputed: int


@dataclass(frozen=True)
class Sample:
    tags: Tags
    verdicts: Verdicts
    votes: Votes

    def causes(self, columns: Sequence[int]) -> Causes:
        """The ticks in these columns, on the rows that are checked for all of them."""
        checked = np.column_stack([self.tags.checked, self.tags.reviewed])[:, columns]
        ticked = np.column_stack([self.tags.ticked, self.verdicts.wrong])
        rows = self.tags.reviewed & checked.all(axis=1)
        return Causes(ticked[rows], self.tags.rule_matches).only(columns)


@dataclass(frozen=True)
class ReportInputs:
    """What a report needs apart from the samples.

    `categories` has each column's id, name and days of effort. `run_gap` is the difference in dev
    error between the project's two best runs. `rule_matches_in_correct` says, by category id,
    which of all the correct examples its rule matches.
    """

    categories: Sequence[tuple[int, str, float | None]]
    error: ErrorRate | None
    run_gap: float | None = None
    seed: int = 0
    rule_matches_in_correct: Mapping[int, Flags] = field(default_factory=dict)


@dataclass(frozen=True)
class CategoryStats:
    """`per_day` is its ceiling, or with complete controls its likely gain, per day of effort."""

    id: int
    name: str
    effort_days: float | None
    count: shares.TickCount
    tagged: shares.TaggedCount
    checked: int
    unknown: Annotated[int, "Reviewed rows that wait for a recheck"]
    by_rule: joint_ceilings.ByRule
    share: Estimate | None
    ceiling: Estimate | None
    error_at_best: Estimate | None
    control_share: Estimate | None
    gain: Estimate | None
    per_day: float | None
    agreement: Agreement


@dataclass(frozen=True, order=True)
class LeastAgreed:
    """The category with the lowest Krippendorff's alpha."""

    alpha: float
    name: str


@dataclass(frozen=True)
class Progress:
    sample: int
    reviewed: int
    complete: bool


@dataclass(frozen=True)
class SampleStats:
    """The fields from `lead` on are recommendations, and are empty while `provisional` is set."""

    provisional: bool
    sample: int
    reviewed: int
    quality: str
    saturated: Annotated[bool, "The last 20 rows brought no new category"]
    disputed: Annotated[int, "Rows whose opinions differ, not yet settled"]
    least_agreed: LeastAgreed | None
    error_rate: Estimate | None
    controls: Progress | None
    categories: list[CategoryStats]
    by_effort: list[int]
    mislabels: Mislabels
    uncategorised: joint_ceilings.JointCeiling
    lead: Annotated[Lead | None, "By share"] = None
    lead_with_labels: Annotated[Lead | None, "By share; 0 stands for wrong labels"] = None
    lead_per_day: Annotated[Lead | None, "By points per day of effort"] = None
    levers: GainRanking | None = None
    reasons_to_clean: list[str] | None = None
    plan: list[joint_ceilings.FixStep] = field(default_factory=list)
    overlaps: list[joint_ceilings.Overlap] = field(default_factory=list)

    @property
    def is_ranked_by_gain(self) -> bool:
        return bool(self.controls and self.controls.complete and self.error_rate)


def errors_report(errors: Sample, controls: Sample | None, inputs: ReportInputs) -> SampleStats:
    """Categories are ranked by share, or by likely gain once the controls are fully checked."""
    stats = _describe_sample(errors, controls, inputs)
    ranked = stats.categories
    if stats.is_ranked_by_gain:
        order = rank_by_gain({category.id: category.gain for category in ranked}, None).order
        ranked = sorted(ranked, key=lambda category: order.index(category.id))
    by_effort = sorted(ranked, key=lambda each: (each.per_day is None, -(each.per_day or 0)))
    stats = replace(stats, categories=ranked, by_effort=[category.id for category in by_effort])
    if stats.provisional:
        return stats
    if not stats.sample:
        return replace(stats, reasons_to_clean=[])
    return _add_recommendations(stats, errors, controls, inputs)


def group_report(errors: Sample, inputs: ReportInputs, has_rule: bool) -> SampleStats:
    """For a group of categories, such as stages, of which each error has exactly one.

    The rows that a rule could decide are not a random part of the sample. So if the group has a
    rule, its categories count only once every sample row has one.
    """
    tags = errors.tags
    assigned = np.asarray(tags.ticked.any(axis=1))
    answered = replace(
        tags,
        reviewed=assigned | has_rule,
        covered=np.full_like(tags.covered, not has_rule),
        cleared=tags.cleared | (assigned[:, None] & ~tags.ticked),
    )
    stats = errors_report(replace(errors, tags=answered), None, inputs)
    return replace(stats, reviewed=int(assigned.sum()), provisional=not assigned.all())


def controls_report(controls: Sample, inputs: ReportInputs) -> SampleStats:
    """The categories' shares of the correct examples, with no ceilings or recommendations."""
    stats = _describe_sample(controls, None, replace(inputs, error=None))
    return replace(stats, error_rate=inputs.error.estimate if inputs.error else None)


def _add_recommendations(
    stats: SampleStats, errors: Sample, controls: Sample | None, inputs: ReportInputs
) -> SampleStats:
    controls = controls if stats.is_ranked_by_gain else None
    ids = [category for category, *_ in inputs.categories]
    causes = errors.causes([*range(len(ids)), MISLABELED_COLUMN])
    matches = inputs.rule_matches_in_correct
    rules = {ids.index(category): matches[category] for category in matches if category in ids}
    control_causes = Causes(controls.tags.ticked, rules) if controls else None
    leaders = Leaders(ids, causes, control_causes, inputs.seed)
    by_share = leaders.by_share()
    with_labels = leaders.by_share(MISLABELED) if stats.mislabels.tagged else None
    # The errors with no category may all belong to one that nobody has made yet.
    with_rest = leaders.by_share(MISLABELED, UNCATEGORISED) if with_labels else None
    labels_lead = with_rest is not None and with_rest.contenders == [MISLABELED]

    e = stats.error_rate.value if stats.error_rate else 0.0
    gains = {each.id: each.gain for each in stats.categories}
    gain_values = {category: gain.value for category, gain in gains.items() if gain}
    per_day = {each.id: each.per_day for each in stats.categories if each.per_day is not None}
    days = {each.id: each.effort_days for each in stats.categories if each.effort_days}
    return replace(
        stats,
        lead=by_share,
        lead_with_labels=with_labels,
        levers=rank_by_gain(gains, leaders.by_points(gain_values, e, {})) if controls else None,
        lead_per_day=leaders.by_points(per_day, e, days),
        reasons_to_clean=reasons_to_clean(stats.mislabels, labels_lead, inputs.run_gap),
        plan=joint_ceilings.order_of_fixes(causes, [*ids, MISLABELED], stats.error_rate),
        overlaps=joint_ceilings.overlaps(causes.ticked, [*ids, MISLABELED]),
    )


def _describe_sample(errors: Sample, controls: Sample | None, inputs: ReportInputs) -> SampleStats:
    e = inputs.error.estimate if inputs.error else None
    columns = range(len(inputs.categories))
    categories = [_category_stats(column, errors, controls, inputs) for column in columns]
    progress, causes = _progress(errors), errors.causes([*columns, MISLABELED_COLUMN])
    uncategorised = Causes(causes.ticked.sum(axis=1, keepdims=True) == 0)
    alphas = [
        LeastAgreed(alpha, category.name)
        for category in categories
        if (alpha := category.agreement.alpha) is not None
    ]
    return SampleStats(
        provisional=not errors.tags.complete,
        sample=progress.sample,
        reviewed=progress.reviewed,
        quality=sample_quality(progress.reviewed),
        saturated=errors.tags.saturated,
        disputed=errors.votes.disputed,
        least_agreed=min(alphas, default=None),
        error_rate=e,
        controls=_progress(controls) if controls else None,
        categories=sorted(categories, key=lambda each: -each.share.value if each.share else 1),
        by_effort=[],
        mislabels=mislabels(
            inputs.error, errors.verdicts, controls.verdicts if controls else None, inputs.seed
        ),
        uncategorised=joint_ceilings.joint_ceiling(uncategorised, e),
    )


def _progress(sample: Sample) -> Progress:
    rows = len(sample.tags.reviewed)
    return Progress(rows, int(sample.tags.reviewed.sum()), rows > 0 and sample.tags.complete)


def _category_stats(
    column: int, errors: Sample, controls: Sample | None, inputs: ReportInputs
) -> CategoryStats:
    category, name, days = inputs.categories[column]
    count = errors.tags.count(column)
    control_count = controls.tags.count(column) if controls else Count(0, 0)
    if category in inputs.rule_matches_in_correct:
        control_count = count_of(inputs.rule_matches_in_correct[category])
    e = inputs.error.estimate if inputs.error else None
    ceiling = product(e, proportion(count))
    gain = likely_gain(inputs.error, count, control_count, inputs.seed)
    benefit = gain if controls and _progress(controls).complete else ceiling
    return CategoryStats(
        id=category,
        name=name,
        effort_days=days,
        count=int(errors.tags.ticked[:, column].sum()),
        tagged=count.hits,
        checked=count.total,
        unknown=int(errors.tags.unknown[:, column].sum()),
        by_rule=column in errors.tags.rule_matches,
        share=proportion(count),
        ceiling=ceiling,
        error_at_best=product(e, proportion(count.complement())),
        control_share=proportion(control_count),
        gain=gain,
        per_day=benefit.value / days if benefit and days else None,
        agreement=agreement(errors.votes.yes[:, column], errors.votes.no[:, column]),
    )
