"""What the machine suggests: slices, confusions and groups of comments."""

from dataclasses import asdict
from enum import StrEnum
from typing import Any

import pyarrow.compute as pc

from annotations.formats.inputs.identity import is_model_output
from annotations.formats.table import INPUT_PREFIX
from annotations.importing.columns import guess_column
from annotations.models import Category, Run, Sheet, Split, User
from annotations.models.projects import NAME_LENGTH
from annotations.queries.analyses import AnalysisKey, Kind, stored_analysis
from annotations.queries.diagnose.pipelines import model_output_columns
from annotations.queries.findings import error_rates
from annotations.queries.projects import runs
from annotations.queries.sheets.categories import CategoryInfo, sheet_categories
from annotations.queries.sheets.marks import all_marks, table_of
from annotations.queries.sheets.opinions import check_owes_no_opinions
from annotations.stats.findings.controls import gain
from annotations.stats.intervals import Count, proportion
from annotations.store.tables import sheet_table
from annotations.task_kinds.score_columns import SCORE_COLUMN
from annotations.wording.sheets.conditions import describe_conditions

ROWS_TO_JUDGE_COLUMNS_BY = 500
ALREADY_TAGGED = 0.8


class LeftOut(StrEnum):
    """Why a column is not searched. A rule can use any but the barred ones."""

    BARRED = "an id or the model's own output"
    GIVES_AWAY = "one condition on it tells right from wrong almost exactly"
    RESIDUAL = "the difference between prediction and label"
    SCORE = "looks like the model's confidence or a score of its answer"
    NO_VALUES = "a list, a code for each row, or the same everywhere"


def sliceable_inputs(split: Split) -> list[str]:
    """Never the prediction, its scores or whether it was right, under whatever name."""
    errors = sheet_table(split.folder, Sheet.Kind.ERRORS).table[:ROWS_TO_JUDGE_COLUMNS_BY]
    classes = set(errors["prediction"].to_pylist())
    scores = {
        name
        for name in split.inputs
        if (match := SCORE_COLUMN.fullmatch(name))
        and (match[1] in classes or split.task == "multilabel")
    }
    hidden = {
        split.media_column,
        split.rule["stated"],
        *scores,
        *model_output_columns(split.run.project_id),
    }

    def copies_prediction(name: str) -> bool:
        cells = pc.utf8_trim(errors[INPUT_PREFIX + name], '" ')
        return (
            len(classes) > 1 and (pc.mean(pc.equal(cells, errors["prediction"])).as_py() or 0) > 0.9
        )

    return [
        name
        for name in split.inputs
        if not (
            name in hidden
            or is_model_output(name)
            or guess_column([name], "id")
            or copies_prediction(name)
        )
    ]


def has_likeness(split: Split) -> bool:
    """Whether there is anything to compare its rows by."""
    embedded = any("embed" in name.casefold() for name in split.inputs)
    return bool(split.media_kind or split.task == "text" or embedded or sliceable_inputs(split))


def stored_exploration(dev: Split) -> dict[str, Any]:
    return stored_analysis(
        AnalysisKey(dev.run.project_id, Kind.EXPLORATION, [dev.id]), dict[str, Any]
    )


def describe_slices(run: Run) -> dict[str, Any]:
    dev = runs.dev_of(run)
    found, error = stored_exploration(dev), error_rates.rate_for_ceilings(dev)
    rules = Category.objects.filter(
        project=run.project_id, group="", archived=False, rule__isnull=False
    )
    made = {
        describe_conditions(rule["conditions"]): of
        for of, rule in rules.values_list("id", "rule")
        if rule
    }

    def described(conditions: list[dict[str, Any]], examples: int, errors: int) -> dict[str, Any]:
        among_errors = Count(errors, dev.open_errors)
        among_correct = Count(examples - errors, dev.open_examples - dev.open_errors)
        rates = {
            "error_rate": proportion(Count(errors, examples)),
            "error_rate_elsewhere": proportion(
                Count(dev.open_errors - errors, dev.open_examples - examples)
            ),
            "share": proportion(among_errors),
            "gain": gain(error, among_errors, among_correct, seed=0),
        }
        name = describe_conditions(conditions)
        counts = {"conditions": conditions, "name": name, "examples": examples, "errors": errors}
        return (
            counts
            | {key: each and asdict(each) for key, each in rates.items()}
            | {"category": made.get(name)}
        )

    results = [described(**each) for each in found["slices"]]
    return {
        "count": len(results),
        "results": results,
        "searched": found["searched"],
        "left_out": [name for name, _ in found["left_out"]],
        "why_left_out": dict(found["left_out"]),
    }


def categories_to_join(sheet: Sheet) -> list[CategoryInfo]:
    """Those that a group of comments can be added to."""
    return [each for each in sheet_categories(sheet) if not each["rule"]]


def category_proposals(sheet: Sheet, reader: User, dismissed: bool = False) -> list[dict[str, Any]]:
    """Groups of like comments that no category has yet: the open ones, or the dismissed ones."""
    check_owes_no_opinions(sheet.project_id, reader)
    if sheet.kind != Sheet.Kind.ERRORS or not sheet.rows.filter(comments__isnull=False).exists():
        return []
    groups = stored_analysis(
        AnalysisKey(sheet.project_id, Kind.NOTES, [sheet.split_id]), dict[str, Any]
    )["groups"]
    marks = all_marks(sheet, reader, max((each["positions"][-1] + 1 for each in groups), default=0))
    proposals = []
    for group in groups:
        places = group["positions"]
        tags = [
            of for at in places if at in marks for of in marks[at].tags if of not in marks[at].ruled
        ]
        tagged = max(map(tags.count, set(tags)), default=0) >= ALREADY_TAGGED * len(places)
        is_dismissed = sum(at in sheet.dismissed for at in places) >= ALREADY_TAGGED * len(places)
        if len(places) > 1 and not tagged and is_dismissed == dismissed:
            name = group["name"][:NAME_LENGTH].rstrip(".!? ")
            examples = table_of(sheet).take(places, ["example"])["example"].to_pylist()
            proposals.append(group | {"name": name[:1].upper() + name[1:], "examples": examples})
    return proposals
