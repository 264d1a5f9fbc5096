"""Load the sample projects."""

from typing import Any

import pandas as pd
import pyarrow.parquet as pq

from annotations import access
from annotations.actions.diagnose.diagnosis_inputs import set_curve, set_expectations
from annotations.actions.diagnose.pipelines import set_pipeline, set_search_scores
from annotations.actions.imports.import_file import import_path
from annotations.actions.sheets.categories import create_category
from annotations.actions.sheets.edit_kinds import Edit, SetCell, SetReviewed, SetVerdict
from annotations.actions.sheets.edits import apply_edits
from annotations.actions.sheets.samples import open_sheet, set_note
from annotations.demo import DATA
from annotations.importing.options import ImportOptions
from annotations.models import Cell, Project, Run, Sheet, User, Verdict
from annotations.queries.projects.runs import latest_run
from annotations.queries.sheets.marks import table_of
from annotations.results.diagnose import Stage

NAME = "Clothes classifier (demo)"
# The name and definition of each category, by its column in known.parquet.
CATEGORIES = {
    "blurry": ("Blurry", "Edges and details are smeared."),
    "dark": ("Too dark", "The outline is hard to see without raising the brightness."),
    "cropped": ("Odd crop", "Part of the item lies outside the picture."),
}
# The crowd's result on clean pictures, from the table of benchmarks in Fashion-MNIST's README.
HUMAN_LEVEL = {"name": "A crowd, as published", "error": 0.165, "examples": 1000, "on": "train"}
FILLED_IN_NOTE = (
    "Nobody tagged this sheet: the demo filled it in from the known blur, darkness, crops and "
    "swapped labels. Run v2 is yours to tag."
)
TO_TAG_NOTE = (
    "This run's sheet is yours to tag: press 1, 2 or 3 for what you see, then Enter. Run v1, in "
    "the menu at the top, has a finished sheet and findings. Pictures: Fashion-MNIST, by Zalando "
    "Research."
)
DIGITS_CREDIT = "Pictures: handwritten digits by Alpaydin and Kaynak."


def load_demo(user: User) -> Run:
    """Return the run that is left for the user to tag. A second call loads nothing."""
    if loaded := latest_run(access.projects_of(user).filter(name=NAME), "v2"):
        return loaded
    first = _import(user, "v1", NAME, "v1", "images.zip")
    for kind in Sheet.Kind:
        _fill_in(open_sheet(first, kind), user)
    set_curve(first, pd.read_csv(DATA / "curve.csv").to_dict("records"))  # type: ignore[arg-type]
    set_expectations(first.project, human_levels=[HUMAN_LEVEL])
    second = _import(user, "v2", NAME, "v2", "images.zip")
    _load_digit_projects(user)
    _fill_in(open_sheet(first, Sheet.Kind.ERRORS, "train_dev"), user)
    set_note(open_sheet(second, Sheet.Kind.ERRORS), TO_TAG_NOTE)
    return second


def _import(user: User, file: str, project: str, run: str, images: str, **options: Any) -> Run:
    path, parsed = DATA / f"{file}.parquet", ImportOptions(**options)
    media = DATA / images if images else None
    return import_path(user, path, parsed, project_name=project, run_name=run, media=media).runs[0]


def _fill_in(sheet: Sheet, user: User) -> None:
    if sheet.note:
        return
    project = sheet.project
    categories = {
        flaw: project.categories.filter(name=name).first()
        or create_category(project, user, name, definition=definition)
        for flaw, (name, definition) in CATEGORIES.items()
    }
    known = {row["id"]: row for row in pq.ParquetFile(DATA / "known.parquet").read().to_pylist()}
    edits: list[Edit] = []
    for row in table_of(sheet).records(range(sheet.sample), "example", "label"):
        # Outside dev, no picture was degraded and no label swapped.
        example, facts = row["example"], known.get(row["example"], {})
        edits += [SetCell(example, c.id, True) for flaw, c in categories.items() if facts.get(flaw)]
        if facts.get("true_label", row["label"]) != row["label"]:
            edits.append(SetVerdict(example, Verdict.Value.MISLABELED, facts["true_label"]))
        edits.append(SetReviewed(example, True))
    apply_edits(sheet, None, edits, origin=Cell.Origin.IMPORTED)
    set_note(sheet, FILLED_IN_NOTE)


def _load_digit_projects(user: User) -> None:
    """Load the small projects that show the other kinds of task, and their diagnoses."""

    def load(file: str, name: str, note: str, **options: Any) -> Project | None:
        name = f"Digits: {name} (demo)"
        if access.projects_of(user).filter(name=name).exists():
            return None
        run = _import(user, file, name, "v1", "" if file == "beam" else "digits.zip", **options)
        set_note(open_sheet(run, Sheet.Kind.ERRORS), f"{note} {DIGITS_CREDIT}")
        return run.project

    load("properties", "multilabel", "Diagnose has the best threshold for each label.")
    load("values", "regression", "Diagnose shows the residuals.", tolerance="0.5")
    note = "This model reads numbers with a beam of one."
    if project := load("beam", "beam search", note, task="text"):
        set_search_scores(project, user, "reference_score", "returned_score")
    note = "The first stage was trained on too few pictures, on purpose."
    if project := load("pipeline", "two stages", note):
        first = Stage("Find the angle", [], "angle", "if_upright")
        set_pipeline(project, user, [first, Stage("Read", [first.name])])
        set_expectations(project, class_mix={str(digit): 0.1 for digit in range(10)})
