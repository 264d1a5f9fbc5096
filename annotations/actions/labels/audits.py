"""Label audits of blackbox and test, the only feature that shows sealed examples.

`audit_copy` draws their examples.
"""

from collections.abc import Sequence

from annotations.actions.labels.corrections import record_label_change
from annotations.actions.labels.verdicts import parse_correction
from annotations.actions.locks import writing
from annotations.actions.operations.jobs import queue_for_project
from annotations.actions.projects.events import log_event
from annotations.errors import Refused
from annotations.formats.values.storable import storable
from annotations.models import Audit, AuditItem, Correction, Job, Run, User, Verdict
from annotations.queries.labels.audits import sampling_job
from annotations.queries.labels.blind_columns import columns_to_show
from annotations.queries.labels.scorers import audit_scorer
from annotations.store import files

MAX_AUDIT_SIZE = 1000
MAX_NUMBERS_IN_MESSAGE = 20


class UnconfirmedClass(Refused):
    """A new class may be a typing mistake. The request succeeds once the class is confirmed."""

    status = 409


def open_audit(
    run: Run, owner: User, part: str, size: int, columns: Sequence[str] | None = None
) -> Audit:
    split = run.splits.filter(name={"blackbox": "dev", "test": "test"}.get(part, "")).first()
    if split is None or split.errors_only or split.examples == split.open_examples:
        raise Refused(f"The run “{run.name}” has no whole {part} part to audit.")
    if not 0 < size <= MAX_AUDIT_SIZE:
        raise Refused(f"An audit has 1 to {MAX_AUDIT_SIZE:,} examples.")
    shown = columns_to_show(split, columns)
    with writing(run.project_id):
        audit = Audit.objects.create(
            project_id=run.project_id,
            source=split,
            split=split.name,
            size=min(size, (split.examples or 0) - split.open_examples),
            folder=files.new_folder("audits"),
            media_kind=split.media_kind,
            opened_by=owner,
        )
        log_event(run.project_id, owner, f"opened a label audit of {audit.size} {part} examples")
        queue_for_project(run.project_id, Job.Kind.AUDIT, {"audit": audit.id, "columns": shown})
    return audit


def save_audit_answer(
    audit: Audit,
    owner: User,
    position: int,
    verdict: str,
    corrected_label: str | None = None,
    why: str = "",
    new_class: bool = False,
) -> None:
    with writing(audit.project_id):
        item = audit.items.filter(position=position, audit__closed=False).first()
        if item is None:
            raise Refused("The audit has no such example, or its answers are final.")
        scorer = audit_scorer(audit)
        corrected = parse_correction(scorer, verdict, corrected_label or "", item.label) or ""
        if (unknown := scorer.new_classes(corrected)) and not new_class:
            raise UnconfirmedClass(
                f"“{unknown[0]}” is not one of the classes. Check its spelling, or confirm that "
                "it is a new class."
            )
        item.verdict, item.corrected_label = verdict, corrected
        item.why, item.author = storable(why).strip(), owner
        item.save()


def apply_audit(audit: Audit, owner: User, applied: bool) -> None:
    """Apply all of the audit's corrections, or undo them all.

    Its answers are final once applied. Otherwise, changing one and watching the error count would
    tell what the model predicted for that example.
    """
    with writing(audit.project_id):
        audit.refresh_from_db(fields=["closed"])
        if applied and not audit.closed:
            _complete_answers(audit)
        audit.corrections.all().delete()
        created = Correction.objects.bulk_create(
            Correction(
                project_id=audit.project_id,
                audit=audit,
                split=audit.split,
                example=item.example,
                old_label=item.label,
                new_label=item.corrected_label,
                why=item.why,
                proposed_by_id=item.author_id,
                decided_by=owner,
                approved=True,
            )
            for item in audit.items.exclude(corrected_label="")
            if applied
        )
        audit.closed |= applied
        audit.save(update_fields=["closed"])
        applied_event = f"applied corrections from a {audit.part} audit: {len(created)}"
        event = applied_event if applied else f"undid a {audit.part} audit"
        record_label_change(audit.project_id, owner, event)


def remove_audit(audit: Audit, owner: User) -> None:
    """Remove a failed audit. One with examples is kept, as a record that they were seen."""
    with writing(audit.project_id):
        job = sampling_job(audit)
        if audit.items.exists() or (job and job.state in Job.UNFINISHED):
            raise Refused("Only an audit that failed can be removed.")
        log_event(audit.project_id, owner, f"removed a {audit.part} audit that had failed")
        if job:
            job.delete()
        audit.delete()


def _complete_answers(audit: Audit) -> None:
    """Fill in the labels that two classes imply, and refuse if anything else is missing."""
    items = list(audit.items.defer("inputs"))
    if not items:
        raise Refused("The audit has no examples yet.")
    scorer = audit_scorer(audit)
    mislabeled = [item for item in items if item.verdict == Verdict.Value.MISLABELED]
    for item in mislabeled:
        item.corrected_label = item.corrected_label or scorer.implied_correction(item.label) or ""
    problems = []
    if unanswered := [item for item in items if not item.verdict]:
        problems.append(f"No verdict: {_list_examples(unanswered)}.")
    if uncorrected := [item for item in mislabeled if not item.corrected_label]:
        problems.append(f"Mislabeled, with no right label: {_list_examples(uncorrected)}.")
    if problems:
        raise Refused(" ".join(["The audit is not finished.", *problems]))
    AuditItem.objects.bulk_update(mislabeled, ["corrected_label"])


def _list_examples(items: list[AuditItem]) -> str:
    """List examples by their number on the page, which counts from 1."""
    numbers = ", ".join(str(item.position + 1) for item in items[:MAX_NUMBERS_IN_MESSAGE])
    more = len(items) - MAX_NUMBERS_IN_MESSAGE
    return f"example{'s' * (len(items) > 1)} {numbers}" + (f" and {more} more" if more > 0 else "")
