"""The scorer for the labels that people type, for a split or an audit."""

from functools import lru_cache

from annotations.errors import Refused
from annotations.models import Audit, Split
from annotations.store.tables import class_names
from annotations.task_kinds.base import TaskKind
from annotations.task_kinds.scorer import Scorer


def split_scorer(split: Split) -> Scorer:
    """Return a scorer that knows no sealed classes. A sealed split uses those of its run's dev."""
    shown = split if split.open_examples else split.run.splits.filter(name="dev").first()
    kind = split.task_kind
    folder = shown.folder if shown and shown.open_examples and kind.has_classes else None
    return _cached_scorer(folder, kind, split.implies_corrections)


def audit_scorer(audit: Audit) -> Scorer:
    """Return a scorer that also knows the audit's labels, and the new classes confirmed in it."""
    if audit.source is None:
        raise Refused("The run that this audit was drawn from has been deleted.")
    pairs = audit.items.values_list("label", "corrected_label").order_by().distinct()
    return split_scorer(audit.source).with_labels(sorted({text for pair in pairs for text in pair}))


@lru_cache(maxsize=16)
def _cached_scorer(folder: str | None, kind: TaskKind, implies_corrections: bool) -> Scorer:
    return Scorer(kind, class_names(folder) if folder else [], implies_corrections)
