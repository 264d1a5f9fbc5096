from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from annotations import access
from annotations.models import Category, Role, Sheet
from annotations.pages.base import project_page, user_of
from annotations.pages.forms import Number, cleaned
from annotations.pages.template_filters import browser_storage
from annotations.queries.compare.other_run import beside
from annotations.queries.sheets.opinions import sheets_owed
from annotations.queries.sheets.presence import teammates_present
from annotations.queries.sheets.sheets import describe_sheet, other_sheet_of_split, progress_of


class OtherRunForm(forms.Form):
    against = Number(if_sent=True)


@require_GET
def sheet_page(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    sheet = access.get_sheet(user, pk, Role.VIEWER)
    run = sheet.split.run
    against = None
    if (other_id := cleaned(OtherRunForm(request.GET))["against"]) is not None:
        against = access.get_run(user, other_id, Role.VIEWER)
        beside(sheet, against.id, fresh=True)
    rows = "errors" if sheet.kind == Sheet.Kind.ERRORS else "correct examples"
    owed = [each["sheet"] for each in sheets_owed(sheet.project_id, user)]
    start = {
        "against": against and {"id": against.id, "name": against.name},
        "sheet": describe_sheet(sheet),
        **progress_of(sheet, user),
        "owed_elsewhere": next((other for other in owed if other != sheet.id), None),
        "others": [vars(person) for person in teammates_present(sheet, user)],
        "colours": Category.COLOURS,
        "account": user.id,
        "user": user.username,
        "role": Role.VIEWER if sheet.signed_off else access.role_in(user, sheet.project_id),
        # Keeps one account's unsaved edits apart from another's in the same browser.
        "storage": f"{browser_storage(user)}{sheet.split.folder}:{sheet.kind}",
        "title": f"the {rows} of {run.name} ({sheet.split.name}) in {run.project.name}",
    }
    frozen = {"can_edit": False} if sheet.signed_off else {}
    return project_page(
        request,
        "sheets/sheet.html",
        run.project,
        run,
        sheet=sheet,
        start=start,
        sibling=other_sheet_of_split(sheet),
        blocked=[o for o in sheet.split.media_origins if o not in run.project.allowed_origins],
        **frozen,
    )
