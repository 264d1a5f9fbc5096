"""A sheet's report. The field names are the keys in REST and in stored reports and sign-offs."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from annotations.results.objectives import MetricInfo
from annotations.stats.error_rates import Overfitting
from annotations.stats.findings.joint_ceilings import CauseId
from annotations.stats.findings.metric_ceilings import TermLosses
from annotations.stats.findings.ranking import Lead
from annotations.stats.findings.report import CategoryStats, SampleStats
from annotations.stats.intervals import Estimate

GroupName = Literal["stage", "search"]


@dataclass(frozen=True)
class MetricLosses:
    """The stored analysis of a whole dev split from which `MetricReport` is computed."""

    score: Estimate
    losses: list[TermLosses]


@dataclass(frozen=True)
class MetricCeiling:
    id: CauseId
    ceiling: Estimate | None


@dataclass(frozen=True)
class MetricReport(MetricInfo):
    unknown: Annotated[str | None, "Why there is no score"]
    score: Estimate | None
    ceilings: list[MetricCeiling]


@dataclass(frozen=True, kw_only=True)
class GroupReport:
    """How the errors divide among a pipeline's stages, or between a search and its scoring."""

    group: GroupName
    # The sign-offs of version 0.1.0 lack it.
    unassigned: Annotated[list[int], "Positions of the first 200 that have none"] = field(
        default_factory=list
    )
    provisional: bool
    sample: int
    reviewed: Annotated[int, "Sample rows that have one of its categories"]
    categories: list[CategoryStats]
    lead: Lead | None


@dataclass(frozen=True, kw_only=True)
class GroupConclusion(GroupReport):
    title: str
    answer: str


@dataclass(frozen=True, kw_only=True)
class ReportContent(SampleStats):
    """What is stored. Raise `Report.LAYOUT` and migrate sign-offs when it changes shape."""

    error_rate_of: str
    overfitting: Overfitting | None
    can_have_controls: bool
    metric: Annotated[MetricReport | None, "Unless the project optimises the error rate"]
    groups: Annotated[list[GroupReport], "The stages, and the search"]
    carried: Annotated[int, "Reviews that came from an earlier run"]

    @property
    def all_categories(self) -> list[CategoryStats]:
        return [*self.categories, *(each for group in self.groups for each in group.categories)]


@dataclass(frozen=True, kw_only=True)
class SheetReport(ReportContent):
    """A stored report, with the sheet's revision that it is of and whether it is out of date."""

    revision: int
    basis: Annotated[int, "Rises whenever the figures may have changed"]
    stale: bool
