from django.http import HttpResponse

from annotations import access
from annotations.models import Category, Role, Sheet
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Form, Number
from annotations.pages.template_filters import browser_storage
from annotations.queries.compare.other_run import other_answers
from annotations.queries.sheets.opinions import sheets_owed
from annotations.queries.sheets.presence import teammates_present
from annotations.queries.sheets.sheets import describe_sheet, other_sheet_of_split, progress_of


class OtherRunForm(Form):
    against = Number(if_sent=True)


@authorised(["GET"], access.get_sheet, Role.VIEWER)
def sheet_page(request: UserRequest, sheet: Sheet) -> HttpResponse:
    run = sheet.split.run
    against = None
    if (other_id := OtherRunForm.parse(request.GET)["against"]) is not None:
        against = access.get_run(request.user, other_id, Role.VIEWER)
        other_answers(sheet, against.id, fresh=True)
    rows = "errors" if sheet.kind == Sheet.Kind.ERRORS else "correct examples"
    owed_sheets = [owed["sheet"] for owed in sheets_owed(sheet.project_id, request.user)]
    start = {
        "against": against and {"id": against.id, "name": against.name},
        "sheet": describe_sheet(sheet),
        **progress_of(sheet, request.user),
        "owed_elsewhere": next((other for other in owed_sheets if other != sheet.id), None),
        "others": [vars(person) for person in teammates_present(sheet, request.user)],
        "colours": Category.COLOURS,
        "account": request.user.id,
        "user": request.user.username,
        "role": Role.VIEWER if sheet.signed_off else access.role_in(request.user, sheet.project_id),
        # Keeps one account's unsaved edits apart from another's in the same browser.
        "storage": f"{browser_storage(request.user)}{sheet.split.folder}:{sheet.kind}",
        "title": f"the {rows} of {run.name} ({sheet.split.name}) in {run.project.name}",
    }
    context: dict[str, object] = {
        "start": start,
        "sibling": other_sheet_of_split(sheet),
        "blocked": [o for o in sheet.split.media_origins if o not in run.project.allowed_origins],
    }
    if sheet.signed_off:
        context["can_edit"] = False
    return render_page(request, "sheets/sheet.html", sheet, context)
