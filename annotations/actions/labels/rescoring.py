"""Count each split's errors under the approved corrections. Only a worker runs this."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from annotations.actions.locks import writing
from annotations.models import Audit, Project, Split
from annotations.queries.labels.scorers import split_scorer
from annotations.store import sealed, tables

COLUMNS = ["example", "label", "prediction", "wrong"]
# New labels by example id and old label.
NewLabels = dict[tuple[str, str], str]


def rescore(project_id: int) -> None:
    project = Project.objects.get(id=project_id)
    approved = list(project.corrections.filter(approved=True))
    # With only a few corrections, the change in errors would reveal sealed predictions.
    per_audit = Counter(c.audit_id for c in approved if c.audit_id)
    safe = [c for c in approved if per_audit[c.audit_id or 0] >= Audit.MIN_CORRECTIONS_TO_SCORE]
    for split in Split.objects.filter(
        run__project=project, corrected_at__lt=project.labels_revision
    ):
        labels = {(c.example, c.old_label): c.new_label for c in approved if c.split == split.name}
        audited = {(c.example, c.old_label): c.new_label for c in safe if c.split == split.name}
        shown = chain(*(tables.batches(split.folder, kind, COLUMNS) for kind in tables.KINDS))
        open_rows, open_change = _count_changes(shown, labels, split)
        sealed_rows, sealed_change = _count_changes(
            sealed.batches(split.folder, COLUMNS), audited, split
        )
        corrected = {
            "applied": open_rows + sealed_rows,
            "open_errors": split.open_errors + open_change,
            "errors": split.errors + open_change + sealed_change,
        }
        with writing(project_id):
            older = Split.objects.filter(id=split.id, corrected_at__lt=project.labels_revision)
            older.update(corrected=corrected, corrected_at=project.labels_revision)


def _count_changes(batches: Iterable[pa.Table], labels: NewLabels, split: Split) -> tuple[int, int]:
    """Return how many rows get a new label, and the change in the number of errors.

    A label that this split's task cannot read, such as words for a number, is left out.
    """
    if not labels:
        return 0, 0
    scorer = split_scorer(split)
    ids = pa.array([example for example, _ in labels], pa.string())
    rows = [
        row | {"new_label": typed}
        for batch in batches
        for row in batch.filter(pc.is_in(batch["example"], ids)).to_pylist()
        if (typed := labels.get((row["example"], row["label"]))) and scorer.can_parse(typed)
    ]
    wrong = scorer.find_errors([r["new_label"] for r in rows], [r["prediction"] for r in rows])
    return len(rows), sum(wrong) - sum(row["wrong"] for row in rows)
