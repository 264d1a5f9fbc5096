"""Copy an audit's examples out of the sealed files. Only a worker runs this."""

import pyarrow as pa
import pyarrow.compute as pc

from annotations.actions.locks import writing
from annotations.errors import Refused
from annotations.formats.media import audio_type
from annotations.formats.storable import storable
from annotations.formats.table import INPUT_PREFIX
from annotations.models import Audit, AuditItem
from annotations.queries.audits import job_of
from annotations.queries.blind_columns import columns_to_show
from annotations.store import media, sealed


def copy_audit_sample(audit: Audit) -> None:
    """The next rows in the sealed part's random order, so a second audit repeats none."""
    split = audit.source
    if split is None:
        raise Refused("The run was deleted before the audit could be drawn.")
    earlier = AuditItem.objects.filter(audit__project=audit.project_id, audit__split=audit.split)
    seen = set(earlier.values_list("example", flat=True))
    head = len(seen) + audit.size
    table = pa.concat_tables(
        batch.filter(pc.less(batch["position"], head)) for batch in sealed.batches(split.folder)
    )
    job = job_of(audit)
    names = columns_to_show(split, job.arguments.get("columns") if job else None)
    rows = [row for row in table.sort_by("position").to_pylist() if row["example"] not in seen][
        : audit.size
    ]
    if not rows:
        raise Refused(f"Earlier audits hold every {audit.part} example.")

    items = []
    for position, row in enumerate(rows):
        item = AuditItem(audit=audit, position=position, example=row["example"], label=row["label"])
        item.inputs = [[name, storable(row[INPUT_PREFIX + name] or "")] for name in names]
        if row.get("media_length"):
            content = sealed.original(split.folder, row["media_offset"], row["media_length"])
            media.save_audit_file(audit.folder, position, content)
            is_audio = split.media_kind == "audio"
            item.media_type = (
                audio_type(row[INPUT_PREFIX + split.media_column]) if is_audio else "image"
            )
        items.append(item)
    with writing(audit.project_id):
        if not audit.items.exists():
            AuditItem.objects.bulk_create(items)
            Audit.objects.filter(id=audit.id).update(size=len(items))
