"""Every label that a person types is read here: in a sheet, an audit or blind labelling."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import pyarrow as pa

from annotations.errors import Refused
from annotations.formats.values.lists import label_set, parse_list
from annotations.formats.values.storable import storable
from annotations.formats.values.typed_numbers import parse_number
from annotations.task_kinds.classes import class_namer
from annotations.task_kinds.rejudging import Rule, rejudge, respelled

TASKS_WITH_CLASSES = ("classification", "multilabel")


class LabelParser:
    """Reads labels for one split. `known` is its labels and predictions, as they are stored."""

    def __init__(self, task: str, rule: Rule, known: Iterable[str], has_two_classes: bool) -> None:
        self.task, self.rule, self.has_two_classes = task, rule, has_two_classes
        self.known = sorted({*known} - {""}) if task in TASKS_WITH_CLASSES else []
        self.classes = sorted({name for each in self.known for name in self._classes_in(each)})
        self._class_named = class_namer(self.classes, rule["case"])

    def also_knowing(self, labels: Iterable[str]) -> "LabelParser":
        return LabelParser(self.task, self.rule, [*self.known, *labels], self.has_two_classes)

    def parse(self, typed: str) -> str:
        """The label as the split spells it. A class that it lacks keeps its own spelling."""
        text = storable(typed).strip()
        if not text or self.task == "text":
            return text
        if self.task == "regression":
            number = parse_number(text.removesuffix("%"), "A label")
            return f"{number / 100 if text.endswith('%') else number:.15g}"
        if self.task == "multilabel":
            return label_set(map(self._class_named, parse_list(text)))
        return self._class_named(text)

    def read(self, typed: str) -> str | None:
        """Like `parse`, but None where that would refuse."""
        try:
            return self.parse(typed)
        except Refused:
            return None

    def new_classes(self, label: str) -> list[str]:
        named = map(self._class_named, self._classes_in(label))
        return [name for name in named if name not in self._class_set]

    def other_class(self, label: str) -> str | None:
        """With two classes, the right label of a mislabeled example can only be the other one."""
        if not self.has_two_classes or len(self.classes) != 2 or label not in self.classes:
            return None
        return self.classes[1 - self.classes.index(label)]

    def same(self, one: str, other: str) -> bool:
        first, second = self._respelled([one, other]).to_pylist()
        return bool(first == second)

    def wrong(self, labels: Sequence[str], predictions: Sequence[str]) -> list[bool]:
        """Which predictions are errors if these are the labels."""
        if not labels:
            return []
        flags = rejudge(self._respelled(labels), self._respelled(predictions), self.task, self.rule)
        return [bool(flag) for flag in flags]

    @cached_property
    def _class_set(self) -> frozenset[str]:
        return frozenset(self.classes)

    def _classes_in(self, label: str) -> list[str]:
        if self.task == "multilabel":
            return parse_list(label)
        return [label] if label and self.task == "classification" else []

    def _respelled(self, labels: Sequence[str]) -> pa.Array:
        if self.task in TASKS_WITH_CLASSES:
            return pa.array(map(self.parse, labels), pa.string())
        texts = pa.array(labels, pa.string())
        return respelled(texts, texts, texts, self.task, self.rule)[0]
