from contextlib import suppress

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotations import access
from annotations.actions.projects.projects import invite_for_opinions
from annotations.actions.sheets.opinions import ask_for_opinions, withdraw_request
from annotations.errors import Forbidden
from annotations.models import Role, Sheet
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Flag, Form, Text, choice
from annotations.queries.accounts.users import account_named
from annotations.queries.findings.reports import stored_report
from annotations.queries.links import absolute
from annotations.queries.projects.projects import members_of
from annotations.queries.sheets.opinions import opinions_asked

SHARES = {"10%": 0.1, "20%": 0.2, "30%": 0.3, "50%": 0.5, "100%": 1.0}


class OpinionsForm(Form):
    username = Text()
    invite = Flag()
    withdraw = Flag()


class ShareForm(Form):
    share = choice(list(SHARES), f"Choose a share of the sample: {', '.join(SHARES)}.")


@authorised(["GET"], access.get_sheet, Role.VIEWER)
@never_cache
def overview(request: UserRequest, sheet: Sheet) -> HttpResponse:
    report, withheld = None, True
    with suppress(Forbidden):
        report, withheld = stored_report(sheet, request.user), False
    active_members = members_of(sheet.project_id).filter(user__is_active=True)
    context = {
        "report": report,
        "withheld": withheld,
        "asked": opinions_asked(sheet),
        "people": active_members.exclude(role=Role.VIEWER),
        "shares": SHARES,
        "link": request.session.pop(f"invited-to-sheet-{sheet.id}", ""),
    }
    return render_page(request, "sheets/opinions.html", sheet, context)


@authorised(["POST"], access.get_sheet, Role.OWNER)
def ask(request: UserRequest, sheet: Sheet) -> HttpResponse:
    owner, form = request.user, OpinionsForm.parse(request.POST)
    if form["invite"]:
        _, secret = invite_for_opinions(sheet, owner, _share(request))
        link = absolute(request, reverse("join", args=[secret]))
        request.session[f"invited-to-sheet-{sheet.id}"] = link
    elif form["withdraw"]:
        withdraw_request(sheet, owner, account_named(form["username"], active_only=False))
    else:
        person = account_named(form["username"])
        rows = ask_for_opinions(sheet, owner, person, _share(request))
        text = f"{person} will find {rows} row{pluralize(rows)} to tag on opening the sheet."
        messages.success(request, text)
    return redirect("opinions", sheet.id)


def _share(request: UserRequest) -> float:
    return SHARES[ShareForm.parse(request.POST)["share"]]
