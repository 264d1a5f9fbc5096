"""What Explore suggests: slices, confusions, similar rows and groups of similar comments."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Literal

from annotations.stats.explore.confusions import Confusions
from annotations.stats.explore.slices import Slice
from annotations.stats.intervals import Estimate


class LeftOut(StrEnum):
    """Why a column is not searched for slices. A rule can use any but the barred ones."""

    BARRED = "an id or the model's own output"
    GIVES_AWAY = "one condition on it tells right from wrong almost exactly"
    RESIDUAL = "the difference between prediction and label"
    SCORE = "looks like the model's confidence or a score of its answer"
    NO_VALUES = "a list, a code for each row, or the same everywhere"


@dataclass(frozen=True)
class Exploration:
    """`left_out` pairs each column that was not searched with the text of a `LeftOut`."""

    confusions: Confusions | None
    slices: list[Slice]
    searched: list[str]
    left_out: list[tuple[str, str]]


@dataclass(frozen=True)
class SliceResult(Slice):
    name: str
    error_rate: Estimate | None
    error_rate_elsewhere: Estimate | None
    share: Estimate | None
    gain: Estimate | None
    category: Annotated[int | None, "The rule made from it"]


@dataclass(frozen=True)
class Slices:
    count: int
    results: list[SliceResult]
    searched: list[str]
    left_out: list[str]
    why_left_out: Annotated[dict[str, str], "By column"]


@dataclass(frozen=True)
class RowVectors:
    """`vectors` is the storage key of a table of row vectors. `by` says how to compare them."""

    by: Literal["direction", "profile"]
    vectors: str


@dataclass(frozen=True)
class Proposal:
    """A group of similar comments, proposed as a category. A query fills in the `examples`."""

    name: str
    positions: list[int]
    comments: list[str]
    examples: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class CommentGroups:
    groups: list[Proposal]
