"""Cleaning labels: corrections to approve, and audits of the sealed parts."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotations import access
from annotations.actions.labels import audits, corrections
from annotations.models import Audit, Role, Run, Sheet, Verdict
from annotations.pages.base import UserRequest, authorised, render_page
from annotations.pages.forms import Flag, Form, Number, Text, TextList
from annotations.queries.labels.audits import describe_audit, describe_audit_item, sampling_job
from annotations.queries.labels.blind_columns import column_choices
from annotations.queries.labels.corrections import add_example_rows, list_corrections
from annotations.queries.labels.scorers import audit_scorer
from annotations.queries.projects.runs import describe_corrected_run, describe_run, main_sheet

MAX_SHOWN = 200
SEALED_PARTS = ("blackbox", "test")


class IdList(Number):
    """Ids separated by spaces, so that one button can approve many corrections."""

    def parse(self, text: str) -> list[int]:
        return [Number.parse(self, word) for word in text.split()]


class DecisionForm(Form):
    undo = Number(if_sent=True)
    approve = IdList()
    reject = IdList(if_sent=True)


class NewAuditForm(Form):
    part = Text()
    size = Number(what="The number of examples")
    columns = TextList()


class ApplyAuditForm(Form):
    remove = Flag()
    undo = Flag()


@authorised(["GET"], access.get_sheet, Role.VIEWER)
def overview(request: UserRequest, sheet: Sheet) -> HttpResponse:
    run = sheet.split.run
    imported, corrected = describe_run(run), describe_corrected_run(run)
    job = corrections.request_rescoring(run.project_id) if corrected is None else None
    listed = list_corrections(sheet.project, request.user)
    proposed, decided = (
        add_example_rows(items[:MAX_SHOWN], run, lambda on: reverse("api:media", args=[on.id]))
        for items in (
            [item for item in listed if item["state"] == "proposed"],
            [item for item in reversed(listed) if item["state"] != "proposed"],
        )
    )
    splits = imported.splits.items()
    context = {
        "proposed": proposed,
        "familiar": [item["proposal"] for item in proposed if not item["new_class"]],
        "decided": decided,
        "shown": MAX_SHOWN,
        "job": job,
        "metrics": [(name, split, corrected and corrected.splits[name]) for name, split in splits],
        "auditable": [name for name, split in splits if name in SEALED_PARTS and split.examples],
        "column_choices": column_choices(sheet.split),
        "audits": [*map(describe_audit, run.project.audits.select_related("opened_by"))],
    }
    return render_page(request, "labels/labels.html", sheet, context)


@authorised(["POST"], access.get_sheet, Role.OWNER)
def decide(request: UserRequest, sheet: Sheet) -> HttpResponse:
    form = DecisionForm.parse(request.POST)
    if form["undo"] is not None:
        corrections.undo_correction(access.get_correction(request.user, form["undo"]), request.user)
    else:
        approved = form["reject"] is None
        proposals = form["approve" if approved else "reject"]
        corrections.decide_corrections(sheet.project, request.user, proposals, approved)
    return redirect("labels", sheet.id)


@authorised(["POST"], access.get_run, Role.OWNER)
def open_audit(request: UserRequest, run: Run) -> HttpResponse:
    audit = audits.open_audit(run, request.user, **NewAuditForm.parse(request.POST))
    return redirect("audit", audit.id)


@authorised(["GET"], access.get_audit)
@never_cache
def audit_page(request: UserRequest, audit: Audit) -> HttpResponse:
    # Read first: if the job ended after the rest was read, the page would never reload.
    job, media_url = sampling_job(audit), reverse("api:audit-media", args=[audit.id])
    audit.refresh_from_db(fields=["size", "media_kind"])
    scorer = audit_scorer(audit) if audit.source else None
    items = [
        describe_audit_item(item, media_url)
        | {"implied": scorer and scorer.implied_correction(item.label)}
        for item in audit.items.all()
    ]
    context = {
        "audit": describe_audit(audit),
        "job": job,
        "items": items,
        "classes": scorer.classes if scorer else [],
        "fewest": audit.MIN_CORRECTIONS_TO_SCORE,
        "verdicts": Verdict.Value.choices,
    }
    run = audit.project.runs.filter(splits=audit.source_id or 0).first()
    return render_page(request, "labels/audit.html", run or audit.project, context)


@authorised(["POST"], access.get_audit)
def apply_audit(request: UserRequest, audit: Audit) -> HttpResponse:
    form = ApplyAuditForm.parse(request.POST)
    if form["remove"]:
        audits.remove_audit(audit, request.user)
        sheet = audit.source and main_sheet(audit.source.run)
        return redirect("labels", sheet.id) if sheet else redirect("project", audit.project_id)
    audits.apply_audit(audit, request.user, not form["undo"])
    return redirect("audit", audit.id)
