from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.findings import sign_off
from annotations.errors import Refused
from annotations.models import Role
from annotations.pages.base import project_page, user_of
from annotations.queries.findings.reports import stored_report
from annotations.queries.labels.corrections import proposals
from annotations.queries.projects.dashboard import background_work, members_work, recent_activity
from annotations.queries.sheets.opinions import owes_opinions
from annotations.queries.sheets.sheets import describe_sign_off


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
        report=stored_report(sheet, user).figures,
        sign_off=describe_sign_off(sheet),
        members=members_work(sheet),
        activity=recent_activity(sheet),
        to_approve=len(proposals(sheet.project_id)),
        **background_work(sheet.project_id),
    )


@require_POST
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    sheet = access.get_sheet(user_of(request), pk, Role.OWNER)
    if "reopen" in request.POST:
        sign_off.reopen(sheet, user_of(request))
        return redirect("review", pk)
    note = request.POST.get("note", "")[:5000]
    try:
        sign_off.sign_off(
            sheet, user_of(request), note, even_if_unfinished="unfinished" in request.POST
        )
    except Refused as why:
        # A page of its own, and no redirect, so that the note is not lost.
        return project_page(
            request,
            "findings/sign_off.html",
            sheet.project,
            sheet.split.run,
            sheet=sheet,
            note=note,
            reason=str(why),
            unfinished=isinstance(why, sign_off.Unfinished),
        )
    return redirect("review", pk)
