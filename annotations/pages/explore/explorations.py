from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.explore import suggestions
from annotations.errors import Refused
from annotations.models import Role, Sheet
from annotations.pages.base import project_page, user_of, whole_number
from annotations.queries.explore.explorations import (
    LeftOut,
    categories_to_join,
    category_proposals,
    describe_slices,
    has_likeness,
    stored_exploration,
)
from annotations.queries.explore.suggested_orders import suspect_label_scores
from annotations.queries.projects.runs import dev_of
from annotations.queries.sheets.categories import sheet_categories
from annotations.queries.sheets.opinions import owes_opinions
from annotations.queries.sheets.selection import RowFilter, select
from annotations.queries.sheets.sheets import describe_rows, example_preview
from annotations.stats.explore.slices import FEWEST_ROWS

SHADES = 5
SUSPECTS_SHOWN = 6


@require_GET
def explore(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    run = access.get_run(user, pk, Role.VIEWER)
    dev = dev_of(run)
    sheet, confusions = (
        dev.sheets.get(kind=Sheet.Kind.ERRORS),
        stored_exploration(dev)["confusions"],
    )
    suspects = None
    if suspect_label_scores(sheet) is not None:
        first = select(sheet, user, RowFilter(scope="all", ordering="suspect", judged=False))
        rows = describe_rows(
            sheet, user, first[:SUSPECTS_SHOWN].tolist(), reverse("api:media", args=[sheet.id])
        )
        suspects = [example_preview(row) for row in rows]
    slices = describe_slices(run)
    left_out: dict[str, list[str]] = {}
    for name, why in slices["why_left_out"].items():
        left_out.setdefault(why, []).append(name)
    giveaways = left_out.pop(LeftOut.GIVES_AWAY, [])
    withheld = owes_opinions(run.project_id, user)
    return project_page(
        request,
        "explore/explore.html",
        run.project,
        run,
        dev=dev,
        slices=slices,
        in_findings={each["id"] for each in sheet_categories(sheet)},
        giveaways=giveaways,
        left_out=list(left_out.items()),
        too_few=not slices["results"] and dev.open_examples < 2 * FEWEST_ROWS,
        has_likeness=has_likeness(dev),
        confusions=confusions,
        matrix=confusions and _matrix(confusions),
        proposals=None if withheld else category_proposals(sheet, user),
        dismissed=None if withheld else category_proposals(sheet, user, dismissed=True),
        categories=categories_to_join(sheet),
        suspects=suspects,
    )


@require_POST
def answer(request: HttpRequest, pk: int) -> HttpResponse:
    """Make a rule of a slice, or say what becomes of a group of comments."""
    user, form = user_of(request), request.POST
    sheet = access.get_sheet(user, pk, Role.ANNOTATOR)
    if "slice" in form:
        found = [
            each
            for each in describe_slices(sheet.split.run)["results"]
            if each["name"] == form["slice"]
        ]
        if not found:
            raise Refused("The slices have changed. Look at them again.")
        name = suggestions.accept_slice(sheet.project, user, found[0]["conditions"]).name
        where = (
            ", for the project's other runs. This run is signed off, so it appears here only once "
            "the sheet is reopened."
            if sheet.signed_off
            else ", in this run and later ones. Press E in the sheet to rename it."
        )
        messages.success(request, f"“{name}” is a category now{where}")
    elif "dismiss" in form or "restore" in form:
        suggestions.dismiss_proposal(sheet, form.getlist("example"), "dismiss" in form)
    elif "category" in form:
        examples = form.getlist("example")
        joined = suggestions.add_proposal_to(sheet, user, whole_number(form["category"]), examples)
        messages.success(request, f"The {len(examples)} rows are ticked for “{joined.name}”.")
    else:
        made = suggestions.accept_proposal(
            sheet, user, form.get("name", ""), form.getlist("example")
        )
        messages.success(
            request,
            f"“{made.name}” is a category now. Recheck the reviewed rows for it in the sheet.",
        )
    return redirect("explore", sheet.split.run_id)


def _matrix(found: dict[str, Any]) -> list[dict[str, Any]]:
    """Shaded by errors alone, so that the diagonal does not drown them."""
    most = found["pairs"][0]["errors"] if found["pairs"] else 1
    return [
        {
            "label": label,
            "elsewhere": elsewhere,
            "cells": [
                {
                    "count": count,
                    "prediction": said,
                    "shade": None if said == label else -(-SHADES * count // most),
                    "query": urlencode({"scope": "all", "label": label, "prediction": said}),
                }
                for said, count in zip(found["classes"], row, strict=True)
            ],
        }
        for label, row, elsewhere in zip(
            found["classes"], found["matrix"], found["elsewhere"], strict=True
        )
    ]
