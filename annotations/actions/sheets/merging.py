"""Merge two categories, or split one. Tags keep their authors, and unchecked rows stay so."""

from collections.abc import Sequence

from annotations.actions.locks import writing
from annotations.actions.projects.events import log_event
from annotations.actions.sheets.categories import create_category, save_category
from annotations.actions.sheets.revisions import check_not_signed_off
from annotations.actions.sheets.rows import commit_across_sheets, upsert
from annotations.errors import Refused
from annotations.models import Category, Cell, Opinion, Row, Sheet, User
from annotations.queries.sheets.marks import table_of, withheld_rows
from annotations.queries.sheets.merging import check_can_merge, check_can_merge_or_split
from annotations.stats.sheets.merging import Answer, merged_answer


def merge_categories(
    source: Category, target: Category, author: User, widened: bool = False
) -> None:
    """`stats.sheets.merging` has the rule for each row.

    The source keeps a hidden tick only where the target's tick came from it alone. An outdated
    tab can then remove that tick, and no other.
    """
    with writing(source.project_id):
        check_can_merge(source, target)
        changes = _RowChanges(source.project_id, [source, target], "merge")
        for row in changes.rows:
            in_source, in_target = changes.answer(row, source), changes.answer(row, target)
            merged = merged_answer(in_source, in_target, widened)
            copied_from = source if merged.value else None
            changes.set_cell(row, target, merged.value, copied_from)
            changes.set_covered(row, target, merged.covered)
            if in_target.value:
                changes.set_cell(row, source, None)
            else:
                changes.hide_cell(row, source)
        opinions = list(Opinion.objects.filter(row__example__project=source.project_id))
        for opinion in opinions:
            _merge_opinion(opinion, source.id, target.id, widened)
        Opinion.objects.bulk_update(opinions, ["tags", "covers"], batch_size=200)
        source.archived, source.merged_into, source.widened = True, target, widened
        save_category(source, author)
        changes.commit(author)
        event = f"merged the category “{source.name}” into “{target.name}”"
        log_event(source.project_id, author, event)


def _merge_opinion(opinion: Opinion, source: int, target: int, widened: bool) -> None:
    in_source, in_target = (
        Answer(category in opinion.tags or None, category in (opinion.covers or ()))
        for category in (source, target)
    )
    merged = merged_answer(in_source, in_target, widened)

    def replaced(ids: list[int], with_target: bool) -> list[int]:
        return sorted({*ids} - {source, target} | ({target} if with_target else set()))

    opinion.tags = replaced(opinion.tags, bool(merged.value))
    if opinion.covers is not None:
        opinion.covers = replaced(opinion.covers, merged.covered)


def split_category(
    source: Category, author: User, name: str, sheet: Sheet, examples: Sequence[str]
) -> Category:
    """The new category is a part of the old, so a row without the old is without the new too.

    On other sheets, nobody has said which part a tagged row is in, so those wait for a recheck.
    """
    with writing(source.project_id):
        check_can_merge_or_split(source)
        check_not_signed_off(sheet)
        if withheld_rows(sheet, author).exists():
            raise Refused("Give your second opinions first: some tags are hidden from you.")
        places = table_of(sheet).find(examples)
        tagged_cells = source.cells.filter(value=True, row__sheet=sheet)
        tagged = tagged_cells.values_list("row__position", flat=True)
        moving = {position for position, _ in places.values()}
        if set(examples) - places.keys() or moving - set(tagged):
            raise Refused(
                f"Only rows of this sheet that are tagged “{source.name}” can be split off."
            )
        part = create_category(source.project, author, name)
        changes = _RowChanges(source.project_id, [source], "split")
        for row in changes.rows:
            answer, on_this_sheet = changes.answer(row, source), row.sheet_id == sheet.id
            if on_this_sheet and row.position in moving:
                changes.set_cell(row, part, True, copied_from=source)
                changes.set_cell(row, source, False)
            elif answer.value and not on_this_sheet:
                continue
            elif answer.known and not answer.covered:
                changes.set_cell(row, part, False)
            changes.set_covered(row, part, answer.covered)
        changes.commit(author)
        event = f"split the category “{part.name}” off “{source.name}”"
        log_event(source.project_id, author, event)
    return part


class _RowChanges:
    """Changes to the rows of a whole project, gathered and then written at once."""

    def __init__(self, project_id: int, categories: list[Category], reason: str) -> None:
        # Found by example, to include the runs in the trash, which may be restored.
        self.rows = list(Row.objects.filter(example__project=project_id).select_related("sheet"))
        self._reason = reason
        cells = Cell.objects.filter(category__in=categories)
        self._stored = {(cell.row_id, cell.category_id): cell for cell in cells}
        self._cells: list[Cell] = []
        self._covered: list[Row] = []
        self._changes: list[tuple[Row, dict[str, object]]] = []

    def answer(self, row: Row, category: Category) -> Answer:
        return Answer(self._value(row, category), category.id in (row.covers or ()))

    def set_cell(
        self, row: Row, category: Category, value: bool | None, copied_from: Category | None = None
    ) -> None:
        """A tick keeps the author and origin of the cell that it is copied from."""
        if value == self._value(row, category):
            return
        cell = Cell(row=row, category=category, value=value, origin=Cell.Origin.TYPED)
        if copied_from:
            original = self._stored[row.id, copied_from.id]
            cell.author_id, cell.origin = original.author_id, original.origin
        self._cells.append(cell)
        self._log(row, category=category.id, value=value)

    def hide_cell(self, row: Row, category: Category) -> None:
        if self._value(row, category) is not None:
            self._log(row, category=category.id, value=None)

    def set_covered(self, row: Row, category: Category, covered: bool) -> None:
        if row.covers is not None and covered != (category.id in row.covers):
            row.covers = sorted({*row.covers} ^ {category.id})
            self._covered.append(row)
            self._log(row, covers=row.covers)

    def commit(self, author: User) -> None:
        upsert(Cell, self._cells, ["row", "category"], ["value", "author", "origin"])
        upsert(Row, self._covered, ["id"], ["covers"])
        commit_across_sheets(author, self._changes)

    def _value(self, row: Row, category: Category) -> bool | None:
        cell = self._stored.get((row.id, category.id))
        return cell.value if cell else None

    def _log(self, row: Row, **after: object) -> None:
        self._changes.append((row, after | {"by": self._reason}))
