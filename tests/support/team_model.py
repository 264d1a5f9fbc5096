"""A reference model of tagging, merging and carrying. It shares no code with Eyeball."""

from copy import deepcopy
from dataclasses import dataclass, field


@dataclass
class Row:
    # For each ticked category, the merged categories through which its tick came.
    ticks: dict = field(default_factory=dict)
    noes: set = field(default_factory=set)
    # The categories that were in view when the row was first reviewed.
    seen: set | None = None
    reviewed: bool = False
    # Someone has worked on it on this sheet, so it no longer follows an earlier run.
    own: bool = False
    # Who has been asked for an opinion on it. That counts as work, unless it is withdrawn.
    asked: set = field(default_factory=set)

    @property
    def edited_on_own_sheet(self):
        return self.own or bool(self.asked)

    def answer(self, category):
        if category in self.ticks:
            return True
        in_view = self.reviewed and category in self.seen
        return False if in_view or category in self.noes else None

    def set(self, category, value, through=()):
        before = (category in self.ticks, category in self.noes)
        self.noes.discard(category)
        if value:
            self.ticks.setdefault(category, set(through))
        else:
            self.ticks.pop(category, None)
        if value is False:
            self.noes.add(category)
        return before != (category in self.ticks, category in self.noes)

    def has_answered(self, category):
        return category in {*self.ticks, *self.noes, *(self.seen or ())}


@dataclass
class View:
    """All that a sheet shows. Signing off keeps a copy."""

    rows: dict
    categories: list
    verdicts: dict


class TeamModel:
    def __init__(self):
        self.categories, self.merged_into, self.verdicts = [], {}, {}
        self.sheets, self.frozen = {}, {}

    def view(self, sheet):
        return self.frozen.get(sheet) or View(self.sheets[sheet], self.categories, self.verdicts)

    def sign_off(self, sheet):
        self.frozen[sheet] = deepcopy(self.view(sheet))

    def survivor(self, category):
        """Follow merges. Return the final category, those passed, and whether any widened it."""
        through, widened = set(), False
        while category in self.merged_into:
            through.add(category)
            category, wider = self.merged_into[category]
            widened |= wider
        return category, through, widened

    def edit(self, sheet, edit):
        row = self.sheets[sheet][edit["example"]]
        if "verdict" in edit:
            self.verdicts[edit["example"]] = edit["verdict"]
        elif "reviewed" in edit:
            self._review(row, edit)
        else:
            self._set_cell(row, edit["category"], edit["value"])

    def _review(self, row, edit):
        if edit["reviewed"] and row.seen is None:
            survivors = map(self.survivor, edit["covers"])
            row.seen = {category for category, _, widened in survivors if not widened}
        if row.reviewed != edit["reviewed"]:
            row.reviewed, row.own = edit["reviewed"], True

    def _set_cell(self, row, named, value):
        category, through, widened = self.survivor(named)
        if through and category in row.ticks and named not in row.ticks[category]:
            # They meant the old category, and this tick did not come from it.
            return
        if through and value is False and widened:
            value = None
        if not through or value is not None or category in row.ticks:
            row.own |= row.set(category, value, through)

    def merge(self, source, target, widened):
        enough = all if widened else any
        for row in self._rows():
            answered = enough(row.has_answered(each) for each in (source, target))
            in_view = enough(each in (row.seen or ()) for each in (source, target))
            if source in row.ticks:
                row.set(target, True, {source, *row.ticks[source]})
            elif target not in row.ticks and not in_view:
                row.set(target, False if answered else None)
            row.set(source, None)
            if row.seen is not None:
                row.seen = row.seen - {source, target} | ({target} if in_view else set())
        self.categories.remove(source)
        self.merged_into[source] = (target, widened)

    def split(self, source, part, sheet, examples):
        """Split `part` off `source`. Rows tagged `source` on other sheets need to be rechecked."""
        for on, rows in self.sheets.items():
            for example, row in rows.items():
                if on != sheet and source in row.ticks:
                    continue
                if on == sheet and example in examples:
                    row.set(part, True)
                    row.set(source, False)
                elif row.has_answered(source) and source not in (row.seen or ()):
                    row.set(part, False)
                if source in (row.seen or ()):
                    row.seen.add(part)
        self.categories.append(part)

    def carry(self):
        """A row that nobody has worked on follows the newest earlier row, a reviewed one first."""
        earlier = []
        for sheet, rows in self.sheets.items():
            for example, row in rows.items():
                sources = [each[example] for each in reversed(earlier) if example in each]
                if sources and not row.edited_on_own_sheet and sheet not in self.frozen:
                    best = max(sources, key=lambda each: (each.reviewed, each.edited_on_own_sheet))
                    rows[example] = (
                        Row(deepcopy(best.ticks), {*best.noes}, {*best.seen}, reviewed=True)
                        if best.reviewed
                        else Row(deepcopy(best.ticks))
                    )
            earlier.append(rows)

    def _rows(self):
        return [row for rows in self.sheets.values() for row in rows.values()]


def count_by_hand(view, category):
    """Return the category's count of ticks, and the numerator and denominator of its share."""
    reviewed = [row for row in view.rows.values() if row.reviewed]
    if any(row.answer(category) is None for row in reviewed):
        reviewed = [row for row in reviewed if category in row.seen]
    return {
        "count": sum(category in row.ticks for row in view.rows.values()),
        "tagged": sum(category in row.ticks for row in reviewed),
        "checked": len(reviewed),
    }
