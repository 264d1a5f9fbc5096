"""Results that only a worker can compute, since they read whole splits."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Max

from annotations.errors import Refused
from annotations.models import (
    Analysis,
    Comment,
    Objective,
    Project,
    Row,
    Run,
    Sheet,
    Split,
    Verdict,
)
from annotations.queries.pipelines import model_columns

Kind = Analysis.Kind


@dataclass(frozen=True)
class Wanted:
    """`splits` are the ids of those that it is about; none, if it is about the whole project."""

    project: int
    kind: str
    splits: Sequence[int] = ()

    @property
    def subject(self) -> str:
        return " ".join(map(str, self.splits))


class NotYet(Exception):
    """Whoever catches it has the analysis computed, and then asks again."""

    def __init__(self, wanted: Wanted) -> None:
        self.wanted = wanted


def figures_of(wanted: Wanted, even_if_stale: bool = False) -> dict[str, Any]:
    stored = Analysis.objects.filter(
        project=wanted.project, kind=wanted.kind, subject=wanted.subject
    ).first()
    if stored is None or not (even_if_stale or stored.basis == basis_of(wanted)):
        raise NotYet(wanted)
    if stored.figures is None:
        raise Refused(stored.refusal)
    return dict(stored.figures)


def basis_of(wanted: Wanted) -> str:
    """A digest of whatever could change the figures. The splits' own files never change."""
    parts: list[object] = [Analysis.LAYOUTS[wanted.kind]]
    objective = Objective.objects.filter(project=wanted.project).values_list("id")[:1]
    match wanted.kind:
        case Kind.COMPARISON | Kind.LEADERBOARD:
            runs = Run.objects.filter(project=wanted.project, splits__name="dev")
            runs = runs.filter(splits__in=wanted.splits) if wanted.splits else runs
            parts += [*objective, *runs.values_list("id", "name", "figures", "splits__examples")]
            parts += _state_of_labels(wanted.project)
        case Kind.LOSSES:
            sheets = Sheet.objects.filter(split=wanted.splits[0], kind=Sheet.Kind.ERRORS)
            parts += [*objective, *sheets.values_list("sample")]
        case Kind.NOTES:
            comments = Comment.objects.filter(row__sheet__split=wanted.splits[0])
            parts += comments.order_by("id").values_list("id", "text")
        case Kind.DATA_CHECKS | Kind.PROFILE:
            siblings = Split.objects.filter(run__splits=wanted.splits[0])
            parts += [*model_columns(wanted.project), *siblings.order_by("id").values_list("id")]
        case _:
            parts += model_columns(wanted.project)
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _state_of_labels(project_id: int) -> list[object]:
    """Verdicts and reviews matter only once there are corrections to apply."""
    project = Project.objects.get(id=project_id)
    if not project.corrections.filter(approved=True, audit=None).exists():
        return []
    verdicts = Verdict.objects.filter(example__project=project).aggregate(Count("id"), Max("id"))
    reviews = Row.objects.filter(sheet__project=project, reviewed=True)
    return [project.labels_revision, verdicts, reviews.aggregate(Count("id"), Max("reviewed_at"))]
