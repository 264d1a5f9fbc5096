"""Score labels or predictions that come from outside a split, by that split's rule for an error.

They may be typed by a person (a correction, an audit, blind labelling) or come from another run.
"""

from collections.abc import Iterable, Sequence

import pyarrow as pa

from annotations.errors import Refused
from annotations.formats.values.numbers import Texts, as_array
from annotations.formats.values.storable import storable
from annotations.task_kinds.base import TaskKind
from annotations.task_kinds.spellings import class_namer


class Scorer:
    """A task kind together with a split's class names, since each file spells its own way.

    `known` holds stored labels or predictions of the split, from which the classes are taken.
    """

    def __init__(
        self, kind: TaskKind, known: Iterable[str] | Texts, implies_corrections: bool = False
    ) -> None:
        self.kind, self._implies_corrections = kind, implies_corrections
        if not kind.has_classes:
            known = ()
        elif isinstance(known, Texts):
            known = known.unique().to_pylist()
        self._known = dict.fromkeys(filter(None, known))
        self._classes = dict.fromkeys(n for label in self._known for n in kind.classes_in(label))
        self.class_name = class_namer(self._classes, kind.case)

    @property
    def classes(self) -> list[str]:
        return sorted(self._classes)

    def with_labels(self, labels: Iterable[str]) -> "Scorer":
        """Return a scorer that knows the classes in these labels too."""
        new = [label for label in labels if label and label not in self._known]
        return Scorer(self.kind, [*self._known, *new], self._implies_corrections) if new else self

    def parse(self, typed: str) -> str:
        """Return a typed label in its stored form. A new class keeps the typed spelling."""
        text = storable(typed).strip()
        return text and self.kind.parse_label(text, self.class_name)

    def can_parse(self, typed: str) -> bool:
        try:
            return bool(self.parse(typed))
        except Refused:
            return False

    def new_classes(self, label: str) -> list[str]:
        """List the label's classes that the split does not have."""
        names = self.kind.classes_in(label) if label and self.kind.has_classes else []
        return [name for name in map(self.class_name, names) if name not in self._classes]

    def implied_correction(self, label: str) -> str | None:
        """Return the right label of a mislabeled example, if there is only one other class."""
        if not self._implies_corrections or len(self._classes) != 2 or label not in self._classes:
            return None
        return next(name for name in self._classes if name != label)

    def normalize(self, texts: Sequence[str] | Texts) -> pa.Array:
        """Rewrite labels or predictions so that those which mean the same are equal."""
        array = as_array(texts) if isinstance(texts, Texts) else pa.array(texts, pa.string())
        return self.kind.normalize(array, self.class_name)

    def align(self, other: Texts, own: Texts) -> tuple[pa.Array, pa.Array]:
        """Make another file's column comparable with one of this split's own."""
        # The import has already normalized the split's own class names.
        comparable = as_array(own) if self.kind.has_classes else self.normalize(own)
        return self.normalize(other), comparable

    def find_errors(self, labels: Sequence[str], predictions: Sequence[str]) -> list[bool]:
        """Flag the predictions that are wrong if these are the labels."""
        if not labels:
            return []
        # A new label may name a class that only the predictions have.
        scorer = self.with_labels(predictions)
        wrong = self.kind.find_errors(scorer.normalize(labels), scorer.normalize(predictions))
        return [bool(flag) for flag in wrong]
