"""A sheet's report: every figure that the totals row and Findings show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from annotations.stats.error_rates import ErrorRate
from annotations.stats.findings.controls import gain
from annotations.stats.findings.joint_ceilings import (
    MISLABELED,
    Causes,
    Joint,
    Overlap,
    Step,
    joint,
    order_of_fixes,
    overlaps,
)
from annotations.stats.findings.leaders import UNCATEGORISED, Leaders
from annotations.stats.findings.ranking import GainRanking, Lead, levers
from annotations.stats.findings.shares import Flags, Tags, count_of, sample_quality
from annotations.stats.intervals import Count, Estimate, product, proportion
from annotations.stats.labels.mislabels import Mislabels, Verdicts, mislabels, reasons_to_clean
from annotations.stats.sheets.agreement import Agreement, agreement


@dataclass(frozen=True)
class Votes:
    """Blind opinions, counted by row and category, and the rows on which they await settling."""

    yes: NDArray[np.int64]
    no: NDArray[np.int64]
    disputed: int


@dataclass(frozen=True)
class Sample:
    tags: Tags
    verdicts: Verdicts
    votes: Votes

    def causes(self, columns: Sequence[int]) -> Causes:
        """The rows checked for all these columns, with their ticks. Column −1 is wrong labels."""
        checked = np.column_stack([self.tags.checked, self.tags.reviewed])[:, columns]
        ticked = np.column_stack([self.tags.ticked, self.verdicts.wrong])[:, columns]
        everywhere = self.tags.everywhere
        return Causes(
            ticked[self.tags.reviewed & checked.all(axis=1)],
            {at: everywhere[column] for at, column in enumerate(columns) if column in everywhere},
        )


@dataclass(frozen=True)
class Setting:
    """What a report needs beside the samples. `categories` has each column's id, name and effort.

    `run_gap` is the difference in dev error between the project's two best runs. `among_correct`
    has, by category, a rule's answers on all the correct examples.
    """

    categories: Sequence[tuple[int, str, float | None]]
    error: ErrorRate | None
    run_gap: float | None = None
    seed: int = 0
    among_correct: Mapping[int, Flags] = field(default_factory=dict)


@dataclass(frozen=True)
class CategoryFigures:
    """`count` is every tick in the sample; `tagged` is those on the `checked` rows."""

    id: int
    name: str
    effort_days: float | None
    count: int
    tagged: int
    checked: int
    unknown: int
    by_rule: bool
    share: Estimate | None
    ceiling: Estimate | None
    error_at_best: Estimate | None
    control_share: Estimate | None
    gain: Estimate | None
    per_day: float | None
    agreement: Agreement


@dataclass(frozen=True, order=True)
class LeastAgreed:
    alpha: float
    name: str


@dataclass(frozen=True)
class Progress:
    sample: int
    reviewed: int
    complete: bool


@dataclass(frozen=True)
class Figures:
    """Whatever recommends, from `lead` on, is None or empty while the report is provisional.

    `lead` ranks the categories by share, `lead_with_labels` adds wrong labels if there are any,
    and `lead_per_day` ranks those that have an effort by points per day.
    """

    provisional: bool
    sample: int
    reviewed: int
    quality: str
    saturated: bool
    disputed: int
    least_agreed: LeastAgreed | None
    error_rate: Estimate | None
    controls: Progress | None
    categories: list[CategoryFigures]
    by_effort: list[int]
    mislabels: Mislabels
    uncategorised: Joint
    lead: Lead | None = None
    lead_with_labels: Lead | None = None
    lead_per_day: Lead | None = None
    levers: GainRanking | None = None
    reasons_to_clean: list[str] | None = None
    plan: Sequence[Step] = ()
    overlaps: Sequence[Overlap] = ()


def errors_report(errors: Sample, controls: Sample | None, setting: Setting) -> Figures:
    """Ranked by share, until a complete control sample puts the clear gains first."""
    figures = _described(errors, controls, setting)
    ranked = figures.categories
    gains = {each.id: each.gain for each in ranked}
    by_gain = figures.controls and figures.controls.complete and setting.error
    if by_gain:
        order = levers(gains, None).order
        ranked = sorted(ranked, key=lambda each: order.index(each.id))
    by_effort = sorted(ranked, key=lambda each: (each.per_day is None, -(each.per_day or 0)))
    figures = replace(figures, categories=ranked, by_effort=[each.id for each in by_effort])
    if figures.provisional:
        return figures
    if not figures.sample:
        return replace(figures, reasons_to_clean=[])
    return _with_recommendations(figures, errors, controls if by_gain else None, setting)


def _with_recommendations(
    figures: Figures, errors: Sample, controls: Sample | None, setting: Setting
) -> Figures:
    """`controls` is None unless the ranking is by likely gain."""
    ids = [category for category, *_ in setting.categories]
    causes = errors.causes([*range(len(ids)), -1])
    rules = {ids.index(of): answers for of, answers in setting.among_correct.items() if of in ids}
    among_controls = Causes(controls.tags.ticked, rules) if controls else None
    leaders = Leaders(ids, causes, among_controls, setting.seed)
    by_share = leaders.by_share()
    with_labels = leaders.by_share(MISLABELED) if figures.mislabels.tagged else None
    # The errors with no category may all belong to one that nobody has made yet.
    with_rest = leaders.by_share(MISLABELED, UNCATEGORISED) if with_labels else None
    labels_lead = with_rest is not None and with_rest.contenders == [MISLABELED]

    e = figures.error_rate.value if figures.error_rate else 0.0
    gains = {each.id: each.gain for each in figures.categories}
    estimates = {of: gain.value for of, gain in gains.items() if gain}
    per_day = {each.id: each.per_day for each in figures.categories if each.per_day is not None}
    days = {each.id: each.effort_days for each in figures.categories if each.effort_days}
    return replace(
        figures,
        lead=by_share,
        lead_with_labels=with_labels,
        levers=levers(gains, leaders.by_points(estimates, e, {})) if controls else None,
        lead_per_day=leaders.by_points(per_day, e, days),
        reasons_to_clean=reasons_to_clean(figures.mislabels, labels_lead, setting.run_gap),
        plan=order_of_fixes(causes, [*ids, MISLABELED], figures.error_rate),
        overlaps=overlaps(causes.ticked, [*ids, MISLABELED]),
    )


def choice_report(errors: Sample, setting: Setting, has_rule: bool) -> Figures:
    """For categories of which an error has exactly one.

    The rows that a rule could decide are no random part of the sample. So with one, a category
    counts only once every sample row has its answer.
    """
    tags = errors.tags
    chosen = np.asarray(tags.ticked.any(axis=1))
    answered = replace(
        tags,
        reviewed=chosen | has_rule,
        covered=np.full_like(tags.covered, not has_rule),
        cleared=tags.cleared | (chosen[:, None] & ~tags.ticked),
    )
    figures = errors_report(replace(errors, tags=answered), None, setting)
    return replace(figures, reviewed=int(chosen.sum()), provisional=not chosen.all())


def controls_report(controls: Sample, setting: Setting) -> Figures:
    """Shares among correct examples. They have no ceilings and recommend nothing."""
    shares = _described(controls, None, replace(setting, error=None))
    return replace(shares, error_rate=setting.error.estimate if setting.error else None)


def _described(errors: Sample, controls: Sample | None, setting: Setting) -> Figures:
    e = setting.error.estimate if setting.error else None
    columns = range(len(setting.categories))
    figures = [_category_figures(column, errors, controls, setting) for column in columns]
    progress, causes = _progress(errors), errors.causes([*columns, -1])
    alphas = [
        LeastAgreed(alpha, each.name)
        for each in figures
        if (alpha := each.agreement.alpha) is not None
    ]
    return Figures(
        provisional=not errors.tags.complete,
        sample=progress.sample,
        reviewed=progress.reviewed,
        quality=sample_quality(progress.reviewed),
        saturated=errors.tags.saturated,
        disputed=errors.votes.disputed,
        least_agreed=min(alphas, default=None),
        error_rate=e,
        controls=_progress(controls) if controls else None,
        categories=sorted(figures, key=lambda each: -each.share.value if each.share else 1),
        by_effort=[],
        mislabels=mislabels(
            setting.error, errors.verdicts, controls.verdicts if controls else None, setting.seed
        ),
        uncategorised=joint(Causes(causes.ticked.sum(axis=1, keepdims=True) == 0), e),
    )


def _progress(sample: Sample) -> Progress:
    rows = len(sample.tags.reviewed)
    return Progress(rows, int(sample.tags.reviewed.sum()), rows > 0 and sample.tags.complete)


def _category_figures(
    column: int, errors: Sample, controls: Sample | None, setting: Setting
) -> CategoryFigures:
    category, name, days = setting.categories[column]
    count = errors.tags.count(column)
    among_controls = controls.tags.count(column) if controls else Count(0, 0)
    if category in setting.among_correct:
        among_controls = count_of(setting.among_correct[category])
    e = setting.error.estimate if setting.error else None
    ceiling = product(e, proportion(count))
    likely = gain(setting.error, count, among_controls, setting.seed)
    worth = likely if controls and _progress(controls).complete else ceiling
    return CategoryFigures(
        id=category,
        name=name,
        effort_days=days,
        count=int(errors.tags.ticked[:, column].sum()),
        tagged=count.hits,
        checked=count.total,
        unknown=int(errors.tags.unknown[:, column].sum()),
        by_rule=column in errors.tags.everywhere,
        share=proportion(count),
        ceiling=ceiling,
        error_at_best=product(e, proportion(count.complement())),
        control_share=proportion(among_controls),
        gain=likely,
        per_day=worth.value / days if worth and days else None,
        agreement=agreement(errors.votes.yes[:, column], errors.votes.no[:, column]),
    )
