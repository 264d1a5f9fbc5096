"""Decide the role of each column: from the options, or else by guessing."""

import re
from dataclasses import dataclass

from annotations.errors import Refused
from annotations.formats.media.files import media_kind, url_origin
from annotations.formats.table import Table
from annotations.formats.values.yes_no import NO, YES
from annotations.importing.old_spreadsheet import tick_columns
from annotations.importing.options import ImportOptions, canonical_part

# For each role, groups of names from most to least likely. Two matches within one group are
# ambiguous.
KNOWN_NAMES = {
    "id": [
        "id",
        "example_id sample_id example uid uuid",
        "idx index row_id image_id entity_id",
        "unnamed:_0 index_level_0",
    ],
    "label": [
        "label labels y_true true_label true_class ground_truth gold gold_label actual "
        "actual_label truth label_value",
        "expected expected_output target reference gt true y",
        "intent class",
    ],
    "prediction": [
        "prediction predictions y_pred pred preds predicted predicted_label predicted_class "
        "pred_label y_hat",
        "output model_output hypothesis",
        "y_score y_prob y_proba",
        "probs probabilities logits",
    ],
    "confidence": ["confidence", "conf", "probability", "prob", "proba"],
    "correct": ["correct is_correct"],
    "split": ["split"],
    "model": ["model model_name system"],
    "comments": ["comments comment notes note"],
}
NAMES_IN_A_MESSAGE = 40
ROWS_SEARCHED_FOR_MEDIA = 200
MAX_TICKED_ROWS = 20_000


@dataclass(frozen=True)
class Columns:
    """`id` is None if examples are identified by row number. `media` is also an input or the id."""

    id: str | None
    label: str | None
    prediction: str | None
    confidence: str | None
    correct: str | None
    split: str | None
    media: str | None
    media_kind: str | None
    tags: list[str]
    comments: str | None


def recognise_columns(table: Table, options: ImportOptions) -> Columns:
    roles = ("id", "label", "prediction", "confidence", "correct", "comments")
    named = {role: name for role in roles if (name := getattr(options, role)) is not None}
    given = {role: named_column(table, role, name) for role, name in named.items()}
    unassigned = [name for name in table.names if name not in given.values()]
    chosen = {role: given.get(role) or guess_column(unassigned, role) for role in (*roles, "split")}
    if chosen["prediction"] is None and _normalize(chosen["confidence"] or "").startswith("prob"):
        chosen["prediction"], chosen["confidence"] = chosen["confidence"], None
    elif chosen["confidence"] is None and "." in (nested := chosen["prediction"] or ""):
        sibling = f"{nested.rpartition('.')[0]}.confidence"
        chosen["confidence"] = sibling if sibling in unassigned else None
    if chosen["label"] and chosen["label"] == chosen["prediction"]:
        raise Refused(
            f"The column “{chosen['label']}” cannot be both the label and the prediction."
        )
    head = table.head(ROWS_SEARCHED_FOR_MEDIA)
    answers = {value.strip().lower() for value in head.get(chosen["correct"] or "", [])}
    if chosen["label"] and "correct" not in given and not answers <= {*YES, *NO}:
        chosen["correct"] = None
    unused = [name for name in unassigned if name not in chosen.values()]
    chosen["split"] = chosen["split"] or _split_column(table, head, unused)
    candidates = [n for n in table.names if n not in (chosen["label"], chosen["prediction"])]
    media, kind = media_column_among([table.embedded[0]] if table.embedded else candidates, head)
    unused = [name for name in unused if name != chosen["split"]]
    tags = _tag_columns(table, options, unused, has_comments=bool(chosen["comments"]))
    chosen["id"] = chosen["id"] or (None if table.embedded else media)
    chosen["comments"] = chosen["comments"] if tags or "comments" in given else None
    return Columns(**chosen, media=media, media_kind=kind, tags=tags)


def missing_column(table: Table, role: str) -> Refused:
    other = ", or a column of yes and no with the correct option" if role == "label" else ""
    return Refused(
        f"No {role} column was found. Name it with the {role} option{other}. {_list_columns(table)}"
    )


def _split_column(table: Table, head: dict[str, list[str]], unassigned: list[str]) -> str | None:
    """Find it by its values, because test rows mistaken for dev would be shown and counted."""
    for name in unassigned:
        if head[name] and all(map(canonical_part, head[name])):
            parts = {canonical_part(value) for value in table.column(name).unique().to_pylist()}
            if len(parts - {None}) > 1:
                return name
    return None


def _tag_columns(
    table: Table, options: ImportOptions, unassigned: list[str], has_comments: bool
) -> list[str]:
    if options.tags == "none":
        return []
    if options.tags:
        names = [options.tags] if options.tags in table.names else options.tags.split(",")
        return [named_column(table, "tags", name.strip()) for name in names]
    # Nobody tags more rows than this by hand.
    small = table.rows <= MAX_TICKED_ROWS
    return tick_columns(table, unassigned, has_comments) if small else []


def _normalize(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", re.sub(r" \(\d+\)$", "", name).casefold()).strip("_")


def named_column(table: Table, role: str, name: str) -> str:
    matches = [column for column in table.names if _normalize(column) == _normalize(name)]
    if name in table.names:
        return name
    if len(matches) == 1:
        return matches[0]
    raise Refused(
        f"The {role} option names “{name}”, which is not a column. {_list_columns(table)}"
    )


def guess_column(names: list[str], role: str) -> str | None:
    for group in KNOWN_NAMES[role]:
        matches = [name for name in names if _normalize(name) in group.split()]
        if len(matches) > 1 and role not in ("comments", "model"):
            raise Refused(
                f"Both “{matches[0]}” and “{matches[1]}” could be the {role}. "
                f"Choose one with the {role} option."
            )
        if matches:
            return matches[0]
    return None


def media_column_among(
    names: list[str], head: dict[str, list[str]]
) -> tuple[str | None, str | None]:
    """Return the column that mostly holds image or audio paths, and which. Ids come last."""
    for name in sorted(names, key=lambda name: _normalize(name) == "id"):
        named_like_image = bool(re.search("image|img|photo|picture", name, re.IGNORECASE))
        kinds = [
            media_kind(value) or (named_like_image and url_origin(value) and "image")
            for value in head[name]
        ]
        for kind in ("image", "audio"):
            if kinds.count(kind) > len(kinds) / 2:
                return name, kind
    return None, None


def _list_columns(table: Table) -> str:
    more = ", …" if len(table.names) > NAMES_IN_A_MESSAGE else "."
    names = ", ".join(name[:60] for name in table.names[:NAMES_IN_A_MESSAGE])
    return f"The columns are: {names}{more}" if names.isprintable() else "The file is not text."
