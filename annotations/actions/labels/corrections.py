"""Approve, reject and undo label corrections. `rescoring` then counts the errors again."""

from collections.abc import Sequence

from django.db.models import F

from annotations.actions.locks import writing
from annotations.actions.operations.jobs import queue_for_project
from annotations.actions.projects.events import log_event
from annotations.actions.sheets.revisions import log_sheet_change
from annotations.errors import Refused
from annotations.models import Correction, Job, Project, Sheet, User
from annotations.queries.labels.corrections import proposed_corrections
from annotations.wording.numbers import plural


def decide_corrections(
    project: Project, owner: User, proposal_ids: Sequence[int], approved: bool
) -> None:
    """Approve or reject proposals. A changed verdict has a new id, and must be seen again."""
    with writing(project.id):
        pending = proposed_corrections(project.id)
        if unknown := set(proposal_ids) - pending.keys():
            raise Refused(
                f"Proposal {min(unknown)} has been changed or decided. Look at the list again."
            )
        decided = [pending[proposal_id] for proposal_id in dict.fromkeys(proposal_ids)]
        labels = {(c.split, c.example, c.old_label) for c in decided}
        earlier = project.corrections.filter(audit=None, approved=approved)
        replaced = [c.id for c in earlier if (c.split, c.example, c.old_label) in labels]
        Correction.objects.filter(id__in=replaced).delete()
        for correction in decided:
            correction.decided_by, correction.approved = owner, approved
        Correction.objects.bulk_create(decided)
        _invalidate_reports(project.id, owner, decided)
        verb = "approved" if approved else "rejected"
        record_label_change(project.id, owner, f"{verb} {plural(len(decided), 'correction')}")


def undo_correction(correction: Correction, owner: User) -> None:
    """Delete a decision. If its verdict is still there, it becomes a proposal again."""
    with writing(correction.project_id):
        correction.delete()
        _invalidate_reports(correction.project_id, owner, [correction])
        record_label_change(correction.project_id, owner, "undid a decision on a correction")


def _invalidate_reports(project_id: int, owner: User, changed: Sequence[Correction]) -> None:
    """Mark reports as stale after a rejection, since they count every correction not rejected."""
    splits = {correction.split for correction in changed if not correction.approved}
    sheets = Sheet.objects.filter(project=project_id, split__name__in=splits, signed_off=False)
    log_sheet_change(sheets, owner, {"corrections": True})


def request_rescoring(project_id: int) -> Job:
    jobs = Job.objects.filter(project=project_id, kind=Job.Kind.RESCORE)
    pending = jobs.filter(state__in=Job.UNFINISHED)
    with writing(project_id):
        return pending.first() or queue_for_project(project_id, Job.Kind.RESCORE)


def record_label_change(project_id: int, owner: User, event: str) -> None:
    """Log a change to the corrections and queue rescoring. Call it inside `writing`."""
    Project.objects.filter(id=project_id).update(labels_revision=F("labels_revision") + 1)
    log_event(project_id, owner, event)
    queue_for_project(project_id, Job.Kind.RESCORE)
