"""Examples for people to label blind, and the human levels that their answers give."""

from collections import defaultdict
from typing import Any

import numpy as np

from annotations.errors import NotFound
from annotations.models import Trial, TrialAnswer, User
from annotations.queries.diagnose.pipelines import model_output_columns
from annotations.queries.sheets.media import media_to_serve
from annotations.stats.compare.ensemble import MIN_VOTERS, majority_vote_errors
from annotations.store import media


def is_open(trial: Trial) -> bool:
    """Once its run is deleted nobody can label it, but the levels that it gave still count."""
    return trial.source is not None and trial.source.run.project_id == trial.project_id


def describe_trial(trial: Trial, reader: User) -> dict[str, Any]:
    answered = set(trial.answers.filter(user=reader).values_list("position", flat=True))
    return {
        "id": trial.id,
        "size": trial.size,
        "answered": len(answered),
        "next": next((at for at in range(trial.size) if at not in answered), None),
    }


def describe_items(trial: Trial, reader: User, media_url: str) -> list[dict[str, Any]]:
    """With no id, which often holds the label."""
    answers = dict(trial.answers.filter(user=reader).values_list("position", "answer"))
    # The pipeline may have been listed since the examples were drawn.
    hidden = model_output_columns(trial.project_id)
    return [
        {
            "position": at,
            "inputs": {name: value for name, value in item["inputs"] if name not in hidden},
            "answer": answers.get(at),
        }
        | {
            name: f"{media_url}?position={at}"
            if item["media"] and item["media"][2].startswith(name)
            else None
            for name in ("image", "audio")
        }
        for at, item in enumerate(trial.items)
    ]


def trial_media(trial: Trial, position: int) -> tuple[bytes, str]:
    if trial.source is None or position >= trial.size or not trial.items[position]["media"]:
        raise NotFound("There is no such example to label, or it has no media file.")
    offset, length, kind = trial.items[position]["media"]
    return media_to_serve(media.original(trial.source.folder, offset, length), kind)


def measured_levels(project_id: int) -> list[dict[str, Any]]:
    """Of each person who has labelled a whole sample, and of three or more of them by vote."""
    given: dict[tuple[int, int], dict[str, list[object]]] = defaultdict(lambda: defaultdict(list))
    answers = TrialAnswer.objects.filter(trial__project=project_id).order_by(
        "trial", "user", "position"
    )
    for trial, size, who, *answer in answers.values_list(
        "trial", "trial__size", "user__username", "answer", "wrong", "seen"
    ):
        given[trial, size][who].append(answer)
    levels = []
    for (trial, size), people in given.items():
        done = {who: np.array(rows, object).T for who, rows in people.items() if len(rows) == size}
        found = {who: (int(wrong.sum()), int(seen.sum())) for who, (_, wrong, seen) in done.items()}
        if len(done) >= MIN_VOTERS:
            said, wrong, seen = np.stack(list(done.values()), axis=1)
            vote = int(majority_vote_errors(wrong.astype(bool), said).sum())
            found[f"A vote of {len(done)}"] = (vote, int(seen.astype(bool).any(axis=0).sum()))
        levels += [
            {"name": who, "error": wrong / size, "examples": size, "on": "dev"}
            | {"seen": seen, "trial": trial}
            for who, (wrong, seen) in found.items()
        ]
    return levels
