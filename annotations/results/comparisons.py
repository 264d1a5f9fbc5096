"""A comparison of two runs, and the leaderboard of all runs.

A worker computes and stores the fields without a default. A query fills in the others, since they
depend on the team's tags or are sentences.
"""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from annotations.results.objectives import MetricInfo
from annotations.stats.compare import comparison
from annotations.stats.compare.comparison import FixedErrors, Paired
from annotations.stats.compare.ensemble import Ensemble
from annotations.stats.intervals import Estimate

DecidedOn = Literal["dev", "blackbox"]
LabelsUsed = Annotated[
    Literal["imported", "corrected", "withheld"], "Withheld: corrections do not apply yet"
]


@dataclass(frozen=True)
class ComparedRun:
    """`out` has the reasons why the run cannot be ranked, such as a missed threshold."""

    id: int
    name: str
    sheet: int
    examples: int | None
    error_rate: Estimate | None
    score: Estimate | None
    out: list[str]


@dataclass(frozen=True)
class MetricChange(MetricInfo):
    difference: Estimate | None
    verdict: comparison.ComparisonVerdict


@dataclass(frozen=True)
class ChangedExample:
    example: str
    old_label: str | None
    label: str | None


@dataclass(frozen=True)
class ChangedExamples:
    count: int
    listed: Annotated[list[ChangedExample], "Up to 50, from eyeball"]


@dataclass(frozen=True)
class CategoryGain(FixedErrors):
    """`promised` is the category's ceiling in the base run, and `left` that in the other run."""

    id: int
    name: str
    colour: str
    by_rule: Annotated[bool, "Counted on every eyeball error, not the sample"]
    promised: Estimate | None
    left: Estimate | None


@dataclass(frozen=True)
class CategoryGains:
    provisional: bool
    results: list[CategoryGain]
    all: FixedErrors


@dataclass(frozen=True)
class LabelRisk(comparison.Reversal):
    """Whether wrong labels among the losing run's errors could reverse the ranking."""

    loser: str
    sheet: int


@dataclass(frozen=True)
class Comparison(Paired):
    """The counts are of all of dev. `verdict` goes by the project's metric, on `decided_on`."""

    blackbox: Paired | None
    eyeball: comparison.Outcomes
    metric: MetricChange | None
    base: ComparedRun
    other: ComparedRun
    newer: Literal["base", "other"]
    decided_on: DecidedOn
    labels: LabelsUsed
    changes: dict[str, ChangedExamples] = field(default_factory=dict)
    categories: CategoryGains | None = None
    reversal: LabelRisk | None = None
    headline: str = ""
    basis: list[str] = field(default_factory=list)
    on_labels: str | None = None


@dataclass(frozen=True)
class RunErrors:
    """`rows` is the storage key of a table with the other run's answer to each eyeball error."""

    rows: str
    # Errors in all of dev on which the other run gave another answer.
    disagreements: int


@dataclass(frozen=True)
class StoredComparison:
    """Both directions of a comparison. `by_base` and `runs` are keyed by the dev splits' ids."""

    by_base: dict[int, Comparison]
    runs: dict[int, RunErrors]
    changes: dict[str, ChangedExamples]


@dataclass(frozen=True)
class LeaderboardRow:
    """`gap` is the difference from the leader. `satisficing` has a value for each threshold."""

    run: int
    name: str
    rank: int | None
    score: Estimate | None
    error_rate: Estimate | None
    gap: Estimate | None
    clearly_behind: bool | None
    satisficing: list[float | None]
    out: list[str]
    overfitted: bool = False


@dataclass(frozen=True)
class EnsembleResult(Ensemble):
    best: str
    answer: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Leaderboard:
    """`labels_of` names the run whose labels all runs are scored on."""

    examples: int
    decided_on: DecidedOn
    labels: LabelsUsed
    labels_of: str | None
    ensemble: EnsembleResult | None
    results: list[LeaderboardRow]
    count: int
    metric: MetricInfo
    headline: str = ""
    basis: str = ""
