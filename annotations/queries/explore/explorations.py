"""Read Explore's suggestions: slices, confusions and categories proposed from comments."""

from collections import Counter
from dataclasses import replace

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
from annotations.results import explorations
from annotations.results.explorations import Exploration, Proposal, SliceResult, Slices
from annotations.stats.explore.slices import Slice
from annotations.stats.findings.controls import likely_gain
from annotations.stats.intervals import Count, proportion
from annotations.store.tables import sheet_table
from annotations.task_kinds.score_columns import SCORE_COLUMN
from annotations.wording.sheets.conditions import describe_conditions

COLUMN_SAMPLE_ROWS = 500
# A group of comments counts as tagged, or as dismissed, once this share of its rows is.
HANDLED_SHARE = 0.8


def sliceable_inputs(split: Split) -> list[str]:
    """The inputs that a slice may use: not ids, and not the model's output under any name."""
    errors = sheet_table(split.folder, Sheet.Kind.ERRORS).table[:COLUMN_SAMPLE_ROWS]
    classes = set(errors["prediction"].to_pylist())
    barred = {split.media_column, split.task_kind.stated}
    barred.update(model_output_columns(split.run.project_id))

    def is_barred(name: str) -> bool:
        if name in barred or is_model_output(name) or guess_column([name], "id"):
            return True
        score = SCORE_COLUMN.fullmatch(name)
        if score and (score[1] in classes or split.task_kind.has_class_thresholds):
            return True
        copies = pc.equal(pc.utf8_trim(errors[INPUT_PREFIX + name], '" '), errors["prediction"])
        return len(classes) > 1 and (pc.mean(copies).as_py() or 0) > 0.9

    return [name for name in split.inputs if not is_barred(name)]


def can_compare_rows(split: Split) -> bool:
    """Whether the split has any input by which rows can be similar."""
    embedded = any("embed" in name.casefold() for name in split.inputs)
    has_content = split.media_kind or split.task_kind.has_free_text
    return bool(has_content or embedded or sliceable_inputs(split))


def stored_exploration(dev: Split) -> Exploration:
    return stored_analysis(AnalysisKey(dev.run.project_id, Kind.EXPLORATION, [dev.id]), Exploration)


def describe_slices(run: Run) -> Slices:
    dev = runs.dev_of(run)
    exploration, error_rate = stored_exploration(dev), error_rates.rate_for_ceilings(dev)
    categories = Category.objects.filter(project=run.project_id, group="", archived=False)
    rules = categories.filter(rule__isnull=False).values_list("id", "rule")
    category_ids = {describe_conditions(rule["conditions"]): pk for pk, rule in rules if rule}

    def describe(slice_: Slice) -> SliceResult:
        examples, errors = slice_.examples, slice_.errors
        of_errors = Count(errors, dev.open_errors)
        of_correct = Count(examples - errors, dev.open_examples - dev.open_errors)
        elsewhere = Count(dev.open_errors - errors, dev.open_examples - examples)
        name = describe_conditions(slice_.as_rule())
        return SliceResult(
            **vars(slice_),
            name=name,
            error_rate=proportion(Count(errors, examples)),
            error_rate_elsewhere=proportion(elsewhere),
            share=proportion(of_errors),
            gain=likely_gain(error_rate, of_errors, of_correct, seed=0),
            category=category_ids.get(name),
        )

    results, reasons = list(map(describe, exploration.slices)), dict(exploration.left_out)
    return Slices(len(results), results, exploration.searched, list(reasons), reasons)


def categories_to_join(sheet: Sheet) -> list[CategoryInfo]:
    """The categories that a group of comments can be added to."""
    return [each for each in sheet_categories(sheet) if not each["rule"]]


def category_proposals(sheet: Sheet, reader: User, dismissed: bool = False) -> list[Proposal]:
    """Groups of similar comments that have no category yet: the open or the dismissed ones."""
    check_owes_no_opinions(sheet.project_id, reader)
    if sheet.kind != Sheet.Kind.ERRORS or not sheet.rows.filter(comments__isnull=False).exists():
        return []
    key = AnalysisKey(sheet.project_id, Kind.NOTES, [sheet.split_id])
    groups = stored_analysis(key, explorations.CommentGroups).groups
    marks = all_marks(sheet, reader, max((group.positions[-1] + 1 for group in groups), default=0))
    proposals = []
    for group in groups:
        positions, enough = group.positions, HANDLED_SHARE * len(group.positions)
        rows = [marks[position] for position in positions if position in marks]
        tags = Counter(tag for row in rows for tag in row.tags if tag not in row.ruled)
        is_tagged = max(tags.values(), default=0) >= enough
        is_dismissed = sum(position in sheet.dismissed for position in positions) >= enough
        if len(positions) > 1 and not is_tagged and is_dismissed == dismissed:
            name = group.name[:NAME_LENGTH].rstrip(".!? ")
            examples = table_of(sheet).take(positions, ["example"])["example"].to_pylist()
            proposals.append(replace(group, name=name[:1].upper() + name[1:], examples=examples))
    return proposals
