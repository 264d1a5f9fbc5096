"""Create, rename and archive categories."""

from typing import Any

from annotations.actions.locks import writing
from annotations.actions.projects.events import log_event
from annotations.actions.projects.names import clean_name
from annotations.actions.sheets.revisions import log_sheet_change
from annotations.actions.sheets.rows import commit_across_sheets
from annotations.errors import Refused
from annotations.models import Category, Project, Sheet, User
from annotations.queries.sheets.categories import applicable_to, project_categories

MAX_CATEGORIES = 200


def create_category(project: Project, author: User | None, name: str, **fields: Any) -> Category:
    with writing(project.id):
        count = project.categories.count()
        if count >= MAX_CATEGORIES:
            raise Refused(f"A project can have {MAX_CATEGORIES} categories.")
        fields.setdefault("colour", Category.COLOURS[count % len(Category.COLOURS)])
        category = Category(project=project, name=name, **fields)
        save_category(category, author)
    return category


def update_category(category: Category, author: User, **fields: Any) -> Category:
    with writing(category.project_id):
        category.refresh_from_db()
        if category.merged_into_id:
            raise Refused(f"“{category.name}” has been merged into another category.")
        before = {"name": category.name, "archived": category.archived}
        renamed_or_archived = any(fields.get(name, old) != old for name, old in before.items())
        if category.group and renamed_or_archived:
            raise Refused(
                f"“{category.name}” belongs to the pipeline. Change that on the Diagnose page."
            )
        for field, value in fields.items():
            setattr(category, field, value)
        save_category(category, author)
        if category.name != before["name"]:
            renamed = f"renamed the category “{before['name']}” to “{category.name}”"
            log_event(category.project_id, author, renamed)
        if category.archived != before["archived"]:
            verb = "archived" if category.archived else "brought back"
            log_event(category.project_id, author, f"{verb} the category “{category.name}”")
            _log_archived_cells(category, author)
            if category.rule:
                sheets = Sheet.objects.filter(project=category.project_id)
                log_sheet_change(sheets, author, {"rules": True})
    return category


def save_category(category: Category, author: User | None) -> None:
    """Call it inside `writing`."""
    category.name = clean_name(category.name, "category")
    category.definition, category.idea = category.definition.strip(), category.idea.strip()
    others = Category.objects.filter(project=category.project_id, merged_into=None)
    for other in others.exclude(id=category.id):
        if other.name.casefold() == category.name.casefold():
            kind = "an archived category" if other.archived else "a category"
            raise Refused(f"There is already {kind} named “{other.name}”.")
    category.save()
    categories = project_categories(category.project_id)
    for sheet in Sheet.objects.filter(project=category.project_id).select_related("split"):
        log_sheet_change([sheet], author, {"categories": applicable_to(sheet, categories)})


def _log_archived_cells(category: Category, author: User) -> None:
    """An archived category's cells are left out of every row, so those rows have changed."""
    cells = category.cells.filter(value__isnull=False).select_related("row__sheet")
    change = {"category": category.id, "by": "archive"}
    changes = (
        (cell.row, change | {"value": None if category.archived else cell.value}) for cell in cells
    )
    commit_across_sheets(author, changes)
