"""Projects that are each large in one way."""

import io
from dataclasses import dataclass

import numpy as np
import pandas as pd
from PIL import Image

from tests.benchmarks.harness import predictions
from tests.support import files


@dataclass
class Shape:
    rows: int = 10_000
    classes: int = 0
    columns: int = 0
    text_copies: int = 1
    photos: int = 0
    categories: int = 6
    runs: int = 2
    edits: int = 0
    sample: int = 100

    def frame(self, run):
        """Return a run's predictions. All runs have the same examples, but different errors."""
        frame, rng = predictions(self.rows), np.random.default_rng(run)
        classes = self.classes or 3
        labels = np.random.default_rng(0).integers(classes, size=self.rows)
        wrong = (rng.random(self.rows) < 0.1) * rng.integers(1, classes, size=self.rows)
        names = np.array([f"class {n}" for n in range(classes)], object)
        extra = np.random.default_rng(0).random((self.columns, self.rows)).round(3)
        return frame.assign(
            label=names[labels],
            prediction=names[(labels + wrong) % classes],
            text=frame["text"] * self.text_copies,
            **({"image": [f"{n % self.photos}.jpg" for n in frame.index]} if self.photos else {}),
        ).join(pd.DataFrame(extra.T).add_prefix("column "))

    def media(self):
        """Return a zip of 12-megapixel photos, if the project has any."""

        def photo(seed):
            small = np.random.default_rng(seed).integers(256, size=(150, 200, 3), dtype=np.uint8)
            output = io.BytesIO()
            Image.fromarray(small).resize((4000, 3000), Image.BILINEAR).save(output, "JPEG")
            return output.getvalue()

        return self.photos and files.zipped({f"{n}.jpg": photo(n) for n in range(self.photos)})

    def build(self, rest):
        """Returns the tagged sheet of the newest run, and the id of the run before."""
        project, media, rng = rest.project(), self.media(), np.random.default_rng(0)
        contents = (self.frame(run).to_csv(index=False).encode() for run in range(1, self.runs + 1))
        sheets = [rest.sheet(content, project, media=media, eyeball="0.9") for content in contents]
        sheet = sheets[-1]
        rest.post(f"{sheet.path}draw/", size=self.sample)
        ids = sheet.ids()
        categories = [sheet.category(f"Cause {n}") for n in range(self.categories)]
        sheet.category("By mail", conditions=[{"column": "source", "op": "=", "value": "email"}])
        for category in categories:
            sheet.tag(rng.choice(ids, len(ids) // 5, replace=False), category)
        sheet.edit(*({"example": example, "comment": f"Seen on {example}"} for example in ids[::3]))
        sheet.judge(ids[:10], "mislabeled", corrected_label="other")
        sheet.review(ids)
        cells = [
            {"example": example, "category": category} for example in ids for category in categories
        ]
        for turn in range(self.edits // len(cells)):
            sheet.edit(*(cell | {"value": bool((n + turn) % 2)} for n, cell in enumerate(cells)))
        sheet.report()
        return sheet, sheets[-2].run


SHAPES = {
    "1k": Shape(rows=1_000),
    "100k": Shape(rows=100_000),
    "1M": Shape(rows=1_000_000),
    "classes": Shape(rows=100_000, classes=1_000),
    "columns": Shape(rows=20_000, columns=200),
    "texts": Shape(rows=5_000, text_copies=200),
    "photos": Shape(rows=1_000, photos=40),
    "categories": Shape(rows=100_000, categories=50, sample=1_000),
    "runs": Shape(runs=50),
    "log": Shape(rows=20_000, categories=10, sample=1_000, edits=1_000_000),
}
