from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotations import access
from annotations.actions.explore import suggestions
from annotations.errors import Refused
from annotations.models import Role, Run, Sheet
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Flag, Form, Number, Text, TextList
from annotations.queries.explore import explorations
from annotations.queries.explore.suggested_orders import suspect_label_scores
from annotations.queries.projects.runs import dev_of
from annotations.queries.sheets.categories import sheet_categories
from annotations.queries.sheets.opinions import owes_opinions
from annotations.queries.sheets.selection import RowFilter, select
from annotations.queries.sheets.sheets import describe_rows, example_preview
from annotations.results.explorations import LeftOut
from annotations.stats.explore.slices import MIN_SLICE_ROWS
from annotations.wording.explore.confusions import matrix_rows

SUSPECTS_SHOWN = 6


class SuggestionForm(Form):
    """The page's small forms share one address. The fields that are sent say which it was."""

    slice = Text(if_sent=True)
    example = TextList()
    name = Text()
    category = Number(if_sent=True)
    dismiss = Flag()
    restore = Flag()


@authorised(["GET"], access.get_run, Role.VIEWER)
def explore(request: UserRequest, run: Run) -> HttpResponse:
    dev = dev_of(run)
    sheet = dev.sheets.get(kind=Sheet.Kind.ERRORS)
    confusions = explorations.stored_exploration(dev).confusions
    suspects = None
    if suspect_label_scores(sheet) is not None:
        most_suspect = RowFilter(scope="all", ordering="suspect", judged=False)
        positions = select(sheet, request.user, most_suspect)[:SUSPECTS_SHOWN].tolist()
        rows = describe_rows(sheet, request.user, positions, reverse("api:media", args=[sheet.id]))
        suspects = [example_preview(row) for row in rows]
    slices = explorations.describe_slices(run)
    left_out: dict[str, list[str]] = {}
    for name, why in slices.why_left_out.items():
        left_out.setdefault(why, []).append(name)
    giveaways = left_out.pop(LeftOut.GIVES_AWAY, [])
    proposals = dismissed = None
    if not owes_opinions(run.project_id, request.user):
        proposals = explorations.category_proposals(sheet, request.user)
        dismissed = explorations.category_proposals(sheet, request.user, dismissed=True)
    context = {
        "dev": dev,
        "slices": slices,
        "in_findings": {each["id"] for each in sheet_categories(sheet)},
        "giveaways": giveaways,
        "left_out": list(left_out.items()),
        "too_few": not slices.results and dev.open_examples < 2 * MIN_SLICE_ROWS,
        "can_compare_rows": explorations.can_compare_rows(dev),
        "confusions": confusions,
        "matrix": confusions and matrix_rows(confusions),
        "proposals": proposals,
        "dismissed": dismissed,
        "categories": explorations.categories_to_join(sheet),
        "suspects": suspects,
    }
    return render_page(request, "explore/explore.html", run, context)


@authorised(["POST"], access.get_sheet, Role.ANNOTATOR)
def answer(request: UserRequest, sheet: Sheet) -> HttpResponse:
    """Turn a slice into a rule category, or accept, dismiss or restore a proposed category."""
    form = SuggestionForm.parse(request.POST)
    examples = form["example"]
    if form["slice"] is not None:
        slices = explorations.describe_slices(sheet.split.run).results
        chosen = next((each for each in slices if each.name == form["slice"]), None)
        if chosen is None:
            raise Refused("The slices have changed. Look at them again.")
        name = suggestions.accept_slice(sheet.project, request.user, chosen.as_rule()).name
        where = (
            ", for the project's other runs. This run is signed off, so it appears here only once "
            "the sheet is reopened."
            if sheet.signed_off
            else ", in this run and later ones. Press E in the sheet to rename it."
        )
        messages.success(request, f"“{name}” is a category now{where}")
    elif form["dismiss"] or form["restore"]:
        suggestions.dismiss_proposal(sheet, examples, form["dismiss"])
    elif form["category"] is not None:
        name = suggestions.add_proposal_to(sheet, request.user, form["category"], examples).name
        messages.success(request, f"The {len(examples)} rows are ticked for “{name}”.")
    else:
        name = suggestions.accept_proposal(sheet, request.user, form["name"], examples).name
        text = f"“{name}” is a category now. Recheck the reviewed rows for it in the sheet."
        messages.success(request, text)
    return redirect("explore", sheet.split.run_id)
