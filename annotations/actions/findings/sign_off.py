"""Sign off a split's sheets, which freezes them with their reports, and reopen them."""

from dataclasses import asdict

import msgspec
from django.db.models import QuerySet
from django.utils import timezone

from annotations.actions.findings.reports import update_reports
from annotations.actions.locks import writing
from annotations.actions.operations.analyses import request_analysis
from annotations.actions.operations.jobs import queue_for_sheet
from annotations.actions.projects.events import log_event
from annotations.actions.sheets.revisions import check_not_signed_off, log_sheet_change
from annotations.errors import Refused
from annotations.formats.values.storable import storable
from annotations.models import Job, Opinion, Report, Sheet, SignOff, User
from annotations.queries.analyses import AnalysisPending
from annotations.queries.diagnose.diagnoses import diagnose_run
from annotations.queries.diagnose.ladders import ladder_of
from annotations.queries.sheets.categories import sheet_categories
from annotations.queries.sheets.marks import marks_without_rules
from annotations.results.diagnose import Ladder
from annotations.results.findings import ReportContent
from annotations.wording.findings.conclusions import unfinished_work


class Unfinished(Refused):
    """The sample is not fully checked. The owner can confirm, and sign off anyway."""


def sign_off(sheet: Sheet, owner: User, note: str, *, even_if_unfinished: bool) -> None:
    """The marks are copied, because categories and verdicts can still change through other runs."""
    if not (note := storable(note).strip()):
        raise Refused("Write down what was decided, for whoever reads this sheet later.")
    with writing(sheet.project_id):
        check_not_signed_off(sheet)
        if Opinion.objects.filter(row__sheet__split=sheet.split_id, covers__isnull=True).exists():
            raise Refused("Second opinions are still owed. Wait for them, or withdraw the request.")
        update_reports(sheet.split)
        sheets = list(Sheet.objects.filter(split=sheet.split_id))
        reports = dict(Report.objects.filter(sheet__in=sheets).values_list("sheet", "figures"))
        report = msgspec.convert(reports[sheet.id], ReportContent)
        if not even_if_unfinished and (left := unfinished_work(report)):
            raise Unfinished(f"{left} The report would stay that way until the sheet is reopened.")
        for frozen in sheets:
            marks = marks_without_rules(frozen, None, frozen.size)
            SignOff.objects.create(
                sheet=frozen,
                user=owner,
                note=note,
                figures=reports[frozen.id],
                categories=sheet_categories(frozen),
                marks={position: vars(row) for position, row in marks.items()},
            )
        _set_signed_off(sheet, owner, sheets, signed_off=True)
        if sheet.split.name == "dev":
            _freeze_diagnosis(sheet)


def _freeze_diagnosis(sheet: Sheet) -> None:
    """Store the ladder at once, as people can change its inputs. The rest may wait for a worker."""
    ladder = asdict(ladder_of(sheet.split.run))
    _dev_sign_off(sheet.split_id).update(diagnosis={"figures": ladder, "complete": False})
    try:
        complete_diagnosis(sheet.split_id)
    except AnalysisPending as missing:
        request_analysis(missing.key)


def complete_diagnosis(split_id: int) -> None:
    """Add what a signed-off dev sheet's diagnosis still lacks, or raise `AnalysisPending`.

    Version 0.1.0 stored none, so such a sign-off gets today's, with the date.
    """
    frozen = _dev_sign_off(split_id).select_related("sheet__split__run", "user").first()
    if frozen is None or (frozen.diagnosis and frozen.diagnosis["complete"]):
        return
    ladder = msgspec.convert(frozen.diagnosis["figures"], Ladder) if frozen.diagnosis else None
    try:
        diagnosis = diagnose_run(frozen.sheet.split.run, frozen.user, ladder)
    except Refused:
        # The run cannot be diagnosed, which the report's download will say.
        return
    added_on = None if frozen.diagnosis else timezone.localdate().isoformat()
    complete = {"figures": asdict(diagnosis), "complete": True, "added_on": added_on}
    with writing(frozen.sheet.project_id):
        SignOff.objects.filter(id=frozen.id).update(diagnosis=complete)


def _dev_sign_off(split_id: int) -> QuerySet[SignOff]:
    return SignOff.objects.filter(
        sheet__split=split_id, sheet__split__name="dev", sheet__kind=Sheet.Kind.ERRORS
    )


def reopen(sheet: Sheet, owner: User) -> None:
    with writing(sheet.project_id):
        sheets = list(Sheet.objects.filter(split=sheet.split_id, signed_off=True))
        if sheets:
            SignOff.objects.filter(sheet__in=sheets).delete()
            _set_signed_off(sheet, owner, sheets, signed_off=False)
            for reopened in sheets:
                queue_for_sheet(reopened, Job.Kind.CARRY)


def _set_signed_off(sheet: Sheet, owner: User, sheets: list[Sheet], signed_off: bool) -> None:
    Sheet.objects.filter(split=sheet.split_id).update(signed_off=signed_off)
    sheet.signed_off = signed_off
    log_sheet_change(sheets, owner, {"signed_off": signed_off})
    decision = f": {SignOff.objects.get(sheet=sheet).note}" if signed_off else ""
    verb = "signed off" if signed_off else "reopened"
    log_event(sheet.project_id, owner, f"{verb} the sheet of {sheet.split.run.name}{decision}")
