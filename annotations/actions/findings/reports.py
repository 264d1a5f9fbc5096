"""Queue a sheet's report, and store it once it is computed."""

from dataclasses import asdict

from django.db.models import Q

from annotations.actions.locks import writing
from annotations.actions.operations.analyses import request_analysis
from annotations.actions.operations.jobs import queue_for_sheet
from annotations.analyses.findings.reports import compute_reports
from annotations.errors import Refused
from annotations.models import Job, Report, Sheet, Split, User
from annotations.queries.analyses import AnalysisKey, AnalysisPending, Kind
from annotations.queries.findings.reports import stored_report
from annotations.results.findings import ReportContent, SheetReport


def request_report(sheet: Sheet) -> Job:
    """Return the job that will update the report. Edits queue one, so it usually exists."""
    unfinished = Job.objects.filter(
        sheet__split=sheet.split_id, kind=Job.Kind.REPORT, state__in=Job.UNFINISHED
    )
    if job := unfinished.first():
        return job
    with writing(sheet.project_id):
        return queue_for_sheet(sheet, Job.Kind.REPORT)


def update_reports(split: Split) -> AnalysisKey | None:
    """Compute and store a split's reports. Return the analysis that they still need, if any."""
    # Revisions are read before the marks: a report may be newer than it says, but never older.
    sheets = list(Sheet.objects.filter(split=split).select_related("split"))
    if any(sheet.signed_off for sheet in sheets):
        return None
    split.refresh_from_db(fields=["examples", "stated_error_rate", "measured"])
    reports, pending = compute_reports(split, sheets)
    for key in pending:
        request_analysis(key)
    losses = next((key for key in pending if key.kind == Kind.LOSSES), None)
    basis = sum(sheet.revision for sheet in sheets)
    for sheet, report in reports.items():
        save_report(sheet, basis, report, losses is not None and sheet.kind == Sheet.Kind.ERRORS)
    return losses


def save_report(
    sheet: Sheet, basis: int, report: ReportContent, lacks_metric: bool = False
) -> None:
    """An older report never replaces a newer one."""
    values = {
        "revision": sheet.revision,
        "basis": basis,
        "layout": Report.LAYOUT,
        "figures": asdict(report) | {"lacks_metric": lacks_metric},
    }
    stored = Report.objects.filter(sheet=sheet)
    with writing(sheet.project_id):
        if stored.filter(Q(basis__lt=basis) | ~Q(layout=Report.LAYOUT)).update(**values):
            return
        if not stored.exists() and Sheet.objects.filter(id=sheet.id).exists():
            Report.objects.create(sheet=sheet, **values)


def current_report(sheet: Sheet, reader: User) -> SheetReport:
    """The sheet's report, computed here if it is stale. May raise `AnalysisPending`.

    While a team is tagging, a worker's report might never be current.
    """
    report = stored_report(sheet, reader)
    if report is None or report.stale:
        if losses := update_reports(sheet.split):
            raise AnalysisPending(losses)
        report = stored_report(sheet, reader)
    if report is None:
        raise Refused("The sheet has just been signed off or deleted. Try again.")
    return report
