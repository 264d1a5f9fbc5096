"""Read stored analyses. Only a worker can compute them, since they read whole splits."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import msgspec
from django.db.models import Count, Max

from annotations import models
from annotations.errors import Refused
from annotations.queries.diagnose.pipelines import model_output_columns

Kind = models.Analysis.Kind
Result = TypeVar("Result")


@dataclass(frozen=True)
class AnalysisKey:
    """Identifies an analysis. `splits` has split ids, and is empty for one of the whole project."""

    project: int
    kind: str
    splits: Sequence[int] = ()

    @property
    def subject(self) -> str:
        return " ".join(map(str, self.splits))


class AnalysisPending(Exception):
    """The analysis is missing or stale. The caller has it computed, and then asks again."""

    def __init__(self, key: AnalysisKey) -> None:
        self.key = key


def stored_analysis(key: AnalysisKey, shape: type[Result], even_if_stale: bool = False) -> Result:
    """Return the result as the dataclass `shape`, or raise `AnalysisPending` or `Refused`."""
    of_kind = models.Analysis.objects.filter(project=key.project, kind=key.kind)
    stored = of_kind.filter(subject=key.subject).first()
    if stored is None or not (even_if_stale or stored.basis == input_hash(key)):
        raise AnalysisPending(key)
    if stored.figures is None:
        raise Refused(stored.refusal)
    try:
        return msgspec.convert(stored.figures, shape, str_keys=True)
    except msgspec.ValidationError:
        if not even_if_stale:
            raise
        # An earlier release stored it in another shape, so it has to be computed again.
        return stored_analysis(key, shape)


def input_hash(key: AnalysisKey) -> str:
    """Hash everything that could change the result. The splits' own files never change."""
    parts: list[object] = [models.Analysis.VERSIONS[key.kind]]
    objective = models.Objective.objects.filter(project=key.project).values_list("id")[:1]
    match key.kind:
        case Kind.COMPARISON | Kind.LEADERBOARD:
            runs = models.Run.objects.filter(project=key.project, splits__name="dev")
            runs = runs.filter(splits__in=key.splits) if key.splits else runs
            parts += [*objective, *runs.values_list("id", "name", "figures", "splits__examples")]
            parts += _label_state(key.project)
        case Kind.LOSSES:
            sheets = models.Sheet.objects.filter(split=key.splits[0], kind=models.Sheet.Kind.ERRORS)
            parts += [*objective, *sheets.values_list("sample")]
        case Kind.NOTES:
            comments = models.Comment.objects.filter(row__sheet__split=key.splits[0])
            parts += comments.order_by("id").values_list("id", "text")
        case Kind.DATA_CHECKS | Kind.PROFILE:
            siblings = models.Split.objects.filter(run__splits=key.splits[0])
            parts += model_output_columns(key.project)
            parts += siblings.order_by("id").values_list("id")
        case _:
            parts += model_output_columns(key.project)
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _label_state(project_id: int) -> list[object]:
    """Verdicts and reviews matter only once there are corrections to apply."""
    project = models.Project.objects.get(id=project_id)
    if not project.corrections.filter(approved=True, audit=None).exists():
        return []
    verdicts = models.Verdict.objects.filter(example__project=project)
    reviews = models.Row.objects.filter(sheet__project=project, reviewed=True)
    review_state = reviews.aggregate(Count("id"), Max("reviewed_at"))
    return [project.labels_revision, verdicts.aggregate(Count("id"), Max("id")), review_state]
