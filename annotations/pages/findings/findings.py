"""The Findings page."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotations import access
from annotations.actions.findings.reports import request_report
from annotations.actions.sheets.samples import open_sheet
from annotations.models import Role, Sheet
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Form, Text
from annotations.queries.findings.findings import Findings
from annotations.queries.findings.handoff import filename
from annotations.queries.findings.reports import stored_report
from annotations.queries.sheets.sheets import other_sheet_of_split


class RankForm(Form):
    rank = Text()


@authorised(["GET"], access.get_sheet, Role.VIEWER)
def findings(request: UserRequest, sheet: Sheet) -> HttpResponse:
    other_sheet, run = other_sheet_of_split(sheet), sheet.split.run
    if sheet.kind == Sheet.Kind.CORRECT:
        return redirect("findings", other_sheet.id) if other_sheet else redirect("run", run.id)
    report = stored_report(sheet, request.user)
    if report is None or report.stale:
        request_report(sheet)
    context: dict[str, object] = {"controls": other_sheet, "filename": filename(sheet)}
    if report:
        by_effort = RankForm.parse(request.GET)["rank"] == "effort"
        media_url = reverse("api:media", args=[sheet.id])
        context |= vars(Findings(sheet, request.user, report, media_url, by_effort))
    return render_page(request, "findings/findings.html", sheet, context)


@authorised(["POST"], access.get_sheet, Role.ANNOTATOR)
def open_controls(request: UserRequest, sheet: Sheet) -> HttpResponse:
    split = sheet.split
    return redirect("sheet", open_sheet(split.run, Sheet.Kind.CORRECT, split.name).id)
