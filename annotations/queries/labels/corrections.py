"""New labels for open examples: those proposed by verdicts, and those decided."""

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


def proposals(project_id: int) -> dict[int, Correction]:
    """Undecided, unsaved corrections, by the id of the verdict that proposes each."""
    decided = decided_corrections(project_id).values_list(
        "split", "example", "old_label", "new_label"
    )
    return _proposals(project_id, _mislabeled(project_id), set(decided))


def _proposals(
    project_id: int, verdicts: QuerySet[Verdict], decided: set[tuple[str, str, str, str]]
) -> dict[int, Correction]:
    # By key, since a comment that was carried to a later run is there twice.
    reasons: dict[int, dict[str, str]] = defaultdict(dict)
    comments = Comment.objects.filter(row__example__in=verdicts.values("example")).exclude(text="")
    for example_id, key, text in comments.order_by("id").values_list("row__example", "key", "text"):
        reasons[example_id].setdefault(key, text)
    # Making a parser reads the whole split, so only when a label has to be implied.
    parser = None if all(each.corrected_label for each in verdicts) else _newest_parser(project_id)
    found = {}
    for verdict in verdicts:
        example = verdict.example
        new_label = verdict.corrected_label or (parser and parser.implied_correction(verdict.label))
        if new_label and (example.split, example.key, verdict.label, new_label) not in decided:
            found[verdict.id] = Correction(
                project_id=project_id,
                split=example.split,
                example=example.key,
                old_label=verdict.label,
                new_label=new_label,
                why="\n".join(reasons[example.id].values()),
                proposed_by=verdict.author,
            )
    return found


def resolved_labels(project_id: int) -> set[tuple[str, str]]:
    """The dev examples and labels that have been judged, with no correction still to decide."""
    verdicts = Verdict.objects.filter(example__project=project_id, example__split="dev")
    reviews = Row.objects.filter(sheet__project=project_id, example__split="dev", reviewed=True)
    judged, wrong = set(reviews.values_list("example__key", "label")), set()
    for key, label, value in verdicts.values_list("example__key", "label", "value"):
        judged.add((key, label))
        if value == Verdict.Value.MISLABELED:
            wrong.add((key, label))
    decided = (
        decided_corrections(project_id).filter(split="dev").values_list("example", "old_label")
    )
    return judged - (wrong - set(decided))


def _mislabeled(project_id: int) -> QuerySet[Verdict]:
    verdicts = Verdict.objects.filter(example__project=project_id, value=Verdict.Value.MISLABELED)
    return verdicts.select_related("example", "author").order_by("id")


def _newest_parser(project_id: int) -> Scorer | None:
    newest = devs_of(project_id).last()
    return split_scorer(newest) if newest else None


def decided_corrections(project_id: int) -> QuerySet[Correction]:
    return Correction.objects.filter(project=project_id, audit=None).select_related(
        "proposed_by", "decided_by"
    )


def list_corrections(project: Project, reader: User) -> list[dict[str, Any]]:
    """A proposed one has a `proposal` to decide on; a decided one has an `id` to undo."""
    check_owes_no_opinions(project.id, reader)
    verdicts, decided = _mislabeled(project.id), decided_corrections(project.id)
    changes = {(each.split, each.example, each.old_label, each.new_label) for each in decided}
    proposed = _proposals(project.id, verdicts, changes)
    standing = {(each.example.split, each.example.key, each.label) for each in verdicts}
    listed = [_describe(each, "proposed", key) for key, each in proposed.items()] + [
        _describe(each, "approved" if each.approved else "rejected")
        | {"withdrawn": (each.split, each.example, each.old_label) not in standing}
        for each in decided
    ]
    parser = _newest_parser(project.id) if listed else None
    return [
        each | {"new_class": bool(parser and parser.new_classes(each["new_label"]))}
        for each in listed
    ]


def export_patch(corrections: Iterable[Correction]) -> Export:
    described = [_describe(each, "approved") for each in corrections if each.approved]
    rows = [each | {"id": each["example"], "approved_by": each["decided_by"]} for each in described]
    return Export(
        [pa.Table.from_pylist(rows, pa.schema(dict.fromkeys(PATCH_COLUMNS, pa.string())))],
        frozenset(),
    )


def export_project_patch(project: Project, reader: User) -> Export:
    check_owes_no_opinions(project.id, reader)
    return export_patch(decided_corrections(project.id))


def add_example_rows(
    corrections: list[dict[str, Any]], run: Run, media_url: Callable[[Sheet], str]
) -> list[dict[str, Any]]:
    """Add each example's row: on one of this run's sheets, or else on one where it was judged."""
    keys = [each["example"] for each in corrections]
    judged = Row.objects.filter(example__project=run.project_id, example__key__in=keys)
    sheets = Sheet.objects.filter(Q(split__run=run) | Q(id__in=judged.values("sheet")))
    missing = {(each["split"], each["example"]) for each in corrections}
    found = {}
    for sheet in sorted(
        sheets.select_related("split__run__project"),
        key=lambda each: (each.split.run_id != run.id, -each.id),
    ):
        if wanted := [key for split, key in missing if split == sheet.split.name]:
            table = table_of(sheet)
            for row in table.records([position for position, _ in table.find(wanted).values()]):
                missing.remove(place := (sheet.split.name, row["example"]))
                found[place] = _describe_row(sheet, row, media_url(sheet))
    return [each | found.get((each["split"], each["example"]), {}) for each in corrections]


def _describe_row(sheet: Sheet, row: dict[str, Any], media_url: str) -> dict[str, Any]:
    described = describe_example(sheet.split, row, media_url)
    brief = example_preview(described)
    cells = (f"{name}: {row[INPUT_PREFIX + name] or ''}" for name in sheet.split.inputs)
    return {
        "sheet": sheet,
        "position": row["position"],
        "glimpse": brief,
        "audio": described["audio"],
        # A table's row has no text to stand for it, so its cells do.
        "inputs": ", ".join(cells) if brief["snippet"] == brief["caption"] else brief["snippet"],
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
