"""What a project optimises and satisfices, and the words for it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from annotations.models import Objective
from annotations.stats.metrics import METRICS, Term, higher_is_better, is_rate
from annotations.wording.numbers import amount, listed

NAMES = {
    "error_rate": "error rate",
    "macro_f1": "macro F1",
    "weighted_f1": "weighted F1",
    "precision": "precision of “{}”",
    "recall": "recall of “{}”",
    "weighted_error": "error weighted by “{}”",
    "mae": "MAE",
    "rmse": "RMSE",
    "figure": "{}",
}
BOUNDS = ("at_most", "at_least")


@dataclass(frozen=True)
class Limit:
    """A satisficing metric, or a `figure` that comes with the run, named by `of`."""

    metric: str
    bound: str
    threshold: float
    of: str | None = None

    @property
    def name(self) -> str:
        return NAMES[self.metric].format(self.of)

    @property
    def is_rate(self) -> bool:
        return self.metric in METRICS and is_rate([Term(self.metric)])

    @property
    def rule(self) -> str:
        return f"{self.bound.replace('_', ' ')} {self.written(self.threshold)}"

    def written(self, value: float) -> str:
        return f"{amount(100 * value)}%" if self.is_rate else amount(value)


@dataclass(frozen=True)
class ObjectiveSpec:
    optimise: list[Term]
    satisfice: list[Limit]

    @property
    def terms(self) -> list[Term]:
        return [*self.optimise, *(Term(each.metric, each.of) for each in self.satisfice)]

    @property
    def columns(self) -> list[str]:
        return [term.of for term in self.terms if term.metric == "weighted_error" and term.of]

    @property
    def is_error_rate(self) -> bool:
        return all(term.metric == "error_rate" for term in self.optimise)


def current_objective(project_id: int) -> ObjectiveSpec:
    chosen = Objective.objects.filter(project=project_id).first()
    return (
        objective_from_json(chosen.optimise, chosen.satisfice)
        if chosen
        else ObjectiveSpec([Term("error_rate")], [])
    )


def objective_from_json(
    optimise: list[dict[str, Any]], satisfice: list[dict[str, Any]]
) -> ObjectiveSpec:
    return ObjectiveSpec([Term(**each) for each in optimise], [Limit(**each) for each in satisfice])


def metric_name(terms: Sequence[Term]) -> str:
    names = [NAMES[term.metric].format(term.of) for term in terms]
    if len(terms) == 1:
        return names[0]
    parts = []
    for term, name in zip(terms, names, strict=True):
        flipped = higher_is_better(terms) and not higher_is_better([term])
        equal = len({each.weight for each in terms}) == 1
        parts.append(
            f"{'' if equal else f'{term.weight:g} × '}{f'(1 − {name})' if flipped else name}"
        )
    return f"mean of {listed(parts)}"


def describe_metric(aim: ObjectiveSpec) -> dict[str, Any]:
    return {
        "name": metric_name(aim.optimise),
        "is_rate": is_rate(aim.optimise),
        "higher_is_better": higher_is_better(aim.optimise),
    }


def in_words(aim: ObjectiveSpec) -> str:
    limits = [f"{each.name} {each.rule}" for each in aim.satisfice]
    return metric_name(aim.optimise) + (f", with {' and '.join(limits)}" if limits else "")


def describe_missed_threshold(limit: Limit, value: float) -> str | None:
    # The slack keeps 0.1 + 0.2 from being over 0.3.
    excess = (value - limit.threshold) * (1 if limit.bound == "at_most" else -1)
    if excess <= 1e-12 * abs(limit.threshold):
        return None
    return f"Its {limit.name} is {limit.written(value)}, and must be {limit.rule}."


def describe_objective(project_id: int) -> dict[str, Any]:
    aim = current_objective(project_id)
    log = Objective.objects.filter(project=project_id).select_related("user")
    return {
        "optimise": [asdict(term) for term in aim.optimise],
        "satisfice": [asdict(limit) for limit in aim.satisfice],
        "log": [
            {
                "objective": in_words(objective_from_json(each.optimise, each.satisfice)),
                "reason": each.reason,
                "username": each.user.username,
                "time": each.created_at,
            }
            for each in log
        ],
    }
