"""Add media to a run after its import, or replace it.

Stored files never change, so each split is copied to a new folder with the new media in it. Rows
keep their positions and their side of the seal, and so their tags. The old folder is left to the
hourly clean-up, as a request or a backup may still be reading it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from zipfile import ZipInfo

import numpy as np
import pyarrow as pa
from django.db.models import QuerySet

from annotations.actions.imports.media import NOT_REPLACED, MediaPack
from annotations.actions.imports.notes import with_new_media_notes
from annotations.actions.imports.parts import table_writer
from annotations.actions.imports.sealing import seals_examples
from annotations.actions.imports.split_hashes import hashed_split
from annotations.actions.labels.audit_copy import copy_audit_media
from annotations.actions.locks import writing
from annotations.actions.operations.jobs import finish_job, queue_for_sheet, record_progress
from annotations.actions.sheets.revisions import check_not_signed_off, log_sheet_change
from annotations.analyses.whole_splits import all_batches, first_rows
from annotations.errors import Refused
from annotations.formats.media.files import MediaSource, MediaZip, Missing, Unreadable, open_zip
from annotations.formats.media.images import has_exif_rotation
from annotations.formats.table import INPUT_PREFIX
from annotations.importing.columns import media_column_among
from annotations.importing.example_hashes import hash_file
from annotations.importing.matching import MAX_COPIES
from annotations.models import Analysis, Audit, AuditItem, Job, Run, Split, Trial
from annotations.queries.projects.projects import splits_including_trash
from annotations.store import file_names, files, media, sealed, tables

PLACE_COLUMNS = ["media_offset", "media_length"]
# Sealed splits come first, so that the others can be checked against their new files.
SPLIT_ORDER = ("test", "dev", "train_dev", "train")


def import_media_upload(job: Job) -> None:
    """Safe to run twice: only the attempt that still holds the job changes anything."""
    run = Run.objects.filter(id=job.arguments["media_of"], project=job.project_id).first()
    if run is None:
        raise Refused("The run was deleted before its media could be added.")
    key = f"{job.arguments['folder']}/media"
    if not files.exists(key):
        raise Refused("The uploaded file is no longer here. Add it again.")
    splits = _with_media_columns(run, job.arguments["split"])
    old_folders = {split.id: split.folder for split in splits}
    done = 0

    def count_rows(rows: int) -> None:
        nonlocal done
        done += rows
        record_progress(job, done / total)

    copies: list[Split] = []
    taken = 0
    with ExitStack() as stack, files.on_disk(key) as path, open_zip(path) as upload:
        named = _splits_with_files_in(upload, splits)
        total = sum(split.examples or split.errors for split in named)
        for split in named:
            new = copy(split)
            new.folder = files.new_folder("splits")
            stack.callback(_delete_if_unused, new.folder)
            taken += _copy_with_media(split, new, upload, copies, count_rows)
            copies.append(new)
        if not taken:
            raise Refused(
                f"The zip has none of the files that the column “{splits[0].media_column}” names, "
                "or none that can be shown. Check that its file names are those in that column."
            )
        # Copied before the lock is taken, as a large audit would keep every other writer waiting.
        of_audits = {
            audit.id: copy_audit_media(audit, new) for new in copies for audit in _open_audits(new)
        }
        with writing(run.project_id):
            if not finish_job(job):
                raise Refused("Another worker took over adding this media.")
            for new in copies:
                _switch_to(new, old_folders[new.id], run)
                _switch_audits(new, of_audits)
            # They were computed from the old media, or name files in the old folders.
            Analysis.objects.filter(project=run.project_id).delete()
    files.delete_folder(job.arguments["folder"])


def _delete_if_unused(folder: str) -> None:
    if not Split.objects.filter(folder=folder).exists():
        files.delete_folder(folder)


def _with_media_columns(run: Run, only: str | None) -> list[Split]:
    """A split that came without media has not recorded which of its inputs holds the paths."""
    splits = run.splits.filter(name=only) if only else run.splits.all()
    found = []
    for split in sorted(splits, key=lambda each: SPLIT_ORDER.index(each.name)):
        if not split.media_column:
            rows = first_rows(split, split.inputs)
            head = {
                name: [*filter(None, rows[INPUT_PREFIX + name].to_pylist())][:100]
                for name in split.inputs
            }
            column, kind = media_column_among(split.inputs, head)
            split.media_column, split.media_kind = column or "", kind or ""
        found += [split] if split.media_column else []
    if not found:
        raise Refused(f"No column of the run “{run.name}” holds paths of images or sounds.")
    return found


def _splits_with_files_in(upload: MediaZip, splits: list[Split]) -> list[Split]:
    """Splits often number their files alike, so a file that several name may belong to any."""
    named = {split: _files_named_by(split, upload) for split in splits}
    counts = Counter(member for members in named.values() for member in members)
    if shared := {member for member, count in counts.items() if count > 1}:
        *others, last = sorted(split.name for split in splits if named[split] & shared)
        raise Refused(
            f"{len(shared):,} of the zip's files would go to examples of more than one split "
            f"({', '.join(others)} and {last}), as those use the same file names. Choose the split "
            "that the zip is for, and add it again."
        )
    return [split for split in splits if named[split]]


def _files_named_by(split: Split, upload: MediaZip) -> set[ZipInfo]:
    column, members = INPUT_PREFIX + split.media_column, set()
    for _, batch in all_batches(split, [column]):
        for written in filter(None, batch[column].unique().to_pylist()):
            with suppress(Unreadable):
                members.add(upload.find(written))
    return members


def _sealed_files(split: Split, copies: list[Split], still_sealed: set[int]) -> set[int]:
    """Hashes of the files that only sealed examples have, which no open row may show.

    `still_sealed` is what the split's own sealed examples have after this upload. A file that the
    upload takes from them was not theirs. An example that another run seals, but this one has
    opened, may show its own file.
    """
    project = split.run.project
    others = {each.id: each for each in [*splits_including_trash(project.id), *copies]}
    own = hashed_split(others[split.id], project.salt)
    opened_ids = own.examples.exact_ids[own.open]
    hidden, shown = set(), set(own.examples.media[own.open].tolist())
    for other in others.values():
        if not (other.media_column and seals_examples(other)):
            continue
        hashed = hashed_split(other, project.salt)
        is_open = hashed.open
        if other.name == split.name:
            is_open = is_open | np.isin(hashed.examples.exact_ids, opened_ids)
        contents, counts = np.unique(hashed.examples.media[~is_open], return_counts=True)
        # A file that many examples have is a placeholder, and gives none of them away.
        telling = set(contents[counts <= MAX_COPIES].tolist())
        hidden |= telling & still_sealed if other.id == split.id else telling
        shown.update(hashed.examples.media[is_open].tolist())
    return hidden - shown


@dataclass
class _NewOrKept:
    """The upload's file where it has one that can be used, and else the one already stored."""

    upload: MediaSource
    kind: str
    read_stored: Callable[[int, int], bytes]
    withheld: set[int]
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    stored_places: dict[str, tuple[int, int]] = field(default_factory=dict)
    # Of every file that was read, new or kept.
    hashes: set[int] = field(default_factory=set)
    taken: int = 0

    def read(self, written: str) -> bytes:
        try:
            return self._uploaded(written)
        except Unreadable as reason:
            offset, length = self.stored_places.get(written, (0, 0))
            if not length:
                raise
            if not isinstance(reason, Missing):
                self.remarks[f"{NOT_REPLACED} {reason}"].append(written)
            content = self.read_stored(offset, length)
            self.hashes.add(hash_file(content))
            return content

    def _uploaded(self, written: str) -> bytes:
        content = self.upload.read(written)
        if self.kind == "image":
            # It raises for a file that is no image.
            has_exif_rotation(content)
        if (hashed := hash_file(content)) in self.withheld:
            raise Unreadable(
                "is that of a blackbox or test example (if another run has wrong files too, "
                "correct those and then add this zip again)"
            )
        self.hashes.add(hashed)
        self.taken += 1
        return content


def _copy_with_media(
    old: Split,
    new: Split,
    upload: MediaSource,
    copies: list[Split],
    count_rows: Callable[[int], None],
) -> int:
    """Fill the new split's folder, and return how many files of the upload went into it."""

    def write(pack_name: str, source: _NewOrKept, parts: dict[str, Iterable[pa.Table]]) -> None:
        with files.scratch() as scratch:
            with (scratch / "pack").open("wb") as file:
                pack = MediaPack(
                    old.media_column, old.media_kind, source, file.write, source.remarks, count_rows
                )
                for name, batches in parts.items():
                    _copy_table(old, batches, source, pack, scratch / "table")
                    files.move_in(scratch / "table", f"{new.folder}/{name}")
            files.move_in(scratch / "pack", f"{new.folder}/{pack_name}")

    hidden = _NewOrKept(upload, old.media_kind, partial(sealed.original, old.folder), set())
    write(
        file_names.SEALED_MEDIA_PACK, hidden, {file_names.SEALED_TABLE: sealed.batches(old.folder)}
    )
    withheld = _sealed_files(old, copies, hidden.hashes)
    shown = _NewOrKept(upload, old.media_kind, partial(media.original, old.folder), withheld)
    write(
        file_names.MEDIA_PACK,
        shown,
        {
            file_names.table_name(kind): tables.batches(old.folder, kind)
            for kind in file_names.KINDS
        },
    )
    # Remarks name files, so those about sealed rows are dropped.
    new.notes = with_new_media_notes(old.notes, shown.remarks)
    return shown.taken + hidden.taken


def _copy_table(
    split: Split, batches: Iterable[pa.Table], source: _NewOrKept, pack: MediaPack, target: Path
) -> None:
    fields = [each for each in tables.split_schema(split.folder) if each.name not in PLACE_COLUMNS]
    schema = pa.schema([*fields, *((name, pa.int64()) for name in PLACE_COLUMNS)])
    with table_writer(target, schema) as writer:
        for batch in batches:
            if "media_offset" in batch.column_names:
                paths = batch[INPUT_PREFIX + split.media_column].to_pylist()
                source.stored_places = dict(zip(paths, _places(batch), strict=True))
                batch = batch.drop_columns(PLACE_COLUMNS)
            writer.write(pack.add(batch))


def _places(rows: pa.Table) -> list[tuple[int, int]]:
    return list(zip(*rows.select(PLACE_COLUMNS).to_pydict().values(), strict=True))


def _switch_to(new: Split, old_folder: str, run: Run) -> None:
    """Call it inside `writing`."""
    sheets = list(new.sheets.all())
    for sheet in sheets:
        check_not_signed_off(sheet)
    unchanged = Split.objects.filter(id=new.id, folder=old_folder, run__project=run.project_id)
    if not unchanged.update(
        folder=new.folder,
        media_column=new.media_column,
        media_kind=new.media_kind,
        notes=new.notes,
        measured=False,
    ):
        raise Refused("The run was deleted or given other media meanwhile. Add the media again.")
    for trial in Trial.objects.filter(source=new.id):
        _move_trial(trial, new.folder)
    log_sheet_change(sheets, None, {"rules": True})
    for sheet in sheets if new.media_kind == "image" else []:
        queue_for_sheet(sheet, Job.Kind.THUMBNAILS)


def _open_audits(split: Split) -> QuerySet[Audit]:
    """One that has been applied keeps the files on which its final answers were given."""
    return Audit.objects.filter(source=split.id, closed=False, items__isnull=False).distinct()


def _switch_audits(new: Split, copied: dict[int, tuple[str, list[AuditItem]]]) -> None:
    """Call it inside `writing`. An audit is missing from `copied` if it was drawn meanwhile."""
    for audit in _open_audits(new):
        audit.folder, items = copied.get(audit.id) or copy_audit_media(audit, new)
        audit.media_kind = new.media_kind
        audit.save(update_fields=["folder", "media_kind"])
        AuditItem.objects.bulk_update(items, ["media_type"])


def _move_trial(trial: Trial, folder: str) -> None:
    """Its items hold places in the split's media pack."""
    rows = tables.open_rows(folder, ["example", *PLACE_COLUMNS])
    places = dict(zip(rows["example"].to_pylist(), _places(rows), strict=True))
    for item in trial.items:
        if item["media"]:
            item["media"][:2] = places[item["example"]]
    trial.save(update_fields=["items"])
