"""Add media to a run after its import, or replace it.

Stored files never change, so each split is copied to a new folder with the new media in it. Rows
keep their positions and their side of the seal, and so their tags. The old folder is left to the
hourly clean-up, as a request or a backup may still be reading it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pyarrow as pa
from django.db.models import QuerySet

from annotations.actions.imports import split_files
from annotations.actions.imports.split_files import RANGE_COLUMNS, MediaPack
from annotations.actions.labels.audit_copy import copy_audit_media
from annotations.actions.locks import writing
from annotations.actions.operations.jobs import finish_job, queue_for_sheet, record_progress
from annotations.actions.sheets.revisions import check_not_signed_off, log_sheet_change
from annotations.analyses.imports import media_matching
from annotations.errors import Refused
from annotations.formats.media.files import MediaSource, Missing, Unreadable, open_zip
from annotations.formats.media.images import has_exif_rotation
from annotations.formats.table import INPUT_PREFIX
from annotations.importing.example_hashes import hash_file
from annotations.models import Analysis, Audit, AuditItem, Job, Run, Split, Trial
from annotations.store import file_names, files, media, sealed, tables
from annotations.wording.imports.notes import NOT_REPLACED, MediaProblems, replace_media_notes


def import_media_upload(job: Job) -> None:
    """This is safe to run twice: only the attempt that still holds the job changes anything."""
    run = Run.objects.filter(id=job.arguments["media_of"], project=job.project_id).first()
    if run is None:
        raise Refused("The run was deleted before its media could be added.")
    key = f"{job.arguments['folder']}/media"
    if not files.exists(key):
        raise Refused("The uploaded file is no longer here. Add it again.")
    splits = media_matching.splits_with_media_column(run, job.arguments["split"])
    old_folders = {split.id: split.folder for split in splits}
    copies: list[Split] = []
    files_used = 0
    with ExitStack() as stack, files.on_disk(key) as path, open_zip(path) as upload:
        affected = media_matching.splits_named_in_zip(upload, splits)
        total = sum(split.examples or split.errors for split in affected)
        count_rows = split_files.row_counter(partial(record_progress, job), total)
        for split in affected:
            new = copy(split)
            new.folder = files.new_folder("splits")
            stack.callback(split_files.delete_if_unused, new.folder)
            files_used += _copy_with_media(split, new, upload, copies, count_rows)
            copies.append(new)
        if not files_used:
            raise Refused(
                f"The zip has none of the files that the column “{splits[0].media_column}” names, "
                "or none that can be shown. Check that its file names are those in that column."
            )
        # Audits are copied before the lock is taken, so that other writers need not wait.
        audits = ((audit, new) for new in copies for audit in _open_audits(new))
        audit_copies = {audit.id: copy_audit_media(audit, new) for audit, new in audits}
        with writing(run.project_id):
            if not finish_job(job):
                raise Refused("Another worker took over adding this media.")
            for new in copies:
                _switch_to(new, old_folders[new.id], run)
                _switch_audits(new, audit_copies)
            # Analyses were computed from the old media, or refer to files in the old folders.
            Analysis.objects.filter(project=run.project_id).delete()
    files.delete_folder(job.arguments["folder"])


@dataclass
class _MergedSource:
    """Reads a file from the upload if it has a usable one, or else from the old media pack."""

    upload: MediaSource
    split: Split
    read_stored: Callable[[str, int, int], bytes]
    # Hashes of files that must not be taken from the upload.
    withheld: set[int]
    problems: MediaProblems = field(default_factory=lambda: defaultdict(list))
    stored_ranges: dict[str, tuple[int, int]] = field(default_factory=dict)
    # Hashes of every file that was read, whether uploaded or stored.
    hashes: set[int] = field(default_factory=set)
    files_used: int = 0

    def read(self, reference: str) -> bytes:
        try:
            return self._read_uploaded(reference)
        except Unreadable as reason:
            offset, length = self.stored_ranges.get(reference, (0, 0))
            if not length:
                raise
            if not isinstance(reason, Missing):
                self.problems[f"{NOT_REPLACED} {reason}"].append(reference)
            content = self.read_stored(self.split.folder, offset, length)
            self.hashes.add(hash_file(content))
            return content

    def _read_uploaded(self, reference: str) -> bytes:
        content = self.upload.read(reference)
        if self.split.media_kind == "image":
            # This raises `Unreadable` if the file is not an image.
            has_exif_rotation(content)
        if (hashed := hash_file(content)) in self.withheld:
            raise Unreadable(
                "is that of a blackbox or test example (if another run has wrong files too, "
                "correct those and then add this zip again)"
            )
        self.hashes.add(hashed)
        self.files_used += 1
        return content


def _copy_with_media(
    old: Split,
    new: Split,
    upload: MediaSource,
    copies: list[Split],
    count_rows: Callable[[int], None],
) -> int:
    """Fill the new split's folder, and return how many files of the upload went into it."""

    def write(source: _MergedSource, pack_name: str, parts: dict[str, Iterator[pa.Table]]) -> None:
        with files.scratch() as scratch:
            with (scratch / "pack").open("wb") as file:
                pack = MediaPack(old, source, file.write, source.problems, count_rows)
                for name, batches in parts.items():
                    _copy_table(old, batches, source, pack, scratch / "table")
                    files.move_in(scratch / "table", f"{new.folder}/{name}")
            files.move_in(scratch / "pack", f"{new.folder}/{pack_name}")

    sealed_source = _MergedSource(upload, old, sealed.original, withheld=set())
    sealed_table = {file_names.SEALED_TABLE: sealed.batches(old.folder)}
    write(sealed_source, file_names.SEALED_MEDIA_PACK, sealed_table)
    withheld = media_matching.sealed_only_files(old, copies, sealed_source.hashes)
    open_source = _MergedSource(upload, old, media.original, withheld)
    open_tables = {file_names.table_name(k): tables.batches(old.folder, k) for k in tables.KINDS}
    write(open_source, file_names.MEDIA_PACK, open_tables)
    # The notes name files, so problems with sealed rows are left out.
    new.notes = replace_media_notes(old.notes, open_source.problems)
    return open_source.files_used + sealed_source.files_used


def _copy_table(
    split: Split, batches: Iterator[pa.Table], source: _MergedSource, pack: MediaPack, target: Path
) -> None:
    kept = [f for f in tables.split_schema(split.folder) if f.name not in RANGE_COLUMNS]
    schema = pa.schema([*kept, *((name, pa.int64()) for name in RANGE_COLUMNS)])
    with split_files.table_writer(target, schema) as writer:
        for batch in batches:
            if "media_offset" in batch.column_names:
                paths = batch[INPUT_PREFIX + split.media_column].to_pylist()
                source.stored_ranges = dict(zip(paths, _byte_ranges(batch), strict=True))
                batch = batch.drop_columns(RANGE_COLUMNS)
            writer.write(pack.add(batch))


def _byte_ranges(rows: pa.Table) -> list[tuple[int, int]]:
    return list(zip(*rows.select(RANGE_COLUMNS).to_pydict().values(), strict=True))


def _switch_to(new: Split, old_folder: str, run: Run) -> None:
    """Point the split at its new folder. Call this inside `writing`."""
    sheets = list(new.sheets.all())
    for sheet in sheets:
        check_not_signed_off(sheet)
    unchanged = Split.objects.filter(id=new.id, folder=old_folder, run__project=run.project_id)
    fields = ("folder", "media_column", "media_kind", "notes")
    if not unchanged.update(measured=False, **{name: getattr(new, name) for name in fields}):
        raise Refused("The run was deleted or given other media meanwhile. Add the media again.")
    for trial in Trial.objects.filter(source=new.id):
        _update_trial(trial, new.folder)
    log_sheet_change(sheets, None, {"rules": True})
    for sheet in sheets if new.media_kind == "image" else []:
        queue_for_sheet(sheet, Job.Kind.THUMBNAILS)


def _open_audits(split: Split) -> QuerySet[Audit]:
    """An applied audit keeps the files on which its final answers were given."""
    return Audit.objects.filter(source=split.id, closed=False, items__isnull=False).distinct()


def _switch_audits(new: Split, copied: dict[int, tuple[str, list[AuditItem]]]) -> None:
    """Call this inside `writing`. An audit that was drawn meanwhile is not in `copied`."""
    for audit in _open_audits(new):
        audit.folder, items = copied.get(audit.id) or copy_audit_media(audit, new)
        audit.media_kind = new.media_kind
        audit.save(update_fields=["folder", "media_kind"])
        AuditItem.objects.bulk_update(items, ["media_type"])


def _update_trial(trial: Trial, folder: str) -> None:
    """A trial's items hold byte ranges of the split's media pack, which have changed."""
    rows = tables.open_rows(folder, ["example", *RANGE_COLUMNS])
    ranges = dict(zip(rows["example"].to_pylist(), _byte_ranges(rows), strict=True))
    for item in trial.items:
        if item["media"]:
            item["media"][:2] = ranges[item["example"]]
    trial.save(update_fields=["items"])
