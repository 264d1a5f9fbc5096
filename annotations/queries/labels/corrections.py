"""Label corrections of open examples: those that verdicts propose, and those already decided."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa
from django.db.models import Q, QuerySet

from annotations.formats.table import INPUT_PREFIX
from annotations.formats.writers.exports import Export
from annotations.models import Comment, Correction, Project, Row, Run, Sheet, User, Verdict
from annotations.queries.labels.scorers import split_scorer
from annotations.queries.projects.runs import devs_of
from annotations.queries.sheets.marks import table_of
from annotations.queries.sheets.opinions import check_owes_no_opinions
from annotations.queries.sheets.sheets import describe_example, example_preview
from annotations.task_kinds.scorer import Scorer

PATCH_COLUMNS = ("id", "split", "old_label", "new_label", "who", "why", "approved_by")


def proposed_corrections(project_id: int) -> dict[int, Correction]:
    """Return the undecided corrections, unsaved, by the id of the verdict that proposes each."""
    fields = ("split", "example", "old_label", "new_label")
    decided = set(decided_corrections(project_id).values_list(*fields))
    return _proposals(project_id, _mislabeled_verdicts(project_id), decided)


def _proposals(
    project_id: int, verdicts: QuerySet[Verdict], decided: set[tuple[str, str, str, str]]
) -> dict[int, Correction]:
    # Comments are keyed, because one that was carried over to a later run is stored twice.
    reasons: dict[int, dict[str, str]] = defaultdict(dict)
    comments = Comment.objects.filter(row__example__in=verdicts.values("example")).exclude(text="")
    for example_id, key, text in comments.order_by("id").values_list("row__example", "key", "text"):
        reasons[example_id].setdefault(key, text)
    # Making a scorer reads the whole split, so do it only if a verdict has no typed label.
    all_typed = all(verdict.corrected_label for verdict in verdicts)
    scorer = None if all_typed else _newest_scorer(project_id)
    proposals = {}
    for verdict in verdicts:
        example = verdict.example
        new_label = verdict.corrected_label or (scorer and scorer.implied_correction(verdict.label))
        if new_label and (example.split, example.key, verdict.label, new_label) not in decided:
            proposals[verdict.id] = Correction(
                project_id=project_id,
                split=example.split,
                example=example.key,
                old_label=verdict.label,
                new_label=new_label,
                why="\n".join(reasons[example.id].values()),
                proposed_by=verdict.author,
            )
    return proposals


def resolved_labels(project_id: int) -> set[tuple[str, str]]:
    """Return each (dev example, label) that has been checked and has no pending correction."""
    verdicts = Verdict.objects.filter(example__project=project_id, example__split="dev")
    reviews = Row.objects.filter(sheet__project=project_id, example__split="dev", reviewed=True)
    checked, mislabeled = set(reviews.values_list("example__key", "label")), set()
    for key, label, value in verdicts.values_list("example__key", "label", "value"):
        checked.add((key, label))
        if value == Verdict.Value.MISLABELED:
            mislabeled.add((key, label))
    decided = decided_corrections(project_id).filter(split="dev")
    return checked - (mislabeled - set(decided.values_list("example", "old_label")))


def _mislabeled_verdicts(project_id: int) -> QuerySet[Verdict]:
    verdicts = Verdict.objects.filter(example__project=project_id, value=Verdict.Value.MISLABELED)
    return verdicts.select_related("example", "author").order_by("id")


def _newest_scorer(project_id: int) -> Scorer | None:
    newest = devs_of(project_id).last()
    return split_scorer(newest) if newest else None


def decided_corrections(project_id: int) -> QuerySet[Correction]:
    corrections = Correction.objects.filter(project=project_id, audit=None)
    return corrections.select_related("proposed_by", "decided_by")


def list_corrections(project: Project, reader: User) -> list[dict[str, Any]]:
    """List all corrections. A proposed one has a `proposal`, and a decided one has an `id`."""
    check_owes_no_opinions(project.id, reader)
    verdicts, decided = _mislabeled_verdicts(project.id), decided_corrections(project.id)
    changes = {(c.split, c.example, c.old_label, c.new_label) for c in decided}
    proposed = _proposals(project.id, verdicts, changes)
    still_mislabeled = {(v.example.split, v.example.key, v.label) for v in verdicts}
    described = [_describe(c, "proposed", verdict_id) for verdict_id, c in proposed.items()] + [
        _describe(c, "approved" if c.approved else "rejected")
        | {"withdrawn": (c.split, c.example, c.old_label) not in still_mislabeled}
        for c in decided
    ]
    scorer = _newest_scorer(project.id) if described else None
    return [
        correction | {"new_class": bool(scorer and scorer.new_classes(correction["new_label"]))}
        for correction in described
    ]


def export_patch(corrections: Iterable[Correction]) -> Export:
    """Export the approved corrections as a table to apply to the dataset."""
    described = [_describe(c, "approved") for c in corrections if c.approved]
    rows = [row | {"id": row["example"], "approved_by": row["decided_by"]} for row in described]
    schema = pa.schema(dict.fromkeys(PATCH_COLUMNS, pa.string()))
    return Export([pa.Table.from_pylist(rows, schema)], frozenset())


def export_project_patch(project: Project, reader: User) -> Export:
    check_owes_no_opinions(project.id, reader)
    return export_patch(decided_corrections(project.id))


def add_example_rows(
    corrections: list[dict[str, Any]], run: Run, media_url: Callable[[Sheet], str]
) -> list[dict[str, Any]]:
    """Add each correction's row, from this run's sheets or else from a sheet that has marked it."""
    keys = [correction["example"] for correction in corrections]
    marked = Row.objects.filter(example__project=run.project_id, example__key__in=keys)
    sheets = Sheet.objects.filter(Q(split__run=run) | Q(id__in=marked.values("sheet")))
    missing = {(correction["split"], correction["example"]) for correction in corrections}
    rows = {}
    sheets = sheets.select_related("split__run__project")
    for sheet in sorted(sheets, key=lambda sheet: (sheet.split.run_id != run.id, -sheet.id)):
        if wanted := [key for split, key in missing if split == sheet.split.name]:
            table = table_of(sheet)
            for row in table.records([position for position, _ in table.find(wanted).values()]):
                missing.remove(example := (sheet.split.name, row["example"]))
                rows[example] = _describe_row(sheet, row, media_url(sheet))
    return [c | rows.get((c["split"], c["example"]), {}) for c in corrections]


def _describe_row(sheet: Sheet, row: dict[str, Any], media_url: str) -> dict[str, Any]:
    described = describe_example(sheet.split, row, media_url)
    preview = example_preview(described)
    cells = (f"{name}: {row[INPUT_PREFIX + name] or ''}" for name in sheet.split.inputs)
    # Tabular data has no main text, so its cells are listed instead.
    is_tabular = preview["snippet"] == preview["caption"]
    return {
        "sheet": sheet,
        "position": row["position"],
        "glimpse": preview,
        "audio": described["audio"],
        "inputs": ", ".join(cells) if is_tabular else preview["snippet"],
    }


def _describe(correction: Correction, state: str, proposal: int | None = None) -> dict[str, Any]:
    return {
        "id": correction.id,
        "proposal": proposal,
        "state": state,
        "withdrawn": False,
        "split": correction.split,
        "example": correction.example,
        "old_label": correction.old_label,
        "new_label": correction.new_label,
        "who": correction.proposed_by.username if correction.proposed_by else None,
        "why": correction.why,
        "decided_by": None if proposal else correction.decided_by.username,
    }
