"""A project's objective: the metric to optimise, and the thresholds that a run must meet."""

from dataclasses import dataclass
from datetime import datetime

from annotations.stats.metrics import METRICS, Term, is_rate

BOUNDS = ("at_most", "at_least")


@dataclass(frozen=True)
class Constraint:
    """A threshold on a metric. The metric "figure" is a number that was imported with the run.

    `of` is the metric's class or column, or that number's name.
    """

    metric: str
    bound: str
    threshold: float
    of: str | None = None

    @property
    def is_rate(self) -> bool:
        return self.metric in METRICS and is_rate([Term(self.metric)])

    def is_met_by(self, value: float) -> bool:
        excess = (value - self.threshold) * (1 if self.bound == "at_most" else -1)
        # The tolerance keeps 0.1 + 0.2 from being over 0.3.
        return excess <= 1e-12 * abs(self.threshold)


@dataclass(frozen=True)
class ObjectiveSpec:
    """Runs that meet every `satisfice` constraint are ranked by the mean of `optimise`."""

    optimise: list[Term]
    satisfice: list[Constraint]

    @property
    def terms(self) -> list[Term]:
        return [*self.optimise, *(Term(limit.metric, limit.of) for limit in self.satisfice)]

    @property
    def columns(self) -> list[str]:
        """The input columns that weight an error rate."""
        return [term.of for term in self.terms if term.metric == "weighted_error" and term.of]

    @property
    def is_error_rate(self) -> bool:
        return all(term.metric == "error_rate" for term in self.optimise)


@dataclass(frozen=True)
class MetricInfo:
    """What a reader needs to name and format the optimised metric."""

    name: str
    is_rate: bool
    higher_is_better: bool


@dataclass(frozen=True)
class ObjectiveChange:
    objective: str
    reason: str
    username: str
    time: datetime


@dataclass(frozen=True)
class ObjectiveWithLog(ObjectiveSpec):
    log: list[ObjectiveChange]
