"""Validate the label that comes with the verdict “mislabeled”, in a sheet or an audit."""

from annotations.errors import Refused
from annotations.models import Verdict
from annotations.task_kinds.scorer import Scorer


def parse_correction(scorer: Scorer, verdict: str | None, typed: str, old_label: str) -> str | None:
    """Return the typed label in its stored form, or None if nothing was typed."""
    if not typed.strip():
        return None
    if verdict != Verdict.Value.MISLABELED:
        raise Refused("A corrected label goes with the verdict “mislabeled” only.")
    corrected = scorer.parse(typed)
    if scorer.normalize([corrected]) == scorer.normalize([old_label]):
        raise Refused(f"“{corrected}” is that example's label already.")
    return corrected
