"""Approve, reject and undo new labels. Scoring the runs against them is in `rescoring`."""

from collections.abc import Sequence

from django.db.models import F

from annotations.actions.locks import writing
from annotations.actions.operations.jobs import queue_for_project
from annotations.actions.projects.events import log_event
from annotations.actions.sheets.revisions import log_sheet_change
from annotations.errors import Refused
from annotations.models import Correction, Job, Project, Sheet, User
from annotations.queries.labels.corrections import proposals


def decide_corrections(
    project: Project, owner: User, proposal_ids: Sequence[int], approved: bool
) -> None:
    """A changed verdict is a new proposal, so an owner approves only what they saw."""
    with writing(project.id):
        waiting = proposals(project.id)
        if strange := set(proposal_ids) - waiting.keys():
            raise Refused(
                f"Proposal {min(strange)} has been changed or decided. Look at the list again."
            )
        decided = [waiting[each] for each in dict.fromkeys(proposal_ids)]
        places = {(each.split, each.example, each.old_label) for each in decided}
        earlier = project.corrections.filter(audit=None, approved=approved)
        replaced = [
            each.id for each in earlier if (each.split, each.example, each.old_label) in places
        ]
        Correction.objects.filter(id__in=replaced).delete()
        for correction in decided:
            correction.decided_by, correction.approved = owner, approved
        Correction.objects.bulk_create(decided)
        _update_reports(project.id, owner, decided)
        record_label_change(
            project.id,
            owner,
            f"{'approved' if approved else 'rejected'} {len(decided):,} "
            f"correction{'s' * (len(decided) != 1)}",
        )


def undo_correction(correction: Correction, owner: User) -> None:
    """Its verdict, if it still stands, is a proposal again."""
    with writing(correction.project_id):
        correction.delete()
        _update_reports(correction.project_id, owner, [correction])
        record_label_change(correction.project_id, owner, "undid a decision on a correction")


def _update_reports(project_id: int, owner: User, changed: Sequence[Correction]) -> None:
    """A rejected correction does not count as confirmed. An approval changes no report."""
    splits = {each.split for each in changed if not each.approved}
    sheets = Sheet.objects.filter(project=project_id, split__name__in=splits, signed_off=False)
    log_sheet_change(list(sheets), owner, {"corrections": True})


def request_rescoring(project_id: int) -> Job:
    coming = Job.objects.filter(project=project_id, kind=Job.Kind.RESCORE, state__in=Job.UNFINISHED)
    with writing(project_id):
        return coming.first() or queue_for_project(project_id, Job.Kind.RESCORE)


def record_label_change(project_id: int, owner: User, what: str) -> None:
    """Call it inside `writing`."""
    Project.objects.filter(id=project_id).update(labels_revision=F("labels_revision") + 1)
    log_event(project_id, owner, what)
    queue_for_project(project_id, Job.Kind.RESCORE)
