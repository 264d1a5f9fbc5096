"""Checks of whether a run's dev set can be trusted."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from annotations.stats.compare.dev_size import ClassMix, DevSize
from annotations.stats.error_rates import Overfitting
from annotations.stats.intervals import Estimate


@dataclass(frozen=True)
class TrainOverlap:
    columns: list[str]
    count: int
    listed: list[str]


@dataclass(frozen=True)
class DataChecks:
    class_mix: Annotated[ClassMix | None, "Of dev and test"]
    overlap: Annotated[TrainOverlap | None, "Dev inputs that are in train too"]


@dataclass(frozen=True)
class RunErrorRates:
    run: int
    name: str
    eyeball: Estimate | None
    blackbox: Estimate | None
    overfitting: Overfitting | None


@dataclass(frozen=True)
class SizeCheck(DevSize):
    examples: int
    eyeball: int | None
    measured_against: Annotated[str | None, "Null if the disagreement is assumed"]


@dataclass(frozen=True)
class TestLook:
    run: str | None
    username: str
    time: datetime


@dataclass(frozen=True)
class DevSetReport(DataChecks):
    headline: str
    eyeball_fraction: float | None
    overfitting: Overfitting | None
    uneven_from_the_start: Annotated[bool, "The first run had such a gap"]
    history: list[RunErrorRates]
    size: SizeCheck | None
    test_looks: list[TestLook]
