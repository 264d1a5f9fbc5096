from contextlib import suppress

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.projects.projects import invite_for_opinions
from annotations.actions.sheets.opinions import ask_for_opinions, withdraw_request
from annotations.errors import Forbidden
from annotations.models import Role
from annotations.pages.base import project_page, user_of
from annotations.pages.forms import Flag, Text, choice, cleaned
from annotations.queries.accounts.users import account_named
from annotations.queries.findings.reports import stored_report
from annotations.queries.links import absolute
from annotations.queries.projects.projects import members_of
from annotations.queries.sheets.opinions import opinions_asked

SHARES = {"10%": 0.1, "20%": 0.2, "30%": 0.3, "50%": 0.5, "100%": 1.0}


class OpinionsForm(forms.Form):
    username = Text()
    invite = Flag()
    withdraw = Flag()


class ShareForm(forms.Form):
    share = choice(list(SHARES), f"Choose a share of the sample: {', '.join(SHARES)}.")


@require_GET
@never_cache
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    sheet = access.get_sheet(user_of(request), pk, Role.VIEWER)
    report, withheld = None, True
    with suppress(Forbidden):
        report, withheld = stored_report(sheet, user_of(request)), False
    return project_page(
        request,
        "sheets/opinions.html",
        sheet.project,
        sheet.split.run,
        sheet=sheet,
        report=report,
        withheld=withheld,
        asked=opinions_asked(sheet),
        people=members_of(sheet.project_id).exclude(role=Role.VIEWER).filter(user__is_active=True),
        shares=SHARES,
        link=request.session.pop(f"invited-to-sheet-{pk}", ""),
    )


@require_POST
def ask(request: HttpRequest, pk: int) -> HttpResponse:
    sheet = access.get_sheet(user_of(request), pk, Role.OWNER)
    owner, form = user_of(request), cleaned(OpinionsForm(request.POST))
    if form["invite"]:
        _, secret = invite_for_opinions(sheet, owner, _share(request))
        request.session[f"invited-to-sheet-{pk}"] = absolute(
            request, reverse("join", args=[secret])
        )
    elif form["withdraw"]:
        withdraw_request(sheet, owner, account_named(form["username"], active_only=False))
    else:
        person = account_named(form["username"])
        rows = ask_for_opinions(sheet, owner, person, _share(request))
        rows_text = "1 row" if rows == 1 else f"{rows} rows"
        messages.success(
            request, f"{person.username} will find {rows_text} to tag on opening the sheet."
        )
    return redirect("opinions", pk)


def _share(request: HttpRequest) -> float:
    return SHARES[cleaned(ShareForm(request.POST))["share"]]
