"""The forms through which an owner tells the diagnosis what no file holds. They take percent."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from annotations import access
from annotations.actions import ladders, pipelines
from annotations.errors import Refused
from annotations.formats.options import SPLITS
from annotations.formats.typed_numbers import parse_percent, parse_whole_number
from annotations.models import Role, Run
from annotations.pages.base import project_page, typed_lines, user_of, whole_number
from annotations.queries.pipelines import describe_pipeline
from annotations.queries.runs import devs_of
from annotations.queries.sheets import class_names_of

Lines = list[dict[str, Any]]
FIELDS = {
    "levels": ("name", "error", "examples", "on"),
    "target": ("error",),
    "errors": ("name", "error", "examples"),
    "stages": ("name", "id", "needs", "output", "if_perfect", "human_error"),
    "search": ("reference", "returned", "direction"),
    "mix": ("name", "share"),
}


@require_http_methods(["GET", "POST"])
def inputs(request: HttpRequest, pk: int) -> HttpResponse:
    """A refused form comes back with what was typed."""
    run = access.get_run(user_of(request), pk, Role.OWNER)
    form, part, refusal = _stored(run), request.POST.get("part", ""), None
    if request.method == "POST":
        typed = {name: typed_lines(request.POST, name, fields) for name, fields in FIELDS.items()}
        form |= {name: lines for name, lines in typed.items() if lines or name == part}
        try:
            _save(request, run, part, typed)
            return redirect("diagnose", pk)
        except Refused as why:
            refusal = why
    devs = list(devs_of(run.project_id))
    return project_page(
        request,
        "diagnose/inputs.html",
        run.project,
        run,
        form=form,
        refusal=refusal,
        refused=part,
        columns=list(dict.fromkeys(name for dev in devs for name in dev.inputs)),
        classes=class_names_of(devs[-1])[:2000] if devs else [],
    )


def _save(request: HttpRequest, run: Run, part: str, typed: dict[str, Lines]) -> None:
    project, user, lines = run.project, user_of(request), typed.get(part, [])
    savers: dict[str, Callable[[], None]] = {
        "levels": lambda: ladders.set_expectations(
            project,
            human_levels=[
                each | _counted(each) | {"on": "train" if each["on"] == "train" else "dev"}
                for each in lines
            ],
            target=parse_percent(typed["target"][0]["error"], "The target")
            if typed["target"]
            else None,
        ),
        "errors": lambda: ladders.set_typed_errors(
            run, {each["name"]: _counted(each) if each["error"] else None for each in lines}
        ),
        "curve": lambda: (
            ladders.import_curve(run, request.FILES["file"])  # type: ignore[arg-type]
            if "file" in request.FILES and "remove" not in request.POST
            else ladders.set_curve(run, [])
        ),
        "stages": lambda: pipelines.set_pipeline(project, user, [_stage(each) for each in lines]),
        "search": lambda: pipelines.set_search_scores(
            project,
            user,
            request.POST.get("search-reference"),
            request.POST.get("search-returned"),
            request.POST.get("search-direction") != "lower",
        ),
        "mix": lambda: ladders.set_expectations(
            project,
            class_mix={each["name"]: parse_percent(each["share"], "A share") for each in lines},
        ),
    }
    if part not in savers:
        raise Refused("That is not one of this page's forms.")
    savers[part]()


def _stage(line: dict[str, str]) -> pipelines.Stage:
    return pipelines.Stage(
        line["name"],
        [name for name in line["needs"].split(",") if name.strip()],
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


def _stored(run: Run) -> dict[str, Lines]:
    def written(rate: float | None) -> str:
        return "" if rate is None else f"{100 * rate:.12g}"

    def counted(stated: dict[str, Any]) -> dict[str, Any]:
        return {"error": written(stated.get("error")), "examples": stated.get("examples") or ""}

    project, imported = run.project, set(run.splits.values_list("name", flat=True))
    typeable = {name: name for name in SPLITS if name not in imported}
    typeable |= {each["name"]: f"stage {each['id']}" for each in project.pipeline}
    search = describe_pipeline(project)["search"]
    return {
        "levels": [each | counted(each) for each in project.human_levels],
        "target": [{"error": written(project.target)}],
        "errors": [
            {"name": name} | counted(run.typed_errors.get(key, {}))
            for name, key in typeable.items()
        ],
        "stages": [
            each | {"needs": ", ".join(each["needs"]), "human_error": written(each["human_error"])}
            for each in project.pipeline
        ],
        "search": [search | {"direction": "higher" if search["higher_is_better"] else "lower"}]
        if search
        else [],
        "mix": [
            {"name": name, "share": written(share)} for name, share in project.class_mix.items()
        ],
    }
