"""The only list of what projects keep in storage, for backup, restore, clean-up and purge."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import IO, Any

from django.apps import apps
from django.apps.registry import Apps
from django.db.models import Q

from annotations.models import Analysis, Job
from annotations.store import file_names

MAX_LISTED = 20


@dataclass(frozen=True)
class StoredFolder:
    """A folder, and the storage keys of the files that belong in it."""

    folder: str
    project_id: int
    # Describes what the folder belongs to, for messages.
    owner: str
    required: tuple[str, ...] = ()
    # Required too, unless the split only links to media on the web.
    media_packs: tuple[str, ...] = ()
    # Tables that analyses have stored. They can be computed again.
    derived: tuple[str, ...] = ()


def stored_folders(registry: Apps = apps) -> list[StoredFolder]:
    """`registry` may hold an older version's models, for a database that is not yet migrated."""

    def manager(model: str) -> Any:
        return registry.get_model("annotations", model).objects

    return [*_split_folders(manager), *_audit_folders(manager), *_upload_folders(manager)]


def _split_folders(manager: Callable[[str], Any]) -> Iterator[StoredFolder]:
    analysis_tables = defaultdict(list)
    for key in _analysis_table_keys(manager):
        analysis_tables[key.partition(f"/{file_names.DERIVED}/")[0]].append(key)
    fields = ("folder", "run__project", "run__project__name", "run__name", "media_kind", "measured")
    splits = manager("Split").values_list(*fields)
    for folder, project_id, project, run, has_media, measured in splits:
        tables = [*map(file_names.table_name, file_names.KINDS), file_names.SEALED_TABLE]
        packs = [file_names.MEDIA_PACK, file_names.SEALED_MEDIA_PACK] if has_media else []
        measures = [*map(file_names.measures_name, file_names.KINDS)] if measured else []
        yield StoredFolder(
            folder,
            project_id,
            f"the run “{run}” of “{project}”",
            required=_keys(folder, tables),
            media_packs=_keys(folder, packs),
            derived=(*_keys(folder, measures), *analysis_tables[folder]),
        )


def _analysis_table_keys(manager: Callable[[str], Any]) -> Iterator[str]:
    """Each kind of analysis that calls `tables.new_derived_key` must be listed here."""
    computed = manager("Analysis").filter(figures__isnull=False)
    comparisons = computed.filter(kind=Analysis.Kind.COMPARISON)
    for runs in comparisons.values_list("figures__runs", flat=True):
        yield from (run["rows"] for run in runs.values())
    vectors = computed.filter(kind__in=[Analysis.Kind.ERROR_VECTORS, Analysis.Kind.CORRECT_VECTORS])
    yield from vectors.values_list("figures__vectors", flat=True)


def _audit_folders(manager: Callable[[str], Any]) -> Iterator[StoredFolder]:
    positions = defaultdict(list)
    with_media = manager("AuditItem").exclude(media_type="")
    for audit_id, position in with_media.values_list("audit", "position"):
        positions[audit_id].append(str(position))
    fields = ("id", "folder", "project", "project__name")
    for audit_id, folder, project_id, project in manager("Audit").values_list(*fields):
        required = _keys(folder, positions[audit_id])
        yield StoredFolder(folder, project_id, f"an audit of “{project}”", required)


def _upload_folders(manager: Callable[[str], Any]) -> Iterator[StoredFolder]:
    """No upload is required, because a job whose upload is gone fails with a message."""
    jobs = manager("Job").filter(arguments__has_key="folder")
    pending = jobs.filter(Q(state__in=Job.UNFINISHED) | Q(kind=Job.Kind.PREVIEW))
    for arguments, project_id in pending.values_list("arguments", "project"):
        yield StoredFolder(arguments["folder"], project_id, "an upload")


def _keys(folder: str, names: list[str]) -> tuple[str, ...]:
    return tuple(f"{folder}/{name}" for name in names)


def describe_missing(
    folders: list[StoredFolder], present: Collection[str], open_file: Callable[[str], IO[bytes]]
) -> str:
    """Return a line for each required file that is not in `present`, or an empty string."""
    lines = []
    for stored in folders:
        missing = [key for key in stored.required if key not in present]
        packs = [key for key in stored.media_packs if key not in present]
        if packs and _has_packed_media(stored, present, open_file):
            missing += packs
        lines += [f"\n  {key}, of {stored.owner}" for key in missing]
    more = len(lines) - MAX_LISTED
    return "".join(lines[:MAX_LISTED]) + (f"\n  and {more:,} more" if more > 0 else "")


def _has_packed_media(
    stored: StoredFolder, present: Collection[str], open_file: Callable[[str], IO[bytes]]
) -> bool:
    """The database does not record this, but such a split's rows have media offsets."""
    # Every command imports this module, and most never need Arrow.
    from annotations.store.parquet import Reader

    key = f"{stored.folder}/{file_names.table_name('errors')}"
    if key not in present:
        return False
    with open_file(key) as table:
        return "media_offset" in Reader(table).names
