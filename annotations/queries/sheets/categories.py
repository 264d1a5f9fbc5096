"""The categories of a project and of a sheet."""

from typing import Any, TypedDict, cast

from annotations.models import Category, Sheet
from annotations.queries.sheets.rules import rule_applies


class CategoryInfo(TypedDict):
    """A category as REST gives it, and as a sheet's log and its sign-off store it."""

    id: int
    name: str
    definition: str
    idea: str
    effort_days: float | None
    colour: str
    archived: bool
    group: str
    rule: Any


def describe_category(category: Category) -> CategoryInfo:
    return cast(CategoryInfo, {key: getattr(category, key) for key in CategoryInfo.__annotations__})


def project_categories(project_id: int, archived: bool = False) -> list[CategoryInfo]:
    """Oldest first, so that their number keys do not change. A group stays together."""
    categories = Category.objects.filter(project_id=project_id, archived=archived, merged_into=None)
    described = [describe_category(category) for category in categories]
    first_id = {category["group"]: category["id"] for category in reversed(described)}

    def order(category: CategoryInfo) -> tuple[int, int]:
        group = category["group"]
        return (first_id[group], category["rule"]["place"]) if group else (category["id"], 0)

    return sorted(described, key=order)


def sheet_categories(sheet: Sheet) -> list[CategoryInfo]:
    if sheet.signed_off:
        return list(sheet.sign_off.categories)
    return applicable_to(sheet, project_categories(sheet.project_id))


def applicable_to(sheet: Sheet, categories: list[CategoryInfo]) -> list[CategoryInfo]:
    return [each for each in categories if rule_applies(each["group"], each["rule"], sheet)]
