"""Categories that a rule fills in, from the columns of a split's open examples."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.formats.inputs.features import input_cells
from annotations.formats.values.numbers import parse_floats
from annotations.models import Category, Sheet, Split
from annotations.queries.diagnose.stage_results import right_if_perfect
from annotations.queries.sheets.conditions import can_evaluate, rows_matching
from annotations.stats.diagnose.attribution import UNKNOWN, search_at_fault, stage_at_fault
from annotations.store.tables import SheetTable, sheet_table

Rule = Mapping[str, Any]
# For each position: 1, 0, or UNKNOWN where the rule cannot tell.
Answers = NDArray[np.int8]


def rule_applies(group: str, rule: Rule | None, sheet: Sheet) -> bool:
    """A group applies only to errors. People can tag a stage even if its column is missing."""
    if group and sheet.kind != Sheet.Kind.ERRORS:
        return False
    if rule is None or group == Category.Group.STAGE:
        return True
    if group == Category.Group.SEARCH:
        return set(rule["columns"]) <= set(sheet.split.inputs)
    return can_evaluate(rule["conditions"], sheet.split)


def rule_answers(sheet: Sheet) -> dict[int, Answers]:
    """Each rule's answers by category, leaving out rules that answer no row."""
    categories: Iterable[Any] = (
        sheet.sign_off.categories
        if sheet.signed_off
        else Category.objects.filter(
            project=sheet.project_id, archived=False, rule__isnull=False
        ).values("id", "group", "rule")
    )
    by_category = {
        each["id"]: evaluate_rule(each["rule"], each["group"], sheet.split, sheet.kind)
        for each in categories
        if each["rule"] and rule_applies(each["group"], each["rule"], sheet)
    }
    return {category: answers for category, answers in by_category.items() if answers is not None}


def evaluate_rule(rule: Rule, group: str, split: Split, kind: str) -> Answers | None:
    table = sheet_table(split.folder, kind)
    key = json.dumps([group, rule], sort_keys=True)
    if key not in table.answers:
        if group:
            answers = _at_fault(table, split, group, rule)[:, rule["place"]]
        else:
            answers = rows_matching(rule["conditions"], split, kind).astype(np.int8)
        table.answers[key] = answers if (answers != UNKNOWN).any() else None
    return table.answers[key]


def _at_fault(table: SheetTable, split: Split, group: str, rule: Rule) -> Answers:
    rows = table.table

    def column(name: str) -> pa.Array:
        if name not in split.inputs:
            return pa.repeat("", len(rows))
        return input_cells(rows, name, split.typed_inputs)

    if not len(rows):
        return np.zeros((0, rule["place"] + 1), np.int8)
    if group == Category.Group.SEARCH:
        sign = 1 if rule["higher_is_better"] else -1
        reference, returned = (sign * _scores(column(name)) for name in rule["columns"])
        return search_at_fault(reference, returned)
    right = [right_if_perfect(name, table, split) for name in rule["columns"]]
    return stage_at_fault(np.column_stack(right))


def _scores(texts: pa.Array) -> NDArray[np.float64]:
    """An output that the scoring function rules out has a log probability of minus infinity."""
    words = pc.utf8_lower(texts)
    below = pc.match_substring_regex(words, "^-inf(inity)?$")
    above = pc.match_substring_regex(words, r"^\+?inf(inity)?$")
    return np.select([np.asarray(below), np.asarray(above)], [-1e300, 1e300], parse_floats(texts))
