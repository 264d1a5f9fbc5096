"""A run's diagnosis. Sign-offs store it as JSON, so a change to its fields needs a migration."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from annotations.results.findings import GroupConclusion
from annotations.stats.diagnose.diagnosis import Gap, GapAnalysis
from annotations.stats.diagnose.framing import ClassMetrics, Coverage, RealMix, Residuals, Threshold
from annotations.stats.diagnose.learning_curves import Fit
from annotations.stats.intervals import Estimate

ErrorSource = Literal["imported", "typed", "hidden"]
ReachesTarget = Literal["already", "yes", "maybe", "no", "unknown"]


@dataclass(frozen=True)
class Rung:
    error_rate: Estimate | None
    examples: int | None
    split: str
    source: ErrorSource | None


@dataclass(frozen=True)
class Level:
    """A human level, typed in by an owner or measured by blind labelling."""

    error_rate: Estimate
    examples: int | None
    name: str
    on: Literal["dev", "train"]
    too_few: Annotated[bool, "Under 30 examples, so it stands for nothing"]
    measured: bool
    trial: Annotated[int | None, "Delete it to remove the level"]
    seen: Annotated[int, "Examples that they had worked on in a sheet"]


@dataclass(frozen=True)
class CurvePoint:
    size: int
    dev_error: float
    train_error: float | None


@dataclass(frozen=True)
class Curve:
    source: Literal["table", "runs"]
    points: list[CurvePoint]
    fit: Fit | None
    reaches: ReachesTarget
    answer: str


@dataclass(frozen=True)
class Ladder(GapAnalysis):
    """The errors from human level down to test: the part of a diagnosis that needs no worker."""

    target_is_stated: bool
    ladder: list[Rung]
    human_levels: list[Level]
    optimal: Level | None
    optimal_on_dev: Annotated[Level | None, "If each distribution has a level"]
    eyeball_overfit: bool | None
    curve: Curve | None


@dataclass(frozen=True)
class ShiftedValue:
    value: str
    train: float
    dev: float


@dataclass(frozen=True)
class ColumnShift:
    column: str
    shift: float
    values: list[ShiftedValue]


@dataclass(frozen=True)
class ComparedMedia:
    kind: str
    train: int
    dev: int
    errors_only: bool


@dataclass(frozen=True)
class Shifts:
    of: str
    results: list[ColumnShift]
    compared: list[str]
    media: ComparedMedia | None


@dataclass(frozen=True)
class WeightedClass(ClassMetrics):
    weight: float | None


@dataclass(frozen=True)
class LabelMetrics(ClassMetrics):
    threshold: Threshold | None


@dataclass(frozen=True)
class Imbalance:
    results: list[WeightedClass]
    imbalanced: bool
    majority: str
    baseline: Estimate | None
    weights_from: str
    real_mix: RealMix | None = None


@dataclass(frozen=True)
class Abstaining:
    ambiguous: Estimate | None
    coverage: list[Coverage] | None


@dataclass
class Framing:
    """Each check is None unless the data calls for it."""

    imbalance: Imbalance | None = None
    neutral: Abstaining | None = None
    labels: list[LabelMetrics] | None = None
    residuals: Residuals | None = None


@dataclass(frozen=True)
class Profile:
    """The part of a diagnosis that a worker computes from the run's open examples."""

    shifts: Shifts | None
    framing: Framing


@dataclass(frozen=True)
class SplitSheet:
    split: str
    sheet: int
    provisional: bool


@dataclass(frozen=True)
class CategoryShares:
    id: int
    name: str
    shares: list[Estimate | None]
    difference: Estimate | None


@dataclass(frozen=True)
class SharesBySplit:
    sheets: list[SplitSheet]
    results: list[CategoryShares]


@dataclass(frozen=True)
class Stage:
    """`if_perfect` names the column that has the final result once this stage and all before it
    are perfect. `id` is that of the stage's category, and lets the stage be renamed."""

    name: str
    needs: Sequence[str] = ()
    output: str | None = None
    if_perfect: str | None = None
    human_error: float | None = None
    id: int | None = None

    @property
    def error_key(self) -> str:
        """The key of the stage's own error in `Run.typed_errors`."""
        return f"stage {self.id}"


@dataclass(frozen=True)
class StageError:
    name: str
    human_error: float | None
    error: float | None


@dataclass(frozen=True)
class PipelineCheck:
    stages: list[StageError]
    flawed: bool | None
    unusable_columns: list[str]


@dataclass(frozen=True)
class Remedy:
    remedy: str
    cost: str


@dataclass(frozen=True)
class Remedies:
    gap: Gap
    name: str
    means: str
    remedies: list[Remedy]


@dataclass(frozen=True)
class Diagnosis(Ladder):
    """A part is None where the project has no data for it."""

    shifts: Shifts | None
    shares: SharesBySplit | None
    parts: Annotated[list[GroupConclusion], "The stages, and the search"]
    pipeline: PipelineCheck | None
    framing: Framing | None
    stale: Annotated[bool, "The figures from sheets are being updated"]
    headline: str
    notes: list[str]
    remedies: list[Remedies]


@dataclass(frozen=True)
class TrialProgress:
    id: int
    size: int
    answered: Annotated[int, "By you"]
    next: int | None


@dataclass(frozen=True)
class TrialItem:
    """An example to label blind. Its id is left out, because ids often contain the label."""

    position: int
    inputs: dict[str, str]
    answer: str | None
    image: str | None
    audio: str | None
