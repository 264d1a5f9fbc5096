"""Bring a report up to date, and render it as a file."""

from annotations.actions.findings.reports import compute_reports
from annotations.actions.findings.sign_off import complete_diagnosis
from annotations.models import Sheet, User
from annotations.queries.findings.handoff import render_report
from annotations.queries.findings.reports import stored_report
from annotations.queries.sheets.opinions import check_owes_no_opinions


def report_file(sheet: Sheet, reader: User, suffix: str) -> str:
    """Stale figures are computed here: while a team tags, a worker's would never be current."""
    check_owes_no_opinions(sheet.project_id, reader)
    # Before the report, since `sheet` keeps its sign-off as it was when it was first read.
    complete_diagnosis(sheet.split_id)
    if stored_report(sheet, reader).stale:
        compute_reports(sheet.split)
    return render_report(sheet, reader, stored_report(sheet, reader).figures or {}, suffix)
