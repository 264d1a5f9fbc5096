"""Free text: a prediction is right if it equals the label, or one of the label's answers."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.formats.values.lists import are_lists, parse_list
from annotations.task_kinds.base import ClassNamer, Flags, LabelSource, ParsedLabels, TaskKind


class Text(TaskKind):
    name = "text"
    has_free_text = True

    def read(self, source: LabelSource) -> ParsedLabels:
        case = "but for" if self.case == "ignore" else "even in"
        explanation = f"An error is any difference in the text, {case} letter case."
        if _labels_list_answers(source.labels, source.predictions):
            explanation += " Any answer in a label's list is right."
        return ParsedLabels(source.labels, source.predictions, source.labelled, explanation)

    def normalize(self, texts: pa.Array, class_name: ClassNamer = str) -> pa.Array:
        trimmed = pc.utf8_normalize(pc.utf8_trim_whitespace(texts), "NFC")
        return pc.utf8_lower(trimmed) if self.case == "ignore" else trimmed

    def find_errors(self, labels: pa.Array, predictions: pa.Array) -> Flags:
        expected, actual = self.normalize(labels), self.normalize(predictions)
        wrong = np.array(pc.not_equal(expected, actual))
        if _labels_list_answers(labels, predictions):
            pairs = zip(expected.to_pylist(), actual.to_pylist(), strict=True)
            wrong &= [answer not in parse_list(accepted) for accepted, answer in pairs]
        return wrong


def _labels_list_answers(labels: pa.Array, predictions: pa.Array) -> bool:
    return are_lists(labels) and not are_lists(predictions)
