"""Copy an audit's examples out of the sealed files. Only a worker runs this."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from annotations.actions.locks import writing
from annotations.errors import Refused
from annotations.formats.table import INPUT_PREFIX
from annotations.formats.values.storable import storable
from annotations.models import Audit, AuditItem, Split
from annotations.queries.labels.audits import sampling_job
from annotations.queries.labels.blind_columns import columns_to_show
from annotations.queries.sheets.media import media_type
from annotations.store import files, media, sealed


def copy_audit_sample(audit: Audit) -> None:
    """Copy the next rows in the sealed part's random order, skipping those of earlier audits."""
    split = audit.source
    if split is None:
        raise Refused("The run was deleted before the audit could be drawn.")
    earlier = AuditItem.objects.filter(audit__project=audit.project_id, audit__split=audit.split)
    seen = set(earlier.values_list("example", flat=True))
    limit = len(seen) + audit.size
    table = pa.concat_tables(
        batch.filter(pc.less(batch["position"], limit)) for batch in sealed.batches(split.folder)
    )
    job = sampling_job(audit)
    names = columns_to_show(split, job.arguments.get("columns") if job else None)
    rows = [row for row in table.sort_by("position").to_pylist() if row["example"] not in seen]
    if not rows:
        raise Refused(f"Earlier audits hold every {audit.part} example.")

    items = []
    for position, row in enumerate(rows[: audit.size]):
        item = AuditItem(audit=audit, position=position, example=row["example"], label=row["label"])
        item.inputs = [[name, storable(row[INPUT_PREFIX + name] or "")] for name in names]
        item.media_type = _copy_file(split, row, audit.folder, position)
        items.append(item)
    with writing(audit.project_id):
        media_changed = not Split.objects.filter(id=split.id, folder=split.folder).exists()
        if not (media_changed or audit.items.exists()):
            AuditItem.objects.bulk_create(items)
            Audit.objects.filter(id=audit.id).update(size=len(items), media_kind=split.media_kind)
    if media_changed:
        copy_audit_sample(Audit.objects.get(id=audit.id))


def copy_audit_media(audit: Audit, split: Split) -> tuple[str, list[AuditItem]]:
    """Copy the files of the audit's examples from `split` into a new folder.

    Returns the folder, and the items with their new media types. Neither is saved.
    """
    folder = files.new_folder("audits")
    items = {item.example: item for item in audit.items.only("example", "position")}
    examples = pa.array(list(items), pa.string())
    columns = ["example", "media_offset", "media_length", INPUT_PREFIX + split.media_column]
    for batch in sealed.batches(split.folder, columns):
        for row in batch.filter(pc.is_in(batch["example"], examples)).to_pylist():
            item = items[row["example"]]
            item.media_type = _copy_file(split, row, folder, item.position)
    return folder, list(items.values())


def _copy_file(split: Split, row: dict[str, Any], folder: str, position: int) -> str:
    """Copy the row's media file and return its type, or an empty string if it has none."""
    if not row.get("media_length"):
        return ""
    content = sealed.original(split.folder, row["media_offset"], row["media_length"])
    media.save_audit_file(folder, position, content)
    return media_type(split, row)
