"""Whether a run's dev is like its test, and shares no input with its train."""

from collections import Counter
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow.compute as pc

from annotations.analyses.whole_splits import all_batches, first_rows, media_files
from annotations.formats.inputs.identity import (
    DISTINCT_SHARE,
    fingerprints,
    identifying_text_columns,
    shared_inputs,
)
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.lists import parse_list
from annotations.importing.columns import guess_column
from annotations.models import Split
from annotations.stats.compare.dev_size import mix
from annotations.task_kinds.pairing import Integers
from annotations.task_kinds.spellings import class_namer

LISTED_EXAMPLES = 50


def check_data(dev: Split) -> dict[str, Any]:
    splits = {split.name: split for split in dev.run.splits.filter(errors_only=False)}
    whole = not dev.errors_only
    return {
        "class_mix": _class_mix(dev, splits["test"]) if whole and "test" in splits else None,
        "overlap": _overlap(dev, splits["train"]) if whole and "train" in splits else None,
    }


def class_counts(split: Split) -> Counter[str]:
    written: Counter[str] = Counter()
    for _, batch in all_batches(split, ["label"]):
        written.update(
            {each["values"]: each["counts"] for each in batch["label"].value_counts().to_pylist()}
        )
    counts: Counter[str] = Counter()
    for label, count in written.items():
        counts.update(
            dict.fromkeys(parse_list(label) if split.task == "multilabel" else [label], count)
        )
    return counts


def _class_mix(dev: Split, test: Split) -> dict[str, Any] | None:
    if dev.task not in ("classification", "multilabel"):
        return None
    ours, theirs = class_counts(dev), Counter[str]()
    name_of = class_namer(list(ours), dev.rule["case"])
    for name, count in class_counts(test).items():
        theirs[name_of(name)] += count
    names = list(ours | theirs)
    found = mix(*(np.array([counts[name] for name in names]) for counts in (ours, theirs)))
    return asdict(found) if found else None


def _overlap(dev: Split, train: Split) -> dict[str, Any] | None:
    """By the media files; or else by the main text; or else by all the inputs together."""
    inputs = shared_inputs(dev.inputs, train.inputs)
    if all(split.media_column and not split.media_origins for split in (dev, train)):
        columns = [dev.media_column]
        ours, theirs = (
            np.fromiter(map(hash, media_files(each)), np.int64) for each in (dev, train)
        )
    else:
        named = identifying_text_columns(first_rows(dev, inputs), inputs)
        columns = named[:1] or [name for name in inputs if not guess_column([name], "id")]
        if not columns:
            return None
        ours, theirs = (_inputs(split, columns) for split in (dev, train))
        # Where rows often repeat within dev, a match in train says nothing.
        if not named and len(np.unique(ours)) < DISTINCT_SHARE * len(ours):
            return None
    both = np.isin(ours, theirs) & (ours != hash(""))
    listed: list[str] = []
    start = 0
    for part, batch in all_batches(dev, ["example"]):
        if part != "sealed" and len(listed) < LISTED_EXAMPLES:
            listed += batch["example"].filter(both[start : start + len(batch)]).to_pylist()
        start += len(batch)
    return {"columns": columns, "count": int(both.sum()), "listed": listed[:LISTED_EXAMPLES]}


def _inputs(split: Split, columns: list[str]) -> Integers:
    """Without regard to letter case or outer space."""
    parts = []
    for _, batch in all_batches(split, [INPUT_PREFIX + name for name in columns]):
        cells = [pc.utf8_trim_whitespace(column.fill_null("")) for column in batch.columns]
        parts.append(fingerprints(pc.utf8_lower(pc.binary_join_element_wise(*cells, "\x1f"))))
    return np.concatenate(parts)
