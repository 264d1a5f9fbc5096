"""The preview of an import, which is stored as its job's result."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class SplitCounts:
    examples: int
    # None for test, whose errors are hidden until an owner reveals them.
    errors: int | None


@dataclass(frozen=True)
class ModelCounts:
    name: str | None
    task: str
    classes: int | None
    splits: dict[str, SplitCounts]


@dataclass
class Preview:
    """It is filled in as far as the file can be understood. `question` then says what stops it."""

    columns: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    # The role of each column that has one, by the column's name.
    roles: dict[str, str] = field(default_factory=dict)
    models: list[ModelCounts] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    question: str | None = None
    # The run names that this file cannot be imported under, each with the reason.
    taken_names: dict[str, str] = field(default_factory=dict)
