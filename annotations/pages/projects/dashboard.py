"""The Review page: who has done what, and signing a sheet off."""

from django.http import HttpResponse
from django.shortcuts import redirect

from annotations import access
from annotations.actions.findings import sign_off
from annotations.errors import Refused
from annotations.models import Role, Sheet
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Flag, Form, Text
from annotations.queries.findings.reports import stored_report
from annotations.queries.labels.corrections import proposed_corrections
from annotations.queries.projects.dashboard import background_work, member_progress, recent_activity
from annotations.queries.sheets.opinions import owes_opinions
from annotations.queries.sheets.sheets import describe_sign_off


class SignOffForm(Form):
    note = Text(cut_at=5000)
    unfinished = Flag()
    reopen = Flag()


@authorised(["GET"], access.get_sheet, Role.VIEWER)
def dashboard(request: UserRequest, sheet: Sheet) -> HttpResponse:
    if owes_opinions(sheet.project_id, request.user):
        return redirect("opinions", sheet.id)
    context = {
        "report": stored_report(sheet, request.user),
        "sign_off": describe_sign_off(sheet),
        "members": member_progress(sheet),
        "activity": recent_activity(sheet),
        "to_approve": len(proposed_corrections(sheet.project_id)),
        **background_work(sheet.project_id),
    }
    return render_page(request, "projects/dashboard.html", sheet, context)


@authorised(["POST"], access.get_sheet, Role.OWNER)
def decide(request: UserRequest, sheet: Sheet) -> HttpResponse:
    form = SignOffForm.parse(request.POST)
    if form["reopen"]:
        sign_off.reopen(sheet, request.user)
        return redirect("review", sheet.id)
    try:
        sign_off.sign_off(sheet, request.user, form["note"], even_if_unfinished=form["unfinished"])
    except Refused as refusal:
        # Render a page instead of redirecting, so that the note is not lost.
        context = {
            "note": form["note"],
            "reason": str(refusal),
            "unfinished": isinstance(refusal, sign_off.Unfinished),
        }
        return render_page(request, "findings/sign_off.html", sheet, context)
    return redirect("review", sheet.id)
