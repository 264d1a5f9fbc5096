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
NewLabels = dict[tuple[str, str], str]


def rescore(project_id: int) -> None:
    project = Project.objects.get(id=project_id)
    approved = list(project.corrections.filter(approved=True))
    for split in Split.objects.filter(
        run__project=project, corrected_at__lt=project.labels_revision
    ):
        ours = [each for each in approved if each.split == split.name]
        labels = {(each.example, each.old_label): each.new_label for each in ours}
        # The change from one or two new labels would tell what the model said on those examples.
        sizes = Counter(each.audit_id for each in ours if each.audit_id)
        audited = {
            (each.example, each.old_label): each.new_label
            for each in ours
            if sizes[each.audit_id or 0] >= Audit.MIN_CORRECTIONS_TO_SCORE
        }
        shown = chain(*(tables.batches(split.folder, kind, COLUMNS) for kind in tables.KINDS))
        open_rows, open_change = _apply(shown, labels, split)
        sealed_rows, sealed_change = _apply(sealed.batches(split.folder, COLUMNS), audited, split)
        corrected = {
            "applied": open_rows + sealed_rows,
            "open_errors": split.open_errors + open_change,
            "errors": split.errors + open_change + sealed_change,
        }
        with writing(project_id):
            older = Split.objects.filter(id=split.id, corrected_at__lt=project.labels_revision)
            older.update(corrected=corrected, corrected_at=project.labels_revision)


def _apply(batches: Iterable[pa.Table], labels: NewLabels, split: Split) -> tuple[int, int]:
    """How many rows get a new label, and the change in errors.

    A label that this split's task cannot read, such as words for a number, is left out.
    """
    if not labels:
        return 0, 0
    parser = split_scorer(split)
    ids = pa.array([example for example, _ in labels], pa.string())
    rows = [
        row | {"new_label": typed}
        for batch in batches
        for row in batch.filter(pc.is_in(batch["example"], ids)).to_pylist()
        if (typed := labels.get((row["example"], row["label"]))) and parser.can_parse(typed)
    ]
    predictions = [row["prediction"] for row in rows]
    wrong = parser.with_labels(predictions).find_errors(
        [row["new_label"] for row in rows], predictions
    )
    return len(rows), sum(wrong) - sum(row["wrong"] for row in rows)
