"""Describe label audits and their examples."""

from typing import Any

from annotations.errors import NotFound
from annotations.models import Audit, AuditItem, Job, Verdict
from annotations.queries.sheets.media import media_to_serve
from annotations.stats.intervals import Count, proportion
from annotations.store import media


def sampling_job(audit: Audit) -> Job | None:
    """Return the job that draws the audit's examples."""
    jobs = Job.objects.filter(project=audit.project_id, kind=Job.Kind.AUDIT)
    return jobs.filter(arguments__audit=audit.id).last()


def describe_audit(audit: Audit) -> dict[str, Any]:
    verdicts = list(audit.items.exclude(verdict="").values_list("verdict", flat=True))
    wrong = Count(sum(verdict in Verdict.WRONG for verdict in verdicts), len(verdicts))
    # People answer the obvious examples first, so an unfinished audit is not a random sample.
    share = proportion(wrong) if len(verdicts) == audit.size else None
    job = sampling_job(audit)
    return {
        "id": audit.id,
        "job": job and job.id,
        "error": job.error if job and job.state == Job.State.FAILED else None,
        "part": audit.part,
        "size": audit.size,
        "opened_by": audit.opened_by.username,
        "answered": wrong.total,
        "wrong": wrong.hits,
        "wrong_share": share,
        "closed": audit.closed,
        "applied": audit.corrections.count(),
    }


def describe_audit_item(item: AuditItem, media_url: str) -> dict[str, Any]:
    url = f"{media_url}?position={item.position}"
    return {
        "position": item.position,
        "example": item.example,
        "label": item.label,
        "inputs": dict(item.inputs),
        "image": url if item.media_type == "image" else None,
        "audio": url if item.media_type not in ("", "image") else None,
        "verdict": item.verdict or None,
        "corrected_label": item.corrected_label or None,
        "why": item.why,
    }


def audit_media(audit: Audit, position: int) -> tuple[bytes, str]:
    item = audit.items.filter(position=position).exclude(media_type="").first()
    if item is None:
        raise NotFound("This audit has no such example, or the example has no media file.")
    return media_to_serve(media.audit_file(audit.folder, position), item.media_type)
