"""Bring a report up to date, and render it as a file."""

from annotations.actions.findings.reports import current_report
from annotations.actions.findings.sign_off import complete_diagnosis
from annotations.models import Sheet, User
from annotations.queries.findings.handoff import render_report
from annotations.queries.sheets.opinions import check_owes_no_opinions


def report_file(sheet: Sheet, reader: User, suffix: str) -> str:
    check_owes_no_opinions(sheet.project_id, reader)
    # This comes first because `sheet` caches its sign-off when the report is read.
    complete_diagnosis(sheet.split_id)
    return render_report(sheet, reader, current_report(sheet, reader), suffix)
