"""Cleaning labels: corrections to approve, and audits of the sealed parts."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from annotations import access
from annotations.actions.labels import audits, corrections
from annotations.models import Job, Role, Verdict
from annotations.pages.base import project_page, user_of
from annotations.pages.forms import Flag, Number, Text, TextList, cleaned
from annotations.queries.labels.audits import describe_audit, describe_audit_item
from annotations.queries.labels.blind_columns import column_choices
from annotations.queries.labels.corrections import add_example_rows, list_corrections
from annotations.queries.labels.scorers import audit_scorer
from annotations.queries.projects.runs import describe_corrected_run, describe_run, main_sheet

MAX_SHOWN = 200


class IdList(Number):
    """Ids separated by spaces, so that one button can approve many corrections."""

    def parse(self, text: str) -> list[int]:
        return [Number.parse(self, word) for word in text.split()]


class DecisionForm(forms.Form):
    undo = Number(if_sent=True)
    approve = IdList()
    reject = IdList(if_sent=True)


class NewAuditForm(forms.Form):
    part = Text()
    size = Number(what="The number of examples")
    columns = TextList()


class ApplyAuditForm(forms.Form):
    remove = Flag()
    undo = Flag()


@require_GET
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    sheet = access.get_sheet(user, pk, Role.VIEWER)
    run = sheet.split.run
    imported, corrected = describe_run(run), describe_corrected_run(run)
    job = corrections.request_rescoring(run.project_id) if corrected is None else None

    proposed: list[dict[str, Any]] = []
    decided: list[dict[str, Any]] = []
    for correction in list_corrections(sheet.project, user):
        (proposed if correction["state"] == "proposed" else decided).append(correction)
    proposed, decided = (
        add_example_rows(listed[:MAX_SHOWN], run, lambda on: reverse("api:media", args=[on.id]))
        for listed in (proposed, decided[::-1])
    )
    return project_page(
        request,
        "labels/labels.html",
        run.project,
        run,
        sheet=sheet,
        proposed=proposed,
        familiar=[correction["proposal"] for correction in proposed if not correction["new_class"]],
        decided=decided,
        shown=MAX_SHOWN,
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
    form = cleaned(DecisionForm(request.POST))
    if form["undo"] is not None:
        corrections.undo_correction(access.get_correction(user, form["undo"]), user)
    else:
        approved = form["reject"] is None
        proposals = form["approve" if approved else "reject"]
        corrections.decide_corrections(sheet.project, user, proposals, approved)
    return redirect("labels", pk)


@require_POST
def open_audit(request: HttpRequest, pk: int) -> HttpResponse:
    run = access.get_run(user_of(request), pk, Role.OWNER)
    audit = audits.open_audit(run, user_of(request), **cleaned(NewAuditForm(request.POST)))
    return redirect("audit", audit.id)


@require_GET
@never_cache
def audit_page(request: HttpRequest, pk: int) -> HttpResponse:
    audit = access.get_audit(user_of(request), pk)
    described, media_url = describe_audit(audit), reverse("api:audit-media", args=[pk])
    scorer = audit_scorer(audit) if audit.source else None
    items = [
        describe_audit_item(item, media_url)
        | {"implied": scorer and scorer.implied_correction(item.label)}
        for item in audit.items.all()
    ]
    return project_page(
        request,
        "labels/audit.html",
        audit.project,
        audit.project.runs.filter(splits=audit.source_id or 0).first(),
        audit=described,
        job=Job.objects.filter(id=described["job"]).first(),
        items=items,
        classes=scorer.classes if scorer else [],
        fewest=audit.MIN_CORRECTIONS_TO_SCORE,
        verdicts=Verdict.Value.choices,
    )


@require_POST
def apply_audit(request: HttpRequest, pk: int) -> HttpResponse:
    audit = access.get_audit(user_of(request), pk)
    form = cleaned(ApplyAuditForm(request.POST))
    if form["remove"]:
        audits.remove_audit(audit, user_of(request))
        sheet = audit.source and main_sheet(audit.source.run)
        return redirect("labels", sheet.id) if sheet else redirect("project", audit.project_id)
    audits.apply_audit(audit, user_of(request), not form["undo"])
    return redirect("audit", pk)
