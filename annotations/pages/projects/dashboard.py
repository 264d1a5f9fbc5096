"""The Review page: who has done what, and signing a sheet off."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.findings import sign_off
from annotations.errors import Refused
from annotations.models import Role
from annotations.pages.base import project_page, user_of
from annotations.pages.forms import Flag, Text, cleaned
from annotations.queries.findings.reports import stored_report
from annotations.queries.labels.corrections import proposed_corrections
from annotations.queries.projects.dashboard import background_work, member_progress, recent_activity
from annotations.queries.sheets.opinions import owes_opinions
from annotations.queries.sheets.sheets import describe_sign_off


class SignOffForm(forms.Form):
    note = Text(cut_at=5000)
    unfinished = Flag()
    reopen = Flag()


@require_GET
def dashboard(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    sheet = access.get_sheet(user, pk, Role.VIEWER)
    if owes_opinions(sheet.project_id, user):
        return redirect("opinions", pk)
    return project_page(
        request,
        "projects/dashboard.html",
        sheet.project,
        sheet.split.run,
        sheet=sheet,
        report=stored_report(sheet, user),
        sign_off=describe_sign_off(sheet),
        members=member_progress(sheet),
        activity=recent_activity(sheet),
        to_approve=len(proposed_corrections(sheet.project_id)),
        **background_work(sheet.project_id),
    )


@require_POST
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    sheet = access.get_sheet(user_of(request), pk, Role.OWNER)
    form = cleaned(SignOffForm(request.POST))
    if form["reopen"]:
        sign_off.reopen(sheet, user_of(request))
        return redirect("review", pk)
    try:
        sign_off.sign_off(
            sheet, user_of(request), form["note"], even_if_unfinished=form["unfinished"]
        )
    except Refused as refusal:
        # Render a page instead of redirecting, so that the note is not lost.
        return project_page(
            request,
            "findings/sign_off.html",
            sheet.project,
            sheet.split.run,
            sheet=sheet,
            note=form["note"],
            reason=str(refusal),
            unfinished=isinstance(refusal, sign_off.Unfinished),
        )
    return redirect("review", pk)
