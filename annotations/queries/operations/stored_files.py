"""The one list of what projects keep in storage, for backup, restore, clean-up and purge."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import IO, Any

from django.apps import apps
from django.apps.registry import Apps
from django.db.models import Q

from annotations.models import Analysis, Job
from annotations.store import file_names

NAMED_AT_MOST = 20


@dataclass(frozen=True)
class StoredFolder:
    """A folder, and the storage keys of the files that belong in it."""

    folder: str
    project_id: int
    # Whose it is, in words for a message.
    owner: str
    required: tuple[str, ...] = ()
    # Required too, unless the split only links to media on the web.
    media_packs: tuple[str, ...] = ()
    # What analyses have stored, which can be computed again.
    derived: tuple[str, ...] = ()


def stored_folders(registry: Apps = apps) -> list[StoredFolder]:
    """`registry` may hold an older version's models, for a database that is not yet migrated."""

    def rows(model: str) -> Any:
        return registry.get_model("annotations", model).objects

    return [*_of_splits(rows), *_of_audits(rows), *_of_uploads(rows)]


def _of_splits(rows: Callable[[str], Any]) -> Iterator[StoredFolder]:
    of_analyses = defaultdict(list)
    for key in _tables_of_analyses(rows):
        of_analyses[key.partition(f"/{file_names.DERIVED}/")[0]].append(key)
    fields = ("folder", "run__project", "run__project__name", "run__name", "media_kind", "measured")
    for folder, project_id, project, run, has_media, measured in rows("Split").values_list(*fields):
        tables = [*map(file_names.table_name, file_names.KINDS), file_names.SEALED_TABLE]
        packs = [file_names.MEDIA_PACK, file_names.SEALED_MEDIA_PACK] if has_media else []
        measures = [*map(file_names.measures_name, file_names.KINDS)] if measured else []
        yield StoredFolder(
            folder,
            project_id,
            f"the run “{run}” of “{project}”",
            required=_keys(folder, tables),
            media_packs=_keys(folder, packs),
            derived=(*_keys(folder, measures), *of_analyses[folder]),
        )


def _tables_of_analyses(rows: Callable[[str], Any]) -> Iterator[str]:
    """Each kind of analysis that calls `tables.new_derived_key` must be listed here."""
    computed = rows("Analysis").filter(figures__isnull=False)
    comparisons = computed.filter(kind=Analysis.Kind.COMPARISON)
    for runs in comparisons.values_list("figures__runs", flat=True):
        yield from (run["rows"] for run in runs.values())
    vectors = computed.filter(kind__in=[Analysis.Kind.ERROR_VECTORS, Analysis.Kind.CORRECT_VECTORS])
    yield from vectors.values_list("figures__vectors", flat=True)


def _of_audits(rows: Callable[[str], Any]) -> Iterator[StoredFolder]:
    positions = defaultdict(list)
    with_media = rows("AuditItem").exclude(media_type="")
    for audit_id, position in with_media.values_list("audit", "position"):
        positions[audit_id].append(str(position))
    fields = ("id", "folder", "project", "project__name")
    for audit_id, folder, project_id, project in rows("Audit").values_list(*fields):
        required = _keys(folder, positions[audit_id])
        yield StoredFolder(folder, project_id, f"an audit of “{project}”", required)


def _of_uploads(rows: Callable[[str], Any]) -> Iterator[StoredFolder]:
    """None of their files is required: a job whose upload is gone fails with a message."""
    waiting = rows("Job").filter(
        Q(state__in=Job.UNFINISHED) | Q(kind=Job.Kind.PREVIEW), arguments__has_key="folder"
    )
    for arguments, project_id in waiting.values_list("arguments", "project"):
        yield StoredFolder(arguments["folder"], project_id, "an upload")


def _keys(folder: str, names: list[str]) -> tuple[str, ...]:
    return tuple(f"{folder}/{name}" for name in names)


def describe_missing(
    folders: list[StoredFolder], present: Collection[str], open_file: Callable[[str], IO[bytes]]
) -> str:
    """A line for each required file that is not among `present`, or nothing if all are there."""
    lines = []
    for stored in folders:
        missing = [key for key in stored.required if key not in present]
        packs = [key for key in stored.media_packs if key not in present]
        if packs and _has_packed_media(stored, present, open_file):
            missing += packs
        lines += [f"\n  {key}, of {stored.owner}" for key in missing]
    more = len(lines) - NAMED_AT_MOST
    return "".join(lines[:NAMED_AT_MOST]) + (f"\n  and {more:,} more" if more > 0 else "")


def _has_packed_media(
    stored: StoredFolder, present: Collection[str], open_file: Callable[[str], IO[bytes]]
) -> bool:
    """The database does not record it, but the rows then hold offsets into the packs."""
    # Every command imports this module, and most never need Arrow.
    from annotations.store.parquet import Reader

    key = f"{stored.folder}/{file_names.table_name('errors')}"
    if key not in present:
        return False
    with open_file(key) as table:
        return "media_offset" in Reader(table).names
