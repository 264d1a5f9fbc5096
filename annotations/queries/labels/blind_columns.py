"""The input columns that an audit or blind labelling shows.

Any column may reveal the prediction or the label. So a column is shown only if it is the main
text, or an owner chose it.
"""

from collections.abc import Sequence

from annotations.errors import Refused
from annotations.models import Split
from annotations.queries.diagnose.pipelines import model_output_columns

MAIN_TEXT_NAMES = ("text", "sentence", "utterance", "input", "prompt", "question", "query")
MAX_NAMES_IN_MESSAGE = 10


def column_choices(split: Split) -> dict[str, bool]:
    """Map the columns that an owner can choose to whether each is shown by default."""
    excluded = {split.media_column, *model_output_columns(split.run.project_id)}
    names = [name for name in split.inputs if name not in excluded]
    # Text that comes with an image or a sound is often its caption or transcript.
    texts = [] if split.media_kind else [n for n in names if n.lower() in MAIN_TEXT_NAMES]
    return {name: name in texts[:1] for name in names}


def columns_to_show(split: Split, chosen: Sequence[str] | None) -> list[str]:
    choices = column_choices(split)
    if unknown := [name for name in chosen or () if name not in choices]:
        raise Refused(f"“{unknown[0]}” is not an input column that can be shown.")
    names = [n for n, default in choices.items() if (default if chosen is None else n in chosen)]
    if names or (split.media_kind and not split.media_origins):
        return names
    if not choices:
        raise Refused("This run has no stored media and no input column to show.")
    listed = ", ".join(f"“{name}”" for name in list(choices)[:MAX_NAMES_IN_MESSAGE])
    raise Refused(f"Choose the columns to show. This run has no media or main text, but {listed}.")
