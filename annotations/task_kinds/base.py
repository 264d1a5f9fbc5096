"""The interface that every task kind implements."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.formats.table import Table
from annotations.stats.findings.shares import Flags
from annotations.stats.metrics import Classes, Ratio

# Maps any spelling of a class to the class's name.
ClassNamer = Callable[[str], str]


@dataclass(frozen=True)
class LabelSource:
    """The part of an imported file that a task kind reads.

    `labels` and `predictions` hold the two columns as text. They are empty in rows that are not
    examples, and where the file has no such column.
    """

    table: Table
    label_column: str
    prediction_column: str
    labels: pa.Array
    predictions: pa.Array
    labelled: Flags
    # By class. The threshold for all other classes is under the empty name.
    thresholds: Mapping[str, float]
    positive_class: str | None


@dataclass(frozen=True)
class ParsedLabels:
    """A file's labels and predictions as the text to store. Only `labelled` rows are examples."""

    labels: pa.Array
    predictions: pa.Array
    labelled: Flags
    # Tells the user what counts as an error.
    explanation: str
    confidences: pa.Array | None = None
    merged_spellings: dict[str, str] = field(default_factory=dict)
    # What to pass to `find_errors` instead of the text, to avoid parsing it twice.
    values: tuple[pa.Array, pa.Array] | None = None


@dataclass(frozen=True)
class TaskKind(ABC):
    """Defines what a label, a prediction and an error are for one kind of task.

    The fields are the import's choices about what counts as an error, stored as `Split.rule`.
    """

    case: str | None = None
    tolerance: str | None = None
    # Truthy if the file said which rows are wrong, so that they cannot be scored again. It is
    # the name of the column that said so, if there was one.
    stated: str | bool = False

    # The value of the task option, as stored in `Split.task`.
    name: ClassVar[str]
    # Keys of `stats.metrics.METRICS`.
    metrics: ClassVar[tuple[str, ...]] = ("error_rate", "weighted_error")
    # Asks a person for an example's label.
    label_prompt: ClassVar[str] = "Its label"

    # Labels name classes, which can be listed, counted and spelled in several ways.
    has_classes: ClassVar[bool] = False
    # Each example has exactly one class, so examples can be grouped by their label.
    has_single_class: ClassVar[bool] = False
    has_confusions: ClassVar[bool] = False
    # Columns such as prob_cat are one probability distribution over the classes.
    has_class_probabilities: ClassVar[bool] = False
    # Columns such as prob_cat are independent scores, each with its own threshold.
    has_class_thresholds: ClassVar[bool] = False
    # Labels and predictions are numbers that can be subtracted.
    has_residuals: ClassVar[bool] = False
    # Any text can be a label, and labels can be compared by their words.
    has_free_text: ClassVar[bool] = False
    # Several models often give exactly the same answer, so a majority vote is meaningful.
    can_vote: ClassVar[bool] = True

    def fitted_to(self, source: LabelSource) -> "TaskKind":
        """Fill in the fields that depend on the whole file, so that any row can be scored alone."""
        return self

    @abstractmethod
    def read(self, source: LabelSource) -> ParsedLabels:
        """Parse the labels and predictions of an imported file, or raise `Refused`."""

    def can_predict_from_scores(self, source: LabelSource) -> bool:
        """Whether `read` can do without a prediction column, by using columns such as prob_cat."""
        return False

    def parse_label(self, text: str, class_name: ClassNamer) -> str:
        """Return the stored form of a label that a person typed, or raise `Refused`."""
        return text

    def normalize(self, texts: pa.Array, class_name: ClassNamer) -> pa.Array:
        """Rewrite labels or predictions so that those which mean the same are equal."""
        encoded = texts.dictionary_encode()
        distinct = encoded.dictionary.to_pylist()
        parsed = [text and self.parse_label(text, class_name) for text in distinct]
        return pa.array(parsed, pa.string()).take(encoded.indices)

    def find_errors(self, labels: pa.Array, predictions: pa.Array) -> Flags:
        """Flag the wrong predictions. Both arrays come from `read` or from `normalize`.

        This is the only definition of an error: imports, corrections and comparisons all call it.
        """
        return np.asarray(pc.not_equal(labels, predictions))

    def ratios(self, labels: pa.Array, predictions: pa.Array) -> dict[str, Ratio]:
        """Return each row's part in this kind's own metrics, by the metric's name."""
        return {}

    def implies_corrections(self, class_count: int) -> bool:
        """Whether the verdict “mislabeled” is enough to tell what the right label is."""
        return False

    def classes_in(self, label: str) -> list[str]:
        """List the classes that a stored label names."""
        return [label]

    def encode_classes(self, labels: pa.Array, predictions: pa.Array) -> Classes:
        """Encode each row's true and predicted classes, for metrics such as F1."""
        columns = [texts.dictionary_encode() for texts in (labels, predictions)]
        class_sets = [
            [sorted({*self.classes_in(text)} - {""}) for text in column.dictionary.to_pylist()]
            for column in columns
        ]
        names = sorted({name for sets in class_sets for classes in sets for name in classes})
        index_of = {name: index for index, name in enumerate(names)}

        def cells(sets: list[list[str]], column: pa.DictionaryArray) -> NDArray[np.int64]:
            indices = [[index_of[name] for name in classes] for classes in sets]
            per_row = pa.array(indices, pa.list_(pa.int64())).take(column.indices)
            rows = np.asarray(pc.list_parent_indices(per_row))
            return np.asarray(rows * len(names) + np.asarray(per_row.flatten()))

        return Classes(names, *map(cells, class_sets, columns))
