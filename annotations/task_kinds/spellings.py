"""Decide which spellings mean the same class, such as "1", "1.0" and "true"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotations.errors import Refused
from annotations.formats.values.storable import storable
from annotations.task_kinds.base import ClassNamer

NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
TRUTH_VALUES = {"true": Decimal(1), "false": Decimal(0)}
# The labels' classes, the predictions' classes, and the class of each spelling that was replaced.
MatchedClasses = tuple[pa.DictionaryArray, pa.DictionaryArray, dict[str, str]]


def match_classes(
    labels: pa.Array, predictions: pa.Array, case: str | None, describe_row: Callable[[int], str]
) -> MatchedClasses:
    """Give each prediction the name of the label that it stands for, or refuse if in doubt."""
    encoded = pa.concat_arrays([labels, predictions]).dictionary_encode()
    spellings: list[str] = encoded.dictionary.to_pylist()
    codes = encoded.indices.to_numpy()
    label_codes, prediction_codes = codes[: len(labels)], codes[len(labels) :]
    uses = np.bincount(label_codes, minlength=len(spellings))
    commonest_first = [spellings[code] for code in np.argsort(-uses, kind="stable") if uses[code]]

    def match(case: str | None) -> MatchedClasses:
        index = _ClassIndex(commonest_first, case)
        names = [index.name_of(spelling) for spelling in spellings]
        if None in names:
            code = names.index(None)
            row = int(np.argmax(prediction_codes == code))
            raise Refused(
                f"The prediction “{spellings[code]}” on {describe_row(row)} could be several of "
                "the labels. Spell it as its label is spelled."
            )
        classes = pa.array(names, pa.string()).dictionary_encode()
        merged = {old: new for old, new in zip(spellings, names, strict=True) if new and old != new}
        return classes.take(label_codes), classes.take(prediction_codes), merged

    matched = match(case)
    if case is None and len({*map(_fold, commonest_first)}) < len({*map(_tidy, commonest_first)}):
        changed = pc.not_equal(pc.equal(*matched[:2]), pc.equal(*match("ignore")[:2]))
        if (row := pc.index(changed, True).as_py()) >= 0:
            raise Refused(
                f"On {describe_row(row)}, “{labels[row]}” and “{predictions[row]}” differ only in "
                "letter case, and the labels use more than one such spelling. Set the case option "
                "to keep if they are different classes, or to ignore if they are one."
            )
    return matched


def class_namer(classes: Iterable[str], case: str | None) -> ClassNamer:
    """Return a function that maps a spelling to one of the classes, or else leaves it as it is."""
    index = _ClassIndex(classes, case)
    return lambda spelling: index.name_of(spelling) or spelling


class _ClassIndex:
    """Looks classes up by spelling. A class is named by the first of its spellings in `labels`."""

    def __init__(self, labels: Iterable[str], case: str | None) -> None:
        self._key = _fold if case == "ignore" else _tidy
        self._keep_case = case == "keep"
        self._by_key: dict[str, str] = {"": ""}
        self._by_meaning: dict[object, list[str]] = defaultdict(list)
        for label in labels:
            if self._key(label) not in self._by_key:
                self._by_key[self._key(label)] = name = storable(label).strip()
                self._by_meaning[self._meaning(label)].append(name)

    def name_of(self, spelling: str) -> str | None:
        """Return the spelling's class, or None if it is a number that several classes equal."""
        if (name := self._by_key.get(self._key(spelling))) is not None:
            return name
        meaning = self._meaning(spelling)
        matches = self._by_meaning.get(meaning, [])
        if len(matches) == 1:
            return matches[0]
        return None if matches and isinstance(meaning, Decimal) else storable(spelling).strip()

    def _meaning(self, spelling: str) -> object:
        folded = _fold(spelling)
        if NUMBER.fullmatch(folded):
            return Decimal(folded.replace(",", "."))
        return TRUTH_VALUES.get(folded, _tidy(spelling) if self._keep_case else folded)


def _tidy(spelling: str) -> str:
    return unicodedata.normalize("NFC", " ".join(spelling.split()))


def _fold(spelling: str) -> str:
    return _tidy(spelling).casefold()
