"""Match the files of a media zip with the splits of a run that is already imported."""

from collections import Counter
from contextlib import suppress
from zipfile import ZipInfo

import numpy as np

from annotations.analyses.imports.stored_hashes import load_hashes
from annotations.analyses.whole_splits import all_batches, first_rows
from annotations.errors import Refused
from annotations.formats.media.files import MediaZip, Unreadable
from annotations.formats.table import INPUT_PREFIX
from annotations.importing.columns import media_column_among
from annotations.importing.matching import MAX_COPIES
from annotations.models import Run, Split
from annotations.queries.imports.earlier_splits import has_sealed_examples
from annotations.queries.projects.projects import splits_including_trash

# Sealed splits come first, so that the others can be checked against their new files.
SPLIT_ORDER = ("test", "dev", "train_dev", "train")


def splits_with_media_column(run: Run, split_name: str | None) -> list[Split]:
    """A split that was imported without media has no media column recorded, so guess it."""
    splits = run.splits.filter(name=split_name) if split_name else run.splits.all()
    with_media = []
    for split in sorted(splits, key=lambda split: SPLIT_ORDER.index(split.name)):
        if not split.media_column:
            rows = first_rows(split, split.inputs)
            cells = {name: rows[INPUT_PREFIX + name].to_pylist() for name in split.inputs}
            head = {name: [*filter(None, values)][:100] for name, values in cells.items()}
            column, kind = media_column_among(split.inputs, head)
            split.media_column, split.media_kind = column or "", kind or ""
        with_media += [split] if split.media_column else []
    if not with_media:
        raise Refused(f"No column of the run “{run.name}” holds paths of images or sounds.")
    return with_media


def splits_named_in_zip(upload: MediaZip, splits: list[Split]) -> list[Split]:
    """Refuse a file that several splits name, because splits often number their files alike."""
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
        for reference in filter(None, batch[column].unique().to_pylist()):
            with suppress(Unreadable):
                members.add(upload.find(reference))
    return members


def sealed_only_files(split: Split, copies: list[Split], still_sealed: set[int]) -> set[int]:
    """Return hashes of the files that only sealed examples have, which no open row may show.

    `still_sealed` holds the hashes of this split's own sealed files after the upload, because a
    file that the upload replaces never belonged to them. An example that another run seals, but
    this run has opened, may show its own file.
    """
    project = split.run.project
    others = {other.id: other for other in [*splits_including_trash(project.id), *copies]}
    own = load_hashes(others[split.id], project.salt)
    opened_ids = own.examples.exact_ids[own.open]
    sealed_files, open_files = set(), set(own.examples.media[own.open].tolist())
    for other in others.values():
        if not (other.media_column and has_sealed_examples(other)):
            continue
        hashed = load_hashes(other, project.salt)
        is_open = hashed.open
        if other.name == split.name:
            is_open = is_open | np.isin(hashed.examples.exact_ids, opened_ids)
        contents, counts = np.unique(hashed.examples.media[~is_open], return_counts=True)
        # A file that many examples have is a placeholder, and reveals nothing about them.
        distinctive = set(contents[counts <= MAX_COPIES].tolist())
        sealed_files |= distinctive & still_sealed if other.id == split.id else distinctive
        open_files.update(hashed.examples.media[is_open].tolist())
    return sealed_files - open_files
