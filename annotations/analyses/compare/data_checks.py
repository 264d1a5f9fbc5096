"""Check that a run's dev split has the class mix of test, and shares no input with train."""

from collections import Counter

import numpy as np
import pyarrow.compute as pc

from annotations.analyses.whole_splits import all_batches, first_rows, media_files
from annotations.formats.inputs import identity
from annotations.formats.table import INPUT_PREFIX
from annotations.importing.columns import guess_column
from annotations.models import Split
from annotations.results.dev_sets import DataChecks, TrainOverlap
from annotations.stats.compare.dev_size import ClassMix, mix
from annotations.stats.metrics import Indices
from annotations.task_kinds.spellings import class_namer

MAX_LISTED_EXAMPLES = 50


def check_data(dev: Split) -> DataChecks:
    splits = {split.name: split for split in dev.run.splits.filter(errors_only=False)}
    is_whole = not dev.errors_only
    return DataChecks(
        class_mix=_class_mix(dev, splits["test"]) if is_whole and "test" in splits else None,
        overlap=_overlap(dev, splits["train"]) if is_whole and "train" in splits else None,
    )


def class_counts(split: Split) -> Counter[str]:
    label_counts: Counter[str] = Counter()
    for _, batch in all_batches(split, ["label"]):
        for entry in batch["label"].value_counts().to_pylist():
            label_counts[entry["values"]] += entry["counts"]
    counts: Counter[str] = Counter()
    for label, count in label_counts.items():
        counts.update(dict.fromkeys(split.task_kind.classes_in(label), count))
    return counts


def _class_mix(dev: Split, test: Split) -> ClassMix | None:
    if not dev.task_kind.has_classes:
        return None
    dev_counts, test_counts = class_counts(dev), Counter[str]()
    name_of = class_namer(list(dev_counts), dev.task_kind.case)
    for name, count in class_counts(test).items():
        test_counts[name_of(name)] += count
    names = list(dev_counts | test_counts)
    table = np.array([[counts[name] for name in names] for counts in (dev_counts, test_counts)])
    return mix(*table)


def _overlap(dev: Split, train: Split) -> TrainOverlap | None:
    """Match examples by their media, or else by their main text, or else by all their inputs."""
    inputs = identity.shared_inputs(dev.inputs, train.inputs)
    if all(split.media_column and not split.media_origins for split in (dev, train)):
        columns = [dev.media_column]
        dev_hashes = np.fromiter(map(hash, media_files(dev)), np.int64)
        train_hashes = np.fromiter(map(hash, media_files(train)), np.int64)
    else:
        texts = identity.identifying_text_columns(first_rows(dev, inputs), inputs)
        columns = texts[:1] or [name for name in inputs if not guess_column([name], "id")]
        if not columns:
            return None
        dev_hashes, train_hashes = (_input_hashes(split, columns) for split in (dev, train))
        # Where rows often repeat within dev, a match in train says nothing.
        if not texts and len(np.unique(dev_hashes)) < identity.DISTINCT_SHARE * len(dev_hashes):
            return None
    in_train = np.isin(dev_hashes, train_hashes) & (dev_hashes != hash(""))
    listed: list[str] = []
    start = 0
    for part, batch in all_batches(dev, ["example"]):
        if part != "sealed" and len(listed) < MAX_LISTED_EXAMPLES:
            listed += batch["example"].filter(in_train[start : start + len(batch)]).to_pylist()
        start += len(batch)
    return TrainOverlap(columns, int(in_train.sum()), listed[:MAX_LISTED_EXAMPLES])


def _input_hashes(split: Split, columns: list[str]) -> Indices:
    """Hash each row's inputs, ignoring letter case and surrounding space."""
    parts = []
    for _, batch in all_batches(split, [INPUT_PREFIX + name for name in columns]):
        cells = [pc.utf8_trim_whitespace(column.fill_null("")) for column in batch.columns]
        joined = pc.binary_join_element_wise(*cells, "\x1f")
        parts.append(identity.value_hashes(pc.utf8_lower(joined)))
    return np.concatenate(parts)
