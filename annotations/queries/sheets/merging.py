"""Which categories can be merged, and what a merge would do to a sheet's counts."""

from annotations.errors import Refused
from annotations.models import Category, Sheet, User
from annotations.queries.findings.reports import read_sample
from annotations.queries.sheets.opinions import check_owes_no_opinions
from annotations.stats.sheets.merging import MergePreview, counts_of, merged_tags


def check_can_merge_or_split(category: Category) -> None:
    category.refresh_from_db()
    if category.archived:
        raise Refused(f"“{category.name}” is archived, or has been merged.")
    if category.rule:
        raise Refused(f"“{category.name}” has a rule, so it cannot be merged or split.")


def check_can_merge(source: Category, target: Category) -> None:
    check_can_merge_or_split(source)
    check_can_merge_or_split(target)
    if source == target or source.project_id != target.project_id:
        raise Refused("A category can be merged only into another of the same project.")


def merge_preview(source: Category, target: Category, sheet: Sheet, reader: User) -> MergePreview:
    """The target's counts on this sheet: now, and after each kind of merge."""
    check_can_merge(source, target)
    if sheet.project_id != source.project_id:
        raise Refused(f"Sheet {sheet.id} is not in the project of “{source.name}”.")
    if sheet.signed_off:
        raise Refused("The sheet is signed off, so a merge does not change its figures.")
    check_owes_no_opinions(sheet.project_id, reader)
    tags = read_sample(sheet, [source.id, target.id]).tags
    same, widened = (counts_of(merged_tags(tags, widened), 0) for widened in (False, True))
    return MergePreview(counts_of(tags, 1), same, widened)
