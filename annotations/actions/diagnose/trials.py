"""Measure human level on a random sample of eyeball."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from annotations.actions.locks import writing
from annotations.actions.projects.events import log_event
from annotations.errors import Refused
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.storable import storable
from annotations.models import Change, Run, Split, Trial, User
from annotations.queries.labels.blind_columns import columns_to_show
from annotations.queries.labels.scorers import split_scorer
from annotations.queries.projects.runs import dev_of
from annotations.queries.sheets.media import media_type
from annotations.store import tables

MAX_TRIAL_SIZE = 1000


def open_trial(run: Run, owner: User, size: int, columns: Sequence[str] | None = None) -> Trial:
    dev = dev_of(run)
    if dev.errors_only or dev.task_kind.stated:
        raise Refused(
            "Measuring people needs a dev file with labels, and the correct examples too."
        )
    if not 0 < size <= MAX_TRIAL_SIZE:
        raise Refused(f"People can label 1 to {MAX_TRIAL_SIZE:,} examples.")
    names = columns_to_show(dev, columns)
    rows = tables.open_sample(dev.folder, dev.open_examples, size, random.getrandbits(64))
    items = [
        {
            "example": row["example"],
            "label": row["label"],
            "inputs": [[name, storable(row[INPUT_PREFIX + name] or "")] for name in names],
            "media": _media_location(row, dev) if row.get("media_length") else None,
        }
        for row in rows.take(np.random.default_rng().permutation(len(rows))).to_pylist()
    ]
    with writing(run.project_id):
        log_event(run.project_id, owner, f"asked for {len(items)} labels, to measure human level")
        return dev.trial_set.create(project_id=run.project_id, items=items, size=len(items))


def answer_trial(trial: Trial, user: User, position: int, answer: str) -> None:
    """An empty answer means "I cannot tell", and counts as wrong. Answers are final once all are
    given, because the person's error rate is shown from then on."""
    dev = trial.source
    if dev is None or position >= trial.size:
        raise Refused("There is no such example to label, or its run has been deleted.")
    item, scorer = trial.items[position], split_scorer(dev)
    label = scorer.parse(answer)
    if unknown := scorer.new_classes(label):
        raise Refused(f"“{unknown[0]}” is not one of the classes. Choose from the list.")
    edits = Change.objects.filter(sheet__project=trial.project_id, author=user)
    seen = edits.filter(row__example__split="dev", row__example__key=item["example"]).exists()
    wrong = scorer.find_errors([item["label"]], [label])[0]
    with writing(trial.project_id):
        if trial.answers.filter(user=user).count() == trial.size:
            raise Refused("You have labelled them all, so your answers are final.")
        values = {"answer": label, "wrong": wrong, "seen": seen}
        trial.answers.update_or_create(user=user, position=position, defaults=values)


def delete_trial(trial: Trial, owner: User) -> None:
    with writing(trial.project_id):
        trial.delete()
        log_event(trial.project_id, owner, "deleted a measurement of human level")


def _media_location(row: dict[str, Any], dev: Split) -> list[object]:
    return [row["media_offset"], row["media_length"], media_type(dev, row)]
