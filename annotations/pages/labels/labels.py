"""Cleaning labels: corrections to approve, and audits of the sealed parts."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.labels import audits, corrections
from annotations.formats.values.typed_numbers import parse_whole_number
from annotations.models import Job, Role, Verdict
from annotations.pages.base import project_page, user_of, whole_number
from annotations.queries.labels.audits import describe_audit, describe_audit_item
from annotations.queries.labels.blind_columns import column_choices
from annotations.queries.labels.corrections import add_example_rows, list_corrections
from annotations.queries.labels.scorers import audit_scorer
from annotations.queries.projects.runs import describe_corrected_run, describe_run, main_sheet

SHOWN = 200


@require_GET
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    sheet = access.get_sheet(user, pk, Role.VIEWER)
    run, listed = sheet.split.run, list_corrections(sheet.project, user)
    imported, corrected = describe_run(run), describe_corrected_run(run)
    job = corrections.request_rescoring(run.project_id) if corrected is None else None

    def shown(proposed: bool) -> list[dict[str, object]]:
        kept = [each for each in listed if (each["state"] == "proposed") == proposed]
        return add_example_rows(
            kept[:SHOWN] if proposed else kept[::-1][:SHOWN],
            run,
            lambda on: reverse("api:media", args=[on.id]),
        )

    proposed = shown(proposed=True)

    return project_page(
        request,
        "labels/labels.html",
        run.project,
        run,
        sheet=sheet,
        proposed=proposed,
        familiar=[each["proposal"] for each in proposed if not each["new_class"]],
        decided=shown(proposed=False),
        shown=SHOWN,
        job=job,
        metrics=[
            (name, split, corrected and corrected.splits[name])
            for name, split in imported.splits.items()
        ],
        auditable=[
            p for p in ("blackbox", "test") if p in imported.splits and imported.splits[p].examples
        ],
        column_choices=column_choices(sheet.split),
        audits=[describe_audit(audit) for audit in run.project.audits.select_related("opened_by")],
    )


@require_POST
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    sheet = access.get_sheet(user, pk, Role.OWNER)
    if "undo" in request.POST:
        corrections.undo_correction(
            access.get_correction(user, whole_number(request.POST["undo"])), user
        )
    else:
        approved = "reject" not in request.POST
        chosen = request.POST.get("approve" if approved else "reject", "").split()
        corrections.decide_corrections(
            sheet.project, user, [whole_number(each) for each in chosen], approved
        )
    return redirect("labels", pk)


@require_POST
def open_audit(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.OWNER)
    part, columns = request.POST.get("part", ""), request.POST.getlist("columns")
    size = parse_whole_number(request.POST.get("size", ""), "The number of examples")
    return redirect("audit", audits.open_audit(run, user_of(request), part, size, columns).id)


@require_GET
@never_cache
def audit(request: HttpRequest, pk: int) -> HttpResponse:
    found = access.get_audit(user_of(request), pk)
    described, media_url = describe_audit(found), reverse("api:audit-media", args=[pk])
    parser = audit_scorer(found) if found.source else None
    items = [
        describe_audit_item(item, media_url)
        | {"implied": parser and parser.implied_correction(item.label)}
        for item in found.items.all()
    ]
    return project_page(
        request,
        "labels/audit.html",
        found.project,
        found.project.runs.filter(splits=found.source_id or 0).first(),
        audit=described,
        job=Job.objects.filter(id=described["job"]).first(),
        items=items,
        classes=parser.classes if parser else [],
        fewest=found.MIN_CORRECTIONS_TO_SCORE,
        verdicts=Verdict.Value.choices,
    )


@require_POST
def apply_audit(request: HttpRequest, pk: int) -> HttpResponse:
    found = access.get_audit(user_of(request), pk)
    if "remove" in request.POST:
        audits.remove_audit(found, user_of(request))
        sheet = found.source and main_sheet(found.source.run)
        return redirect("labels", sheet.id) if sheet else redirect("project", found.project_id)
    audits.apply_audit(found, user_of(request), "undo" not in request.POST)
    return redirect("audit", pk)
