"""Free text: a prediction is right if it equals the label, or one of the label's answers."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.formats.values.lists import are_lists, parse_list
from annotations.stats.findings.shares import Flags
from annotations.task_kinds.base import ClassNamer, LabelSource, ParsedLabels, TaskKind


@dataclass(frozen=True)
class Text(TaskKind):
    # Whether a label is a list of right answers. None if the import did not decide it.
    answer_lists: bool | None = None

    name = "text"
    has_free_text = True

    def fitted_to(self, source: LabelSource) -> "Text":
        return replace(self, answer_lists=self._lists_answers(source.labels, source.predictions))

    def read(self, source: LabelSource) -> ParsedLabels:
        case = "but for" if self.case == "ignore" else "even in"
        explanation = f"An error is any difference in the text, {case} letter case."
        if self.answer_lists:
            explanation += " Any answer in a label's list is right."
        return ParsedLabels(source.labels, source.predictions, source.labelled, explanation)

    def normalize(self, texts: pa.Array, class_name: ClassNamer = str) -> pa.Array:
        trimmed = pc.utf8_normalize(pc.utf8_trim_whitespace(texts), "NFC")
        return pc.utf8_lower(trimmed) if self.case == "ignore" else trimmed

    def find_errors(self, labels: pa.Array, predictions: pa.Array) -> Flags:
        expected, actual = self.normalize(labels), self.normalize(predictions)
        wrong = np.array(pc.not_equal(expected, actual))
        if self._lists_answers(labels, predictions):
            pairs = zip(expected.to_pylist(), actual.to_pylist(), strict=True)
            wrong &= [answer not in parse_list(accepted) for accepted, answer in pairs]
        return wrong

    def _lists_answers(self, labels: pa.Array, predictions: pa.Array) -> bool:
        if self.answer_lists is None:
            return are_lists(labels) and not are_lists(predictions)
        return self.answer_lists
