"""Remains only until its last callers use `Scorer`."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from annotations.formats.values.numbers import Texts, floats_of
from annotations.task_kinds.registry import TASK_KINDS
from annotations.task_kinds.scorer import Scorer

__all__ = ["floats_of", "respelled"]


def respelled(
    old: Texts, new: Texts, known: Texts, task: str, rule: Mapping[str, Any]
) -> tuple[pa.Array, pa.Array]:
    return Scorer(TASK_KINDS[task](**rule), known).align(old, new)
