from annotations.errors import Refused
from annotations.models import Verdict
from annotations.task_kinds.scorer import Scorer


def parse_correction(parser: Scorer, verdict: str | None, typed: str, old_label: str) -> str | None:
    """The right label as it is stored, if one was typed."""
    if not typed.strip():
        return None
    if verdict != Verdict.Value.MISLABELED:
        raise Refused("A corrected label goes with the verdict “mislabeled” only.")
    corrected = parser.parse(typed)
    if parser.is_same_label(corrected, old_label):
        raise Refused(f"“{corrected}” is that example's label already.")
    return corrected
