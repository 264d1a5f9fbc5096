"""Accept or dismiss Explore's suggestions, and create categories with a rule."""

from collections.abc import Sequence
from itertools import chain, count
from typing import Any

from annotations.actions.locks import writing
from annotations.actions.projects.names import clean_name
from annotations.actions.sheets.categories import create_category, update_category
from annotations.actions.sheets.edit_kinds import SetCell
from annotations.actions.sheets.edits import apply_edits
from annotations.actions.sheets.revisions import log_sheet_change
from annotations.errors import Refused
from annotations.formats.values.dates import parse_date
from annotations.formats.values.storable import storable
from annotations.importing.columns import guess_column
from annotations.models import Category, Project, Sheet, User
from annotations.models.projects import NAME_LENGTH
from annotations.queries.explore.explorations import categories_to_join, sliceable_inputs
from annotations.queries.projects.runs import devs_of
from annotations.queries.sheets.conditions import OPS, Conditions, can_order, source_column
from annotations.queries.sheets.marks import table_of
from annotations.wording.sheets.conditions import describe_conditions


def create_rule_category(
    project: Project, author: User, conditions: Conditions, **fields: Any
) -> Category:
    """Create a category that needs no tagging, in any run that has the rule's columns."""
    if not 0 < len(conditions) <= 4:
        raise Refused("A rule has one to four conditions.")
    checked = [_validated_condition(project, **each) for each in conditions]
    if not fields.get("definition"):
        fields["definition"] = f"By rule: {describe_conditions(checked)}"[:2000]
    with writing(project.id):
        category = create_category(project, author, rule={"conditions": checked}, **fields)
        log_sheet_change(Sheet.objects.filter(project=project), author, {"rules": True})
    return category


def accept_slice(project: Project, author: User, conditions: Conditions) -> Category:
    """Return the slice's category, after restoring it if it is archived or else creating it."""
    with writing(project.id):
        existing = list(project.categories.filter(merged_into=None).order_by("archived", "id"))
        for category in existing:
            if category.rule == {"conditions": list(conditions)}:
                return update_category(category, author, archived=False)
        base_name = clean_name(describe_conditions(conditions)[:NAME_LENGTH], "category")
        names = chain([base_name], (f"{base_name[: NAME_LENGTH - 6]} ({n})" for n in count(2)))
        taken = {each.name.casefold() for each in existing}
        name = next(each for each in names if each.casefold() not in taken)
        return create_rule_category(project, author, conditions, name=name)


def accept_proposal(sheet: Sheet, author: User, name: str, examples: Sequence[str]) -> Category:
    """Create the category and tag those rows. Other reviewed rows then need a recheck."""
    with writing(sheet.project_id):
        category = create_category(sheet.project, author, name)
        return add_proposal_to(sheet, author, category.id, examples)


def add_proposal_to(
    sheet: Sheet, author: User, category_id: int, examples: Sequence[str]
) -> Category:
    """Tag those rows with an existing category."""
    with writing(sheet.project_id):
        if category_id not in {each["id"] for each in categories_to_join(sheet)}:
            raise Refused("Choose one of this sheet's categories that people tick, not a rule's.")
        apply_edits(sheet, author, [SetCell(example, category_id, True) for example in examples])
        return Category.objects.get(id=category_id)


def dismiss_proposal(sheet: Sheet, examples: Sequence[str], dismissed: bool = True) -> None:
    """Hide a proposal, or show it again. It also returns if enough other rows join its group."""
    positions = {position for position, _ in table_of(sheet).find(examples).values()}
    with writing(sheet.project_id):
        sheet.refresh_from_db(fields=["dismissed"])
        before = set(sheet.dismissed)
        sheet.dismissed = sorted(before | positions if dismissed else before - positions)
        sheet.save(update_fields=["dismissed"])


def _validated_condition(project: Project, column: str, op: str, value: Any) -> dict[str, Any]:
    is_number = type(value) in (int, float) and abs(value) < 1e300
    is_date, ordered = parse_date(value) is not None, OPS.get(op) in ("<", "≥")
    is_text = value is None or isinstance(value, str)
    if op not in OPS or not (is_number or is_date or (is_text and not ordered)):
        raise Refused(
            "A condition is = or ≠ with a text, a number or null for an empty cell, or < or ≥ with "
            "a number or a date such as 2024-10-27."
        )
    barred = Refused(
        f"“{column}” is an id or something that the model said, so no rule can use it."
    )
    devs = [dev for dev in devs_of(project.id).reverse() if source_column(column, dev) is not None]
    if not devs:
        # The import removed such columns from the inputs, so explain why they cannot be used.
        if any(guess_column([column], role) for role in ("id", "prediction", "confidence")):
            raise barred
        raise Refused(f"No run of the project has a column “{column}”.")
    if (source := source_column(column, devs[0])) and source not in sliceable_inputs(devs[0]):
        raise barred
    if ordered and not any(can_order(column, dev, is_date) for dev in devs):
        raise Refused(
            f"“{column}” holds no {'dates' if is_date else 'numbers'}, so “{OPS[op]} {value}” "
            "would match nothing. For text, use = or ≠."
        )
    value = storable(value) if isinstance(value, str) else value
    return {"column": column, "op": OPS[op], "value": value}
