"""A run and a deleted item, as pages, commands and REST show them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from annotations.stats.intervals import Estimate


@dataclass(frozen=True)
class SplitSummary:
    """A number is None if it is unknown, or if the split is test and has not been revealed."""

    examples: int | None
    errors: int | None
    error_rate: Estimate | None


@dataclass(frozen=True)
class RunSummary:
    id: int
    project: int
    name: str
    sheet: int | None
    splits: dict[str, SplitSummary]
    figures: dict[str, float]
    errors_only: bool
    kept_sealed: Annotated[int, "Sealed by earlier imports, and still sealed"]
    unsealed: Annotated[int, "Sealed by earlier imports, and opened by this"]
    test_revealed: bool
    notes: list[str]
    labels: Literal["imported", "corrected"] = "imported"


@dataclass(frozen=True)
class TrashItem:
    id: int
    name: str
    run_of: Annotated[int | None, "For a run, its project"]
    kept_until: datetime
