"""The Findings page."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.findings.reports import request_report
from annotations.actions.sheets.samples import open_sheet
from annotations.models import Role, Sheet
from annotations.pages.base import project_page, user_of
from annotations.pages.forms import Text, cleaned
from annotations.queries.findings.findings import findings_of
from annotations.queries.findings.handoff import filename
from annotations.queries.findings.reports import stored_report
from annotations.queries.sheets.sheets import other_sheet_of_split


class RankForm(forms.Form):
    rank = Text()


@require_GET
def findings(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    sheet = access.get_sheet(user, pk, Role.VIEWER)
    other_sheet, run = other_sheet_of_split(sheet), sheet.split.run
    if sheet.kind == Sheet.Kind.CORRECT:
        return redirect("findings", other_sheet.id) if other_sheet else redirect("run", run.id)
    report = stored_report(sheet, user)
    if report is None or report.stale:
        request_report(sheet)
    context = {"sheet": sheet, "controls": other_sheet, "filename": filename(sheet)}
    if report:
        by_effort = cleaned(RankForm(request.GET))["rank"] == "effort"
        media_url = reverse("api:media", args=[pk])
        context |= vars(findings_of(sheet, user, report, media_url, by_effort))
    return project_page(request, "findings/findings.html", run.project, run, **context)


@require_POST
def open_controls(request: HttpRequest, pk: int) -> HttpResponse:
    split = access.get_sheet(user_of(request), pk, Role.ANNOTATOR).split
    return redirect("sheet", open_sheet(split.run, Sheet.Kind.CORRECT, split.name).id)
