"""Decide which spellings mean one class, and so which predictions are wrong."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotations.errors import Refused
from annotations.formats.values.storable import storable

NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
TRUTH_VALUES = {"true": Decimal(1), "false": Decimal(0)}


@dataclass(frozen=True)
class Judged:
    """Labels and predictions by class name. `merged` maps other spellings to their class."""

    labels: pa.DictionaryArray
    predictions: pa.DictionaryArray
    wrong: NDArray[np.bool_]
    merged: dict[str, str]


def judge(
    labels: pa.Array, predictions: pa.Array, case: str | None, place: Callable[[int], str]
) -> Judged:
    """A prediction belongs to the label spelled most like it. Rows without a label get ""."""
    spellings = pa.concat_arrays([labels, predictions]).dictionary_encode()
    written: list[str] = spellings.dictionary.to_pylist()
    codes = spellings.indices.to_numpy()
    label_codes, prediction_codes = codes[: len(labels)], codes[len(labels) :]
    uses = np.bincount(label_codes, minlength=len(written))
    known = [written[code] for code in np.argsort(-uses, kind="stable") if uses[code]]

    def judged(ignore_case: bool) -> Judged:
        classes = _Classes(known, ignore_case, loose_case=case != "keep")
        names = [classes.name_of(spelling) for spelling in written]
        if None in names:
            code = names.index(None)
            row = int(np.argmax(prediction_codes == code))
            raise Refused(
                f"The prediction “{written[code]}” on {place(row)} could be several of the labels. "
                "Spell it as its label is spelled."
            )
        encoded = pa.array(names, pa.string()).dictionary_encode()
        label_classes = encoded.take(label_codes)
        predicted_classes = encoded.take(prediction_codes)
        differ = pc.not_equal(label_classes.indices, predicted_classes.indices)
        merged = {old: new for old, new in zip(written, names, strict=True) if new and old != new}
        return Judged(label_classes, predicted_classes, np.asarray(differ), merged)

    result = judged(ignore_case=case == "ignore")
    if case is None and len({_folded(s) for s in known}) < len({_tidy(s) for s in known}):
        changed = np.flatnonzero(result.wrong != judged(ignore_case=True).wrong)
        if len(changed):
            row = int(changed[0])
            raise Refused(
                f"On {place(row)}, “{labels[row]}” and “{predictions[row]}” differ only in letter "
                "case, and the labels use more than one such spelling. Set the case option to keep "
                "if they are different classes, or to ignore if they are one."
            )
    return result


def class_namer(labels: list[str], case: str | None) -> Callable[[str], str]:
    """Gives the class among these labels that a spelling stands for, or else the spelling."""
    classes = _Classes(labels, ignore_case=case == "ignore", loose_case=case != "keep")
    return lambda spelling: classes.name_of(spelling) or spelling


class _Classes:
    """The classes of a label column, each named by its commonest spelling."""

    def __init__(self, labels: list[str], ignore_case: bool, loose_case: bool) -> None:
        self._key = _folded if ignore_case else _tidy
        self._loose_case = loose_case
        self._exact: dict[str, str] = {"": ""}
        self._alike: dict[object, list[str]] = defaultdict(list)
        for label in labels:
            if self._key(label) not in self._exact:
                self._exact[self._key(label)] = name = storable(label).strip()
                self._alike[self._meaning(label)].append(name)

    def name_of(self, spelling: str) -> str | None:
        """None when the spelling is a number that several labels equal."""
        if (name := self._exact.get(self._key(spelling))) is not None:
            return name
        meaning = self._meaning(spelling)
        alike = self._alike.get(meaning, [])
        if len(alike) == 1:
            return alike[0]
        return None if alike and isinstance(meaning, Decimal) else storable(spelling).strip()

    def _meaning(self, spelling: str) -> object:
        folded = _folded(spelling)
        if NUMBER.fullmatch(folded):
            return Decimal(folded.replace(",", "."))
        return TRUTH_VALUES.get(folded, folded if self._loose_case else _tidy(spelling))


def _tidy(spelling: str) -> str:
    return unicodedata.normalize("NFC", " ".join(spelling.split()))


def _folded(spelling: str) -> str:
    return _tidy(spelling).casefold()


def judged_as_written(labels: pa.Array, predictions: pa.Array) -> Judged:
    """For tasks whose answers are not class names, so that no spelling stands for another."""
    texts = [pc.replace_substring(each, "\0", "\ufffd") for each in (labels, predictions)]
    return Judged(
        texts[0].dictionary_encode(),
        texts[1].dictionary_encode(),
        np.asarray(pc.not_equal(*texts)),
        {},
    )
