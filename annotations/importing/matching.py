"""Find the examples of a stored split (`old`) among the rows of a file (`new`).

Equal media bytes, equal free text or a whole equal row of features prove that two rows are the same
example. An id, a path or a short code may be equal by chance, as row numbers in train and dev are,
so it counts only if the rows that it pairs also agree in other ways. For an id that is not a row
number, agreeing labels are enough.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annotations.formats.inputs.identity import DISTINCT_SHARE, may_be_model_output
from annotations.importing import example_hashes
from annotations.importing.example_hashes import EMPTY, ExampleHashes, Hashes, variety
from annotations.stats.findings.shares import Flags

Rows = NDArray[np.intp]
Number = TypeVar("Number", np.uint64, np.intp)

# A value that more examples share, such as a placeholder image, identifies none of them.
MAX_COPIES = 5
# A column can tell examples apart if at least this share of its values is distinct.
MIN_VARIETY = 0.5
MIN_MAIN_TEXT_VARIETY = 1 / MAX_COPIES
# This many of each file's most varied columns are compared with the other's, whatever their names.
MAX_CROSS_COMPARED = 4
# Paired rows agree if they differ at most this fraction as often as randomly paired rows.
MAX_DISAGREEMENT = 0.25
SAMPLE_ROWS = 5000
MIN_PAIRS_FOR_LABELS_ALONE = 30
MAX_LABEL_PERIOD = 200


@dataclass(frozen=True)
class Match:
    # For each new row, its row in the stored split, or -1.
    rows: Rows
    # The stored row with the same id, even if nothing else shows that it is the same example.
    same_id: Rows
    # Whether the inputs are good enough to find any examples that the two have in common.
    by_inputs: bool
    # Ids and labels agree but inputs do not, so this may be another data set.
    doubtful: bool


def match_examples(old: ExampleHashes, old_open: Flags, new: ExampleHashes) -> Match:
    """If one kind of evidence finds an open example and another a sealed one, sealed wins."""
    comparison = _Comparison(old, old_open, new)
    same_id = comparison.lookup(old.exact_ids).find(new.exact_ids)
    rows = np.full(len(new), -1)
    for pairing in comparison.pairings(same_id):
        is_sealed = (pairing >= 0) & ~old_open[pairing]
        rows = np.where((rows < 0) | (is_sealed & old_open[rows]), pairing, rows)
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
    """Maps a value to a row that has it. It prefers an open row, whose value is no secret."""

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
        most_varied = max([variety(old.media), *old.column_variety.values()])
        self._texts = [
            name
            for name in old.texts
            if old.column_variety[name] >= min(MIN_VARIETY, max(most_varied, MIN_MAIN_TEXT_VARIETY))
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
        if self._main_inputs:
            return True
        return any(variety(old) >= MIN_VARIETY for old, *_ in self._feature_hashes)

    def pairings(self, same_id: Rows) -> Iterator[Rows]:
        """Yield each credible way to pair the rows, the most exact first."""
        old, new = self._old, self._new
        if self.confirmed(same_id, is_name=True) or self._distinctive_ids(same_id):
            yield self._drop_changed_inputs(same_id)
            # Every row has the same id and inputs as a stored example, so the search can stop.
            if (same_id >= 0).all() and self._unchanged(same_id):
                return
        if old.media.any() and new.media.any():
            yield self.lookup(old.media).find(new.media)
        yield from self._by_single_columns()
        yield from self._by_features()

    def _by_single_columns(self) -> Iterator[Rows]:
        """Pair the rows by one column at a time. The name None stands for the id column."""
        old, new = self._old, self._new
        new_varied = [new.ids, *(new.columns[n] for n in _most_varied(new))]
        for name in dict.fromkeys([None, *self._texts, *_most_varied(old)]):
            lookup = self.lookup(old.ids if name is None else old.columns[name])
            is_id, is_text = name is None, name in self._texts
            is_name = is_id or name == old.media_column
            same_named = [new.columns[name]] if is_text and name in new.columns else []
            for values in {id(column): column for column in (*same_named, *new_varied)}.values():
                rows = lookup.find(values)
                if is_text:
                    yield rows
                elif self.confirmed(rows, is_name) or (is_id and self._distinctive_ids(rows)):
                    yield self._drop_changed_inputs(rows)

    def _by_features(self) -> Iterator[Rows]:
        for old_values, new_values, is_complete in self._feature_hashes:
            lower_variety = min(variety(old_values), variety(new_values))
            if lower_variety >= MIN_VARIETY:
                rows = self.lookup(old_values).find(new_values)
                is_proof = is_complete and lower_variety >= DISTINCT_SHARE
                if is_proof or self.confirmed(rows, is_name=False):
                    yield rows

    def _drop_changed_inputs(self, rows: Rows) -> Rows:
        """Drop pairs with an open example whose input differs: nobody has seen that row."""
        for old, new in self._main_inputs:
            if _agree(old, new, rows):
                rows = np.where(self._open[rows] & (old[rows] != new), -1, rows)
        return rows

    def _unchanged(self, rows: Rows) -> bool:
        old, new = self._old, self._new
        pairs = [(old.media, new.media), (old.all_inputs, new.all_inputs)]
        return all(np.array_equal(before[rows], after) for before, after in pairs)

    def _distinctive_ids(self, rows: Rows) -> bool:
        """Whether rows paired by id have the same labels, and the ids are not row numbers."""
        old, new = self._old, self._new
        if not labels_agree(old, new, rows):
            return False
        row_numbers = example_hashes.hash_numbers(np.arange(len(old) + len(new), dtype=np.float64))
        return _share_present(row_numbers, old.ids[rows[rows >= 0]]) < 0.5

    def confirmed(self, rows: Rows, is_name: bool) -> bool:
        """Whether the paired rows are the same examples. `is_name`: paired by id or media path."""
        if not (rows >= 0).any():
            return False
        if any(_agree(old, new, rows) for old, new in self._main_inputs):
            return True
        if not labels_agree(self._old, self._new, rows):
            return False
        # The inputs may have been rewritten. Sorted or cyclic labels would agree by chance.
        if is_name and _look_shuffled(self._new.labels[rows >= 0]):
            return True
        votes = [_agree(old, new, rows) for old, new in self._varying]
        return not self._main_inputs and 2 * sum(votes) >= len(votes)

    @cached_property
    def _feature_hashes(self) -> list[tuple[Hashes, Hashes, bool]]:
        """Hash several features per row. The flag says that they are all, and more than one."""
        old, new = self._old, self._new
        combined = []
        if _overlap(old.all_inputs, new.all_inputs):
            combined.append((old.all_inputs, new.all_inputs, len(self._varying) > 1))
        # A column that shares no value, such as a time taken, may not be about the examples.
        parts = [
            tuple(example_hashes.mix_with_column(str(index), side) for side in (before, after))
            for index, (before, after) in enumerate(self._varying)
            if _overlap(before, after)
        ]
        if not parts:
            return combined
        before, after = (np.sum(side, axis=0) for side in zip(*parts, strict=True))
        complete = 1 < len(parts) == len(self._varying) and not self._main_inputs
        combined.append((before, after, complete))
        # One of the columns may be the model's output, so try leaving out each in turn.
        if len(parts) > 2 and _share_present(before, after) < 0.5:
            for old_part, new_part in parts:
                rest = before - old_part, after - new_part
                if variety(rest[0]) >= DISTINCT_SHARE and _share_present(*rest) >= 0.5:
                    return [*combined, (*rest, False)]
        return combined


def _paired_features(old: ExampleHashes, new: ExampleHashes) -> list[tuple[Hashes, Hashes]]:
    """Pair columns by name, or by order if no name is shared and the counts are equal."""
    before, after = (
        {
            name.casefold(): hashes
            for name, hashes in examples.columns.items()
            if name != examples.media_column and not may_be_model_output(name)
        }
        for examples in (old, new)
    )
    named = [(hashes, after[name]) for name, hashes in before.items() if name in after]
    if named or len(before) != len(after):
        return named
    return list(zip(before.values(), after.values(), strict=True))


def _most_varied(examples: ExampleHashes) -> list[str]:
    """Return the columns worth comparing, with texts and media paths first."""
    shares = examples.column_variety
    first = {*examples.texts, examples.media_column}
    names = [
        name
        for name, share in shares.items()
        if share >= MIN_VARIETY and (name in first or not may_be_model_output(name))
    ]
    return sorted(names, key=lambda name: (name not in first, -shares[name]))[:MAX_CROSS_COMPARED]


def _sample(values: NDArray[Number]) -> NDArray[Number]:
    if len(values) <= SAMPLE_ROWS:
        return values
    return np.random.default_rng(0).choice(values, SAMPLE_ROWS)


def _overlap(old: Hashes, new: Hashes) -> bool:
    return bool(pd.Index(new).isin(pd.unique(old[old != EMPTY])).any())


def _share_present(old: Hashes, new: Hashes) -> float:
    sample = pd.Index(_sample(new))
    return float(sample.isin(old[pd.Index(old).isin(sample)]).mean())


def _agree(old: Hashes, new: Hashes, rows: Rows) -> bool:
    """Whether paired rows have the same value far more often than randomly paired rows."""
    paired = _sample(np.flatnonzero(rows >= 0))
    if not len(paired):
        return False
    differ = (old[rows[paired]] != new[paired]).mean()
    return bool(differ <= MAX_DISAGREEMENT * _chance_to_differ(old, new))


def _chance_to_differ(old: Hashes, new: Hashes) -> float:
    before, after = (pd.Series(_sample(side)).value_counts(normalize=True) for side in (old, new))
    return max(0.0, 1 - float((before * after).sum()))


def _look_shuffled(labels: Hashes) -> bool:
    """Whether there are enough labels, in an order that another file would not have by chance."""
    labels = labels[:SAMPLE_ROWS]
    if len(labels) < MIN_PAIRS_FOR_LABELS_ALONE:
        return False
    periods = range(1, min(MAX_LABEL_PERIOD, len(labels) // 4) + 1)
    changes = min(int((labels[period:] != labels[:-period]).sum()) for period in periods)
    expected = len(labels) * _chance_to_differ(labels, labels)
    return changes > max(MAX_DISAGREEMENT * expected, MIN_PAIRS_FOR_LABELS_ALONE / 4)
