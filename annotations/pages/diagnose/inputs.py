"""The form through which an owner tells the diagnosis what no file holds. It takes percent.

Its cards are one HTML form, so any Save button sends all that was typed. Only the cards that were
changed are saved, which leaves a teammate's changes to the others in place.
"""

import csv
import hashlib
from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from annotations import access
from annotations.actions.diagnose import diagnosis_inputs, pipelines
from annotations.errors import Refused
from annotations.formats.values.typed_numbers import parse_percent, parse_whole_number
from annotations.importing.options import SPLITS
from annotations.models import Role, Run
from annotations.pages.base import project_page, user_of, whole_number
from annotations.queries.diagnose.pipelines import describe_pipeline
from annotations.queries.projects.runs import devs_of
from annotations.queries.sheets.sheets import class_names_of

Lines = list[dict[str, Any]]
# Each card's groups of fields, in the order of saving. Typed errors name their stages, so they
# are saved before a stage can be renamed.
CARDS: dict[str, dict[str, Sequence[str]]] = {
    "levels": {"levels": ("name", "error", "examples", "on"), "target": ("error",)},
    "errors": {"errors": ("name", "error", "examples")},
    "curve": {},
    "stages": {"stages": ("name", "id", "needs", "output", "if_perfect", "human_error")},
    "search": {"search": ("reference", "returned", "direction")},
    "mix": {"mix": ("name", "share")},
}


@require_http_methods(["GET", "POST"])
def inputs(request: HttpRequest, pk: int) -> HttpResponse:
    """A refused card comes back as it was typed, and the others are saved."""
    run = access.get_run(user_of(request), pk, Role.OWNER)
    old_keys, refusals, saved = _error_keys(run), {}, False
    refused: dict[str, Lines] = {}
    if request.method == "POST":
        for card in CARDS:
            typed = _typed(request.POST, card)
            if not _was_changed(request, card, typed):
                continue
            try:
                _save(request, run, card, typed)
                saved = True
            except Refused as why:
                refusals[card] = str(why)
                refused |= typed
        if not refusals:
            return redirect("diagnose", pk)
    stored = _stored(run)
    if "errors" in refused:
        # Stages may just have been renamed, added or removed.
        by_key = {old_keys.get(each["name"]): each for each in refused["errors"]}
        refused["errors"] = [
            by_key.get(key, line) | {"name": line["name"]}
            for key, line in zip(_error_keys(run).values(), stored["errors"], strict=True)
        ]
    devs = list(devs_of(run.project_id))
    return project_page(
        request,
        "diagnose/inputs.html",
        run.project,
        run,
        form=stored | refused,
        cards={
            card: {"name": card, "shown": _hash(card, stored), "refusal": refusals.get(card)}
            for card in CARDS
        },
        others_saved=saved,
        columns=list(dict.fromkeys(name for dev in devs for name in dev.inputs)),
        classes=class_names_of(devs[-1])[:2000] if devs else [],
    )


def _typed(form: QueryDict, card: str) -> dict[str, Lines]:
    def lines(group: str, fields: Sequence[str]) -> Lines:
        columns = (form.getlist(f"{group}-{field}") for field in fields)
        return [
            dict(zip(fields, map(str.strip, line), strict=True))
            for line in zip(*columns, strict=False)
        ]

    return {group: lines(group, fields) for group, fields in CARDS[card].items()}


def _hash(card: str, form: dict[str, Lines]) -> str:
    texts = [
        [[str(line.get(field) or "") for field in fields] for line in form[group]]
        for group, fields in CARDS[card].items()
    ]
    return hashlib.sha256(repr(texts).encode()).hexdigest()


def _was_changed(request: HttpRequest, card: str, typed: dict[str, Lines]) -> bool:
    if card not in request.POST.getlist("part"):
        return False
    if card == "curve":
        return "file" in request.FILES or "remove" in request.POST
    return request.POST.get(f"{card}-shown") != _hash(card, typed)


def _save(request: HttpRequest, run: Run, card: str, typed: dict[str, Lines]) -> None:
    project, user, lines = run.project, user_of(request), typed.get(card, [])
    match card:
        case "levels":
            target = next((each["error"] for each in typed["target"]), "")
            diagnosis_inputs.set_expectations(
                project,
                human_levels=[
                    each | _counted(each) | {"on": "train" if each["on"] == "train" else "dev"}
                    for each in lines
                ],
                target=parse_percent(target, "The target") if target else None,
            )
        case "errors":
            diagnosis_inputs.set_typed_errors(
                run,
                {
                    each["name"]: _counted(each) if each["error"] or each["examples"] else None
                    for each in lines
                },
            )
        case "curve" if "remove" in request.POST:
            diagnosis_inputs.set_curve(run, [])
        case "curve":
            diagnosis_inputs.import_curve(run, request.FILES["file"])  # type: ignore[arg-type]
        case "stages":
            pipelines.set_pipeline(project, user, [_stage(each) for each in lines])
        case "search":
            for each in lines[:1]:
                pipelines.set_search_scores(
                    project, user, each["reference"], each["returned"], each["direction"] != "lower"
                )
        case "mix":
            shares = {each["name"]: parse_percent(each["share"], "A share") for each in lines}
            if len(shares) < len(lines):
                raise Refused("A class is listed twice.")
            diagnosis_inputs.set_expectations(project, class_mix=shares)


def _listed(names: Sequence[str]) -> str:
    """With quotes around a name that holds a comma."""
    return ", ".join(
        '"' + name.replace('"', '""') + '"' if {",", '"'} & set(name) else name for name in names
    )


def _unlisted(text: str) -> list[str]:
    names = next(csv.reader([" ".join(text[:10_000].split())], skipinitialspace=True))
    return [name for name in names if name.strip()]


def _stage(line: dict[str, str]) -> pipelines.Stage:
    return pipelines.Stage(
        line["name"],
        _unlisted(line["needs"]),
        line["output"] or None,
        line["if_perfect"] or None,
        parse_percent(line["human_error"], "A human error") if line["human_error"] else None,
        whole_number(line["id"]) if line["id"] else None,
    )


def _counted(line: dict[str, str]) -> dict[str, Any]:
    examples = (
        parse_whole_number(line["examples"], "A number of examples") if line["examples"] else None
    )
    return {"error": parse_percent(line["error"], "An error"), "examples": examples}


def _error_keys(run: Run) -> dict[str, str]:
    """The splits and stages whose error can be typed, each with its key in `typed_errors`."""
    imported = set(run.splits.values_list("name", flat=True))
    keys = {name: name for name in SPLITS if name not in imported}
    return keys | {each["name"]: f"stage {each['id']}" for each in run.project.pipeline}


def _stored(run: Run) -> dict[str, Lines]:
    def written(rate: float | None) -> str:
        return "" if rate is None else f"{100 * rate:.12g}"

    def counted(stated: dict[str, Any]) -> dict[str, Any]:
        return {"error": written(stated.get("error")), "examples": stated.get("examples") or ""}

    project = run.project
    search = describe_pipeline(project)["search"] or {"higher_is_better": True}
    return {
        "levels": [each | counted(each) for each in project.human_levels],
        "target": [{"error": written(project.target)}],
        "errors": [
            {"name": name} | counted(run.typed_errors.get(key, {}))
            for name, key in _error_keys(run).items()
        ],
        "stages": [
            each | {"needs": _listed(each["needs"]), "human_error": written(each["human_error"])}
            for each in project.pipeline
        ],
        "search": [search | {"direction": "higher" if search["higher_is_better"] else "lower"}],
        "mix": [
            {"name": name, "share": written(share)} for name, share in project.class_mix.items()
        ],
    }
