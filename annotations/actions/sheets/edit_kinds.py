"""The edits. Each sets one thing on one row to a stated value."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class _Edit:
    """`blind` says whether the edit is part of a second opinion. None means either."""

    # Not in the repr, from which the checksums of stored receipts were made.
    blind: bool | None = field(default=None, kw_only=True, repr=False)


@dataclass(frozen=True)
class SetCell(_Edit):
    example: str
    category: int
    value: bool | None


@dataclass(frozen=True)
class SetVerdict(_Edit):
    example: str
    verdict: str | None
    corrected_label: str | None = None


@dataclass(frozen=True)
class SetComment(_Edit):
    """A new id adds a comment, a known one changes it, and empty text withdraws it."""

    example: str
    comment: str
    comment_id: str | None = None
    reply_to: str | None = None


@dataclass(frozen=True)
class SetReviewed(_Edit):
    """`covers` names the categories in view, by default all. `undo` forgets the first review."""

    example: str
    reviewed: bool
    covers: Sequence[int] | None = None
    undo: bool = False


@dataclass(frozen=True)
class SetSettled(_Edit):
    """Resolve a disagreement between opinions by keeping the sheet's tags."""

    example: str
    settled: bool


Edit = SetCell | SetVerdict | SetComment | SetReviewed | SetSettled
