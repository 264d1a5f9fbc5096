"""The parser for the labels that people type, for a split or an audit."""

from functools import lru_cache

from annotations.errors import Refused
from annotations.models import Audit, Split
from annotations.store.tables import class_names
from annotations.task_kinds.typed_labels import TASKS_WITH_CLASSES, LabelParser


def label_parser(split: Split) -> LabelParser:
    """It knows open classes only: a sealed split borrows those of its run's dev split."""
    shown = split if split.open_examples else split.run.splits.filter(name="dev").first()
    has_classes = shown and shown.open_examples and split.task in TASKS_WITH_CLASSES
    folder = shown.folder if shown and has_classes else None
    return _parser(folder, split.task, tuple(split.rule.items()), split.class_count == 2)


def audit_label_parser(audit: Audit) -> LabelParser:
    """It also knows the labels that the audit shows, and the new classes confirmed in it."""
    if audit.source is None:
        raise Refused("The run that this audit was drawn from has been deleted.")
    shown = audit.items.values_list("label", "corrected_label").order_by().distinct()
    return label_parser(audit.source).also_knowing(label for pair in shown for label in pair)


@lru_cache(maxsize=16)
def _parser(
    folder: str | None, task: str, rule: tuple[tuple[str, object], ...], has_two_classes: bool
) -> LabelParser:
    return LabelParser(task, dict(rule), class_names(folder) if folder else [], has_two_classes)
