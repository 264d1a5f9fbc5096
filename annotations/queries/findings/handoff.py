"""Render a report as a file to share: a self-contained HTML page, or Markdown."""

import re
from base64 import b64encode
from contextlib import suppress
from datetime import date
from typing import Any

import msgspec
from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone

from annotations.errors import NotFound, Refused
from annotations.models import Sheet, User
from annotations.queries.diagnose.diagnoses import diagnose_run
from annotations.queries.findings.findings import Findings
from annotations.queries.sheets.media import media_of
from annotations.queries.sheets.opinions import owes_opinions
from annotations.results.diagnose import Diagnosis
from annotations.results.findings import SheetReport
from annotations.wording.diagnose.display import diagnosis_context

CONTENT_TYPES = {"html": "text/html; charset=utf-8", "md": "text/markdown; charset=utf-8"}
STYLES = ("tokens.css", "controls.css", "page.css", "findings.css", "charts.css")


def render_report(sheet: Sheet, reader: User, report: SheetReport, suffix: str) -> str:
    if suffix not in CONTENT_TYPES:
        raise Refused(f"A report comes as {' or '.join(CONTENT_TYPES)}, not as “{suffix}”.")
    if sheet.kind != Sheet.Kind.ERRORS:
        raise Refused("Ask for the report of the errors' sheet, which includes the controls.")
    findings = Findings(sheet, reader, report, "media")
    made = sheet.sign_off.created_at if sheet.signed_off else timezone.now()
    context = vars(findings) | {"made": made, "standalone": True}
    if sheet.split.name == "dev":
        context |= _diagnosis(sheet, reader)
    if suffix == "html":
        css = settings.STATICFILES_DIRS[0] / "css"
        context["styles"] = "".join((css / name).read_text("utf-8") for name in STYLES)
        previews = {each["example"]: each for line in findings.lines for each in line.examples}
        for example, preview in previews.items():
            preview["thumbnail"] = preview["thumbnail"] and _thumbnail_data_url(sheet, example)
    return render_to_string(f"findings/handoff.{suffix}", context)


def filename(sheet: Sheet) -> str:
    """The name of the report's file, without its suffix."""
    split = "" if sheet.split.name == "dev" else sheet.split.name
    names = (sheet.project.name[:40], sheet.split.run.name[:40], split, "findings")
    return "-".join(re.findall(r"\w+(?:\.\w+)*", " ".join(names)))


def _diagnosis(sheet: Sheet, reader: User) -> dict[str, Any]:
    frozen = sheet.sign_off.diagnosis if sheet.signed_off else None
    if not (frozen and frozen["complete"]):
        return diagnosis_context(diagnose_run(sheet.split.run, reader))
    # These shares come from other sheets, on which the reader may owe a blind opinion.
    withheld = {"shares": None} if owes_opinions(sheet.project_id, reader) else {}
    added_on = frozen["added_on"] and date.fromisoformat(frozen["added_on"])
    diagnosis = msgspec.convert(frozen["figures"] | withheld, Diagnosis)
    return diagnosis_context(diagnosis) | {"diagnosis_added_on": added_on}


def _thumbnail_data_url(sheet: Sheet, example: str) -> str | None:
    with suppress(NotFound):
        content, content_type = media_of(sheet, example, thumbnail=True)
        return f"data:{content_type};base64,{b64encode(content).decode()}"
    return None
