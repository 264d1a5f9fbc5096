"""Find the examples of a stored split among the rows of a new file.

Equal media bytes, equal free text or a whole equal row of features show that two rows are one
example. An id, a path or a short code may be equal by chance, as row numbers in train and dev are,
so it counts only if the rows that it pairs are alike in other ways too. For an id that is no row
number, their labels are enough.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annotations.formats.inputs.identity import DISTINCT_SHARE, may_be_model_output
from annotations.importing.example_hashes import (
    EMPTY,
    ExampleHashes,
    Hashes,
    combinable,
    hash_numbers,
)
from annotations.task_kinds.base import Flags

Rows = NDArray[np.intp]
Number = TypeVar("Number", np.uint64, np.intp)

# A value that more examples have, such as a placeholder image, stands for none of them.
MAX_COPIES = 5
# The share of different values from which a column can tell examples apart.
VARIED = 0.5
VARIED_MAIN_TEXT = 1 / MAX_COPIES
# Of each file's varied columns, so many are compared with the other's whatever their names.
CROSS_COMPARED = 4
# Paired rows agree if they differ at most this often, as a share of how often random ones do.
MAX_DISAGREEMENT = 0.25
SAMPLE_ROWS = 5000
MIN_PAIRS_FOR_LABELS_ALONE = 30
MAX_LABEL_PERIOD = 200


@dataclass(frozen=True)
class Match:
    """For each new row, `rows` has its row in the stored split, or −1.

    `same_id` has the row with the same id, even where nothing else says that it is the same
    example. `by_inputs` says whether the inputs would have shown the examples that both have.
    `doubtful` says that ids and labels agree, as another data set's could, and the inputs do not.
    """

    rows: Rows
    same_id: Rows
    by_inputs: bool
    doubtful: bool


def match_examples(old: ExampleHashes, old_open: Flags, new: ExampleHashes) -> Match:
    """A row that is like both an open and a sealed example is the sealed one, if anything that it
    has is found in sealed examples only."""
    comparison = _Comparison(old, old_open, new)
    same_id = comparison.lookup(old.exact_ids).find(new.exact_ids)
    rows = np.full(len(new), -1)
    for found in comparison.pairings(same_id):
        is_sealed = (found >= 0) & ~old_open[found]
        rows = np.where((rows < 0) | (is_sealed & old_open[rows]), found, rows)
    under_other_ids = (rows >= 0) & (rows != same_id)
    doubtful = (
        2 * under_other_ids.sum() < (same_id >= 0).sum()
        and labels_agree(old, new, same_id)
        and not comparison.confirmed(same_id, is_name=True)
    )
    return Match(rows, same_id, comparison.by_inputs, bool(doubtful))


def labels_agree(old: ExampleHashes, new: ExampleHashes, rows: Rows) -> bool:
    return _agree(old.labels, new.labels, rows)


class _Lookup:
    """From a value to a row that has it: an open row if there is one, as its value is no secret."""

    def __init__(self, values: Hashes, is_open: Flags) -> None:
        codes, distinct = pd.factorize(values)
        self._index = pd.Index(distinct)
        # The last entry answers for values that are not here.
        self._rows = np.full(len(distinct) + 1, -1)
        self._rows[codes] = np.arange(len(values))
        self._rows[codes[is_open]] = np.flatnonzero(is_open)
        self._rows[:-1][(np.bincount(codes) > MAX_COPIES) | (distinct == EMPTY)] = -1

    def find(self, values: Hashes) -> Rows:
        return self._rows[self._index.get_indexer(pd.Index(values))]


class _Comparison:
    def __init__(self, old: ExampleHashes, old_open: Flags, new: ExampleHashes) -> None:
        self._old, self._open, self._new = old, old_open, new
        self._old_variety = {name: _variety(each) for name, each in old.columns.items()}
        self._new_variety = {name: _variety(each) for name, each in new.columns.items()}
        most_varied = max([_variety(old.media), *self._old_variety.values()])
        self._texts = [
            name
            for name in old.texts
            if self._old_variety[name] >= min(VARIED, max(most_varied, VARIED_MAIN_TEXT))
            and not may_be_model_output(name)
        ]
        self._features = _paired_features(old, new)
        self._varying = [(one, other) for one, other in self._features if one.min() < one.max()]
        # Inputs that both have, and that would be equal if the examples were the same.
        self._main_inputs = [
            (old.columns[name], new.columns[name]) for name in self._texts if name in new.columns
        ]
        if old.media.any() and new.media.any():
            self._main_inputs.append((old.media, new.media))

    def lookup(self, values: Hashes) -> _Lookup:
        return _Lookup(values, self._open)

    @property
    def by_inputs(self) -> bool:
        return bool(self._main_inputs) or any(_variety(old) >= VARIED for old, *_ in self._combined)

    def pairings(self, same_id: Rows) -> Iterator[Rows]:
        """Each way to pair the rows that can be believed, the most exact first."""
        old, new = self._old, self._new
        if self.confirmed(same_id, is_name=True) or self._distinctive_ids(same_id):
            yield self._without_other_inputs(same_id)
            # Every row is an example of the split under its own id, with the same inputs.
            if (same_id >= 0).all() and self._unchanged(same_id):
                return
        if old.media.any() and new.media.any():
            yield self.lookup(old.media).find(new.media)
        yield from self._by_single_columns()
        yield from self._by_features()

    def _by_single_columns(self) -> Iterator[Rows]:
        """None stands for the ids."""
        old, new = self._old, self._new
        new_varied = [new.ids, *(new.columns[n] for n in _most_varied(new, self._new_variety))]
        for name in dict.fromkeys([None, *self._texts, *_most_varied(old, self._old_variety)]):
            lookup = self.lookup(old.ids if name is None else old.columns[name])
            is_text, is_name = name in self._texts, name in (None, old.media_column)
            namesake = [new.columns[name]] if is_text and name in new.columns else []
            for values in {id(each): each for each in (*namesake, *new_varied)}.values():
                found = lookup.find(values)
                if is_text:
                    yield found
                elif self.confirmed(found, is_name) or (
                    name is None and self._distinctive_ids(found)
                ):
                    yield self._without_other_inputs(found)

    def _by_features(self) -> Iterator[Rows]:
        for old_values, new_values, complete in self._combined:
            variety = min(_variety(old_values), _variety(new_values))
            if variety >= VARIED:
                found = self.lookup(old_values).find(new_values)
                if (complete and variety >= DISTINCT_SHARE) or self.confirmed(found, is_name=False):
                    yield found

    def _without_other_inputs(self, rows: Rows) -> Rows:
        """An open example's id on a row with another input does not show that the row was seen."""
        for old, new in self._main_inputs:
            if _agree(old, new, rows):
                rows = np.where(self._open[rows] & (old[rows] != new), -1, rows)
        return rows

    def _unchanged(self, rows: Rows) -> bool:
        old, new = self._old, self._new
        pairs = [(old.media, new.media), (old.all_inputs, new.all_inputs)]
        return all(np.array_equal(before[rows], after) for before, after in pairs)

    def _distinctive_ids(self, rows: Rows) -> bool:
        """Whether rows paired by id have the same labels, and ids that are no row numbers."""
        old, new = self._old, self._new
        if not labels_agree(old, new, rows):
            return False
        row_numbers = hash_numbers(np.arange(len(old) + len(new), dtype=np.float64))
        return _share_found(row_numbers, old.ids[rows[rows >= 0]]) < 0.5

    def confirmed(self, rows: Rows, is_name: bool) -> bool:
        """Whether the paired rows are the same examples. A name is an id or a media path."""
        if not (rows >= 0).any():
            return False
        if any(_agree(old, new, rows) for old, new in self._main_inputs):
            return True
        if not labels_agree(self._old, self._new, rows):
            return False
        # The inputs may have been rewritten. Labels that are sorted or come in turn prove nothing.
        if is_name and _irregular(self._new.labels[rows >= 0]):
            return True
        votes = [_agree(old, new, rows) for old, new in self._varying]
        return not self._main_inputs and 2 * sum(votes) >= len(votes)

    @cached_property
    def _combined(self) -> list[tuple[Hashes, Hashes, bool]]:
        """Features as one value for each row, and whether that is several and all of them."""
        old, new = self._old, self._new
        combined = []
        if _overlap(old.all_inputs, new.all_inputs):
            combined.append((old.all_inputs, new.all_inputs, len(self._varying) > 1))
        # A column that shares no value, such as a time taken, may not be about the examples.
        parts = [
            (combinable(str(place), before), combinable(str(place), after))
            for place, (before, after) in enumerate(self._varying)
            if _overlap(before, after)
        ]
        if not parts:
            return combined
        before, after = (np.sum(side, axis=0) for side in zip(*parts, strict=True))
        complete = 1 < len(parts) == len(self._varying) and not self._main_inputs
        combined.append((before, after, complete))
        # One more column may be something that the model wrote.
        if len(parts) > 2 and _share_found(before, after) < 0.5:
            for old_part, new_part in parts:
                rest = before - old_part, after - new_part
                if _variety(rest[0]) >= DISTINCT_SHARE and _share_found(*rest) >= 0.5:
                    return [*combined, (*rest, False)]
        return combined


def _paired_features(old: ExampleHashes, new: ExampleHashes) -> list[tuple[Hashes, Hashes]]:
    """Columns with the same name; or in order, if there are as many and no name is the same."""
    before, after = (
        {
            name.casefold(): hashes
            for name, hashes in each.columns.items()
            if name != each.media_column and not may_be_model_output(name)
        }
        for each in (old, new)
    )
    named = [(hashes, after[name]) for name, hashes in before.items() if name in after]
    if named or len(before) != len(after):
        return named
    return list(zip(before.values(), after.values(), strict=True))


def _most_varied(examples: ExampleHashes, variety: dict[str, float]) -> list[str]:
    """Texts and media paths first. A model's scores say nothing about the examples."""
    first = {*examples.texts, examples.media_column}
    names = [
        name
        for name, share in variety.items()
        if share >= VARIED and (name in first or not may_be_model_output(name))
    ]
    return sorted(names, key=lambda name: (name not in first, -variety[name]))[:CROSS_COMPARED]


def _variety(values: Hashes) -> float:
    """The share of different values among the filled ones."""
    filled = values[values != EMPTY]
    return len(pd.unique(filled)) / max(1, len(filled))


def _sample(values: NDArray[Number]) -> NDArray[Number]:
    if len(values) <= SAMPLE_ROWS:
        return values
    return np.random.default_rng(0).choice(values, SAMPLE_ROWS)


def _overlap(old: Hashes, new: Hashes) -> bool:
    return bool(pd.Index(new).isin(pd.unique(old[old != EMPTY])).any())


def _share_found(old: Hashes, new: Hashes) -> float:
    sample = pd.Index(_sample(new))
    return float(sample.isin(old[pd.Index(old).isin(sample)]).mean())


def _agree(old: Hashes, new: Hashes, rows: Rows) -> bool:
    """Whether paired rows have the same value far more often than random rows do."""
    paired = _sample(np.flatnonzero(rows >= 0))
    if not len(paired):
        return False
    differ = (old[rows[paired]] != new[paired]).mean()
    return bool(differ <= MAX_DISAGREEMENT * _chance_to_differ(old, new))


def _chance_to_differ(old: Hashes, new: Hashes) -> float:
    before, after = (pd.Series(_sample(each)).value_counts(normalize=True) for each in (old, new))
    return max(0.0, 1 - float((before * after).sum()))


def _irregular(labels: Hashes) -> bool:
    """Whether there are enough labels, in an order that another file would not have by chance."""
    labels = labels[:SAMPLE_ROWS]
    if len(labels) < MIN_PAIRS_FOR_LABELS_ALONE:
        return False
    periods = range(1, min(MAX_LABEL_PERIOD, len(labels) // 4) + 1)
    changes = min(int((labels[period:] != labels[:-period]).sum()) for period in periods)
    expected = len(labels) * _chance_to_differ(labels, labels)
    return changes > max(MAX_DISAGREEMENT * expected, MIN_PAIRS_FOR_LABELS_ALONE / 4)
