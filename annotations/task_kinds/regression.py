"""Numbers: a prediction is right if it is within a tolerance of the label."""

import numpy as np
import pyarrow as pa

from annotations.errors import Refused
from annotations.formats.values.numbers import parse_floats, parse_numbers
from annotations.formats.values.typed_numbers import parse_number
from annotations.stats.findings.shares import Flags
from annotations.stats.metrics import Ratio
from annotations.task_kinds.base import ClassNamer, LabelSource, ParsedLabels, TaskKind
from annotations.task_kinds.score_columns import numbers_in


class Regression(TaskKind):
    name = "regression"
    metrics = (*TaskKind.metrics, "mae", "rmse")
    has_residuals = True
    can_vote = False

    def read(self, source: LabelSource) -> ParsedLabels:
        if self.tolerance is None:
            raise Refused("How far off is an error? Set the tolerance option, such as 0.5 or 10%.")
        labels = numbers_in(source.table, source.label_column, source.labelled)
        predictions = numbers_in(source.table, source.prediction_column, source.labelled)
        return ParsedLabels(
            source.labels,
            source.predictions,
            labelled=~np.isnan(labels),
            explanation=f"An error is a prediction more than {self.tolerance} from its label.",
            values=(pa.array(labels), pa.array(predictions)),
        )

    def parse_label(self, text: str, class_name: ClassNamer) -> str:
        number = parse_number(text.removesuffix("%"), "A label")
        return f"{number / 100 if text.endswith('%') else number:.15g}"

    def normalize(self, texts: pa.Array, class_name: ClassNamer) -> pa.Array:
        return parse_numbers(texts)[0].cast(pa.string()).fill_null("")

    def find_errors(self, labels: pa.Array, predictions: pa.Array) -> Flags:
        # There is no tolerance only if the file said which rows are wrong.
        tolerance = self.tolerance or "0"
        true, predicted = parse_floats(labels), parse_floats(predictions)
        amount = float(tolerance.removesuffix("%"))
        allowed = np.abs(true) * amount / 100 if tolerance.endswith("%") else amount
        # Without this allowance for rounding, 1.1 would be more than 0.1 from 1.
        return ~(np.abs(predicted - true) <= allowed + 1e-12 * np.maximum(np.abs(true), allowed))

    def ratios(self, labels: pa.Array, predictions: pa.Array) -> dict[str, Ratio]:
        errors = np.abs(parse_floats(predictions.cast(pa.string())) - parse_floats(labels))
        return {"mae": Ratio.mean(errors), "rmse": Ratio.mean(errors**2)}
