"""Trials: examples that people label blind, to measure human level."""

from annotations.errors import NotFound
from annotations.models import Trial, User
from annotations.queries.diagnose.pipelines import model_output_columns
from annotations.queries.sheets.media import media_to_serve
from annotations.results.diagnose import TrialItem, TrialProgress
from annotations.store import media


def is_open(trial: Trial) -> bool:
    """A trial closes when its run is deleted, but the human levels that it gave still count."""
    return trial.source is not None and trial.source.run.project_id == trial.project_id


def trial_progress(trial: Trial, reader: User) -> TrialProgress:
    answered = set(trial.answers.filter(user=reader).values_list("position", flat=True))
    unanswered = (position for position in range(trial.size) if position not in answered)
    return TrialProgress(trial.id, trial.size, len(answered), next(unanswered, None))


def trial_items(trial: Trial, reader: User, media_url: str) -> list[TrialItem]:
    answers = dict(trial.answers.filter(user=reader).values_list("position", "answer"))
    # The pipeline may have been set after the examples were drawn.
    hidden = model_output_columns(trial.project_id)
    items = []
    for position, item in enumerate(trial.items):
        inputs = {name: value for name, value in item["inputs"] if name not in hidden}
        kind, url = item["media"][2] if item["media"] else "", f"{media_url}?position={position}"
        image, audio = (url if kind.startswith(name) else None for name in ("image", "audio"))
        items.append(TrialItem(position, inputs, answers.get(position), image, audio))
    return items


def trial_media(trial: Trial, position: int) -> tuple[bytes, str]:
    if trial.source is None or position >= trial.size or not trial.items[position]["media"]:
        raise NotFound("There is no such example to label, or it has no media file.")
    offset, length, kind = trial.items[position]["media"]
    return media_to_serve(media.original(trial.source.folder, offset, length), kind)
