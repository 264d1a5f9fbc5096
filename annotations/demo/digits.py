"""Load the sample projects that show the other kinds of task, and their diagnoses."""

from typing import Any

from annotations import access
from annotations.actions.diagnose.diagnosis_inputs import set_expectations
from annotations.actions.diagnose.pipelines import set_pipeline, set_search_scores
from annotations.actions.imports.import_file import import_path
from annotations.actions.sheets.samples import open_sheet, set_note
from annotations.demo import DATA
from annotations.importing.options import ImportOptions
from annotations.models import Project, Sheet, User
from annotations.results.diagnose import Stage

CREDIT = "Pictures: handwritten digits by Alpaydin and Kaynak."


def load_digit_projects(user: User) -> None:
    def load(file: str, name: str, note: str, **options: Any) -> Project | None:
        name = f"Digits: {name} (demo)"
        if access.projects_of(user).filter(name=name).exists():
            return None
        media = None if file == "beam" else DATA / "digits.zip"
        [run] = import_path(
            user,
            DATA / f"{file}.parquet",
            ImportOptions(**options),
            project_name=name,
            run_name="v1",
            media=media,
        ).runs
        set_note(open_sheet(run, Sheet.Kind.ERRORS), f"{note} {CREDIT}")
        return run.project

    load("properties", "multilabel", "Diagnose has the best threshold for each label.")
    load("values", "regression", "Diagnose shows the residuals.", tolerance="0.5")
    if project := load(
        "beam", "beam search", "This model reads numbers with a beam of one.", task="text"
    ):
        set_search_scores(project, user, "reference_score", "returned_score")
    if project := load(
        "pipeline", "two stages", "The first stage was trained on too few pictures, on purpose."
    ):
        stages = [
            Stage("Find the angle", [], "angle", "if_upright"),
            Stage("Read", ["Find the angle"]),
        ]
        set_pipeline(project, user, stages)
        set_expectations(project, class_mix={str(digit): 0.1 for digit in range(10)})
