"""The page on which an owner types in the inputs of a diagnosis. Rates are in percent.

Its cards are one HTML form, so any Save button sends all that was typed. Only the cards that were
changed are saved, which leaves a teammate's changes to the others in place.
"""

import csv
import hashlib
from collections.abc import Sequence
from typing import Any

from django.forms import FileField
from django.http import HttpResponse
from django.shortcuts import redirect

from annotations import access
from annotations.actions.diagnose import diagnosis_inputs, pipelines
from annotations.errors import Refused
from annotations.formats.values.typed_numbers import parse_percent
from annotations.importing.options import SPLITS
from annotations.models import Role, Run, User
from annotations.pages import forms
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Flag, Form, Number, Text, TextList, cleaned
from annotations.queries.diagnose.pipelines import search_columns, stages_of
from annotations.queries.projects.runs import devs_of
from annotations.queries.sheets.sheets import class_names_of
from annotations.results.diagnose import Stage

# The rows of each formset as the page shows them, by the formset's prefix.
RowTexts = dict[str, list[dict[str, Any]]]


class PageForm(Form):
    part = TextList()
    file = FileField(required=False, allow_empty_file=True)
    remove = Flag()


class CardForm(Form):
    # The hash of the card's rows when the page was loaded.
    shown = Text()


class ErrorForm(Form):
    name = Text()
    examples = Number(what="A number of examples", default=None)
    error = Number(parse_percent, "An error")


class LevelForm(ErrorForm):
    on = Text()

    def clean_on(self) -> str:
        return "train" if self.cleaned_data["on"] == "train" else "dev"


class TargetForm(Form):
    error = Number(parse_percent, "The target", default=None)


class StageForm(Form):
    name, needs, output, if_perfect = Text(), Text(cut_at=10_000), Text(), Text()
    human_error = Number(parse_percent, "A human error", default=None)
    id = Number(default=None)

    def clean(self) -> dict[str, Any]:
        row = self.cleaned_data
        needs = next(csv.reader([" ".join(row["needs"].split())], skipinitialspace=True))
        columns = {field: row[field] or None for field in ("output", "if_perfect")}
        return row | columns | {"needs": [name for name in needs if name.strip()]}


class SearchForm(Form):
    reference, returned, direction = Text(), Text(), Text()


class ClassShareForm(Form):
    name = Text()
    share = Number(parse_percent, "A share")


# Each card's formsets, in the order of saving. Typed errors name their stages, so they are saved
# before a stage can be renamed.
CARDS: dict[str, dict[str, type[Form]]] = {
    "levels": {"levels": LevelForm, "target": TargetForm},
    "errors": {"errors": ErrorForm},
    "curve": {},
    "stages": {"stages": StageForm},
    "search": {"search": SearchForm},
    "mix": {"mix": ClassShareForm},
}


@authorised(["GET", "POST"], access.get_run, Role.OWNER)
def inputs(request: UserRequest, run: Run) -> HttpResponse:
    """A refused card comes back as it was typed, and the others are saved."""
    old_keys, refusals, saved = _error_keys(run), {}, False
    refused: RowTexts = {}
    page = cleaned(PageForm(request.POST, request.FILES))
    for card in filter(page["part"].__contains__, CARDS):
        row_forms = CARDS[card].items()
        formsets = {key: forms.bind_rows(row, request.POST, key) for key, row in row_forms}
        typed = {name: forms.rows_as_text(formset) for name, formset in formsets.items()}
        try:
            if card == "curve":
                saved |= _save_curve(run, page)
            elif cleaned(CardForm(request.POST, prefix=card))["shown"] != _hash(card, typed):
                _save_rows(run, request.user, card, formsets)
                saved = True
        except Refused as refusal:
            refusals[card] = str(refusal)
            refused |= typed
    if request.method == "POST" and not refusals:
        return redirect("diagnose", run.id)
    stored = _stored_rows(run)
    if "errors" in refused:
        # Stages may just have been renamed, added or removed.
        by_key = {old_keys.get(row["name"]): row for row in refused["errors"]}
        refused["errors"] = [
            by_key.get(key, row) | {"name": row["name"]}
            for key, row in zip(_error_keys(run).values(), stored["errors"], strict=True)
        ]
    devs = list(devs_of(run.project_id))
    context = {
        "form": stored | refused,
        "cards": {
            card: {"name": card, "shown": _hash(card, stored), "refusal": refusals.get(card)}
            for card in CARDS
        },
        "others_saved": saved,
        "columns": list(dict.fromkeys(name for dev in devs for name in dev.inputs)),
        "classes": class_names_of(devs[-1])[:2000] if devs else [],
    }
    return render_page(request, "diagnose/inputs.html", run, context)


def _hash(card: str, rows: RowTexts) -> str:
    texts = [
        [[str(row.get(field) or "") for field in form.base_fields] for row in rows[name]]
        for name, form in CARDS[card].items()
    ]
    return hashlib.sha256(repr(texts).encode()).hexdigest()


def _save_curve(run: Run, page: dict[str, Any]) -> bool:
    """Return whether there was anything to save."""
    if page["remove"]:
        diagnosis_inputs.set_curve(run, [])
    elif page["file"]:
        diagnosis_inputs.import_curve(run, page["file"])
    return bool(page["remove"] or page["file"])


def _save_rows(run: Run, user: User, card: str, formsets: dict[str, Any]) -> None:
    if card == "errors":
        errors = {
            row["name"].data: cleaned(row) if row["error"].data or row["examples"].data else None
            for row in formsets[card]
        }
        diagnosis_inputs.set_typed_errors(run, errors)
        return
    project, rows = run.project, [cleaned(row) for row in formsets[card]]
    if card == "levels":
        target = next((cleaned(row)["error"] for row in formsets["target"]), None)
        diagnosis_inputs.set_expectations(project, human_levels=rows, target=target)
    elif card == "stages":
        pipelines.set_pipeline(project, user, [Stage(**row) for row in rows])
    elif card == "search" and rows:
        higher = rows[0].pop("direction") != "lower"
        pipelines.set_search_scores(project, user, **rows[0], higher_is_better=higher)
    elif card == "mix":
        if len(shares := {row["name"]: row["share"] for row in rows}) < len(rows):
            raise Refused("A class is listed twice.")
        diagnosis_inputs.set_expectations(project, class_mix=shares)


def _error_keys(run: Run) -> dict[str, str]:
    """Map each split or stage whose error can be typed in to its key in `typed_errors`."""
    imported = set(run.splits.values_list("name", flat=True))
    keys = {name: name for name in SPLITS if name not in imported}
    return keys | {stage.name: stage.error_key for stage in stages_of(run.project)}


def _stored_rows(run: Run) -> RowTexts:
    def percent(rate: float | None) -> str:
        return "" if rate is None else f"{100 * rate:.12g}"

    def error_row(stated: dict[str, Any]) -> dict[str, Any]:
        return {"error": percent(stated.get("error")), "examples": stated.get("examples") or ""}

    project = run.project
    search = search_columns(project) or {"higher_is_better": True}
    return {
        "levels": [level | error_row(level) for level in project.human_levels],
        "target": [{"error": percent(project.target)}],
        "errors": [
            {"name": name} | error_row(run.typed_errors.get(key, {}))
            for name, key in _error_keys(run).items()
        ],
        "stages": [
            vars(stage) | {"needs": _as_csv(stage.needs), "human_error": percent(stage.human_error)}
            for stage in stages_of(project)
        ],
        "search": [search | {"direction": "higher" if search["higher_is_better"] else "lower"}],
        "mix": [{"name": name, "share": percent(s)} for name, s in project.class_mix.items()],
    }


def _as_csv(names: Sequence[str]) -> str:
    quoted = ('"' + n.replace('"', '""') + '"' if {",", '"'} & set(n) else n for n in names)
    return ", ".join(quoted)
