"""Find the project that a file belongs to, when the import names none."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from annotations import access
from annotations.actions.import_reading import ReadModel, read_models
from annotations.actions.sealing import sealing_splits
from annotations.actions.split_hashes import hashed_split
from annotations.errors import Refused
from annotations.formats.matching import labels_agree, match_examples
from annotations.formats.options import ImportOptions
from annotations.formats.table import Table
from annotations.models import Project, Role, Split, User
from annotations.queries.projects import project_with_examples

# Unrelated data sets also have a few texts in common.
SHARE_WORTH_ASKING = 0.02


@dataclass(frozen=True)
class _Overlap:
    """`share` is of the file or of the project's split, whichever is smaller."""

    project: Project
    examples: int
    share: float
    same_labels: bool
    some_sealed: bool

    @property
    def is_most(self) -> bool:
        return self.share > 0.5 and self.same_labels


def read_for_any(table: Table, options: ImportOptions, user: User, media: Path) -> list[ReadModel]:
    """Reuse a project's choices if the file has its columns, and proves to be its examples."""
    for project in access.projects_of(user):
        choices = project.import_choices
        if choices.get("columns") == table.names and choices["options"]:
            with suppress(Refused):
                read = read_models(table, options, project, media)
                same = Split.objects.filter(
                    run__project=project, digest__in=read[0].digests.values()
                )
                if same.exists() or any(each.is_most for each in _overlaps(project, read[0])):
                    return read
    return read_models(table, options, None, media)


def project_sharing_examples(user: User, read: ReadModel) -> Project | None:
    """A new project would split the examples anew and show sealed ones, so in doubt this asks.

    It looks at the user's own projects only.
    """
    if identical := project_with_examples(user, read.digests):
        return identical
    overlaps = [each for project in access.projects_of(user) for each in _overlaps(project, read)]
    overlaps.sort(key=lambda each: -each.examples)
    for each in overlaps:
        if each.is_most and _owns(user, each.project):
            return each.project
    for each in overlaps:
        if each.some_sealed and each.share >= SHARE_WORTH_ASKING:
            name = each.project.name
            join = (
                f"Add --project “{name}” to keep them sealed"
                if _owns(user, each.project)
                else "Ask one of its owners to import the file there"
            )
            raise Refused(
                f"{each.examples:,} of these examples are also in the project “{name}”"
                f"{'' if each.same_labels else ', with other labels'}. A new project would show "
                f"some that are sealed there. {join}, or give --project a new name to start a "
                "separate project."
            )
    return None


def _overlaps(project: Project, read: ReadModel) -> list[_Overlap]:
    latest = {(split.name, split.digest): split for split in sealing_splits(project)}
    overlaps = []
    for split in latest.values():
        stored = hashed_split(split, project.salt)
        for rows in read.predictions.splits.values():
            examples = read.hashes().only(rows)
            found = match_examples(stored.examples, stored.open, examples).rows
            shared = np.unique(found[found >= 0])
            overlaps.append(
                _Overlap(
                    project,
                    len(shared),
                    len(shared) / min(len(examples), len(stored.examples)),
                    labels_agree(stored.examples, examples, found),
                    not stored.open[shared].all(),
                )
            )
    return overlaps


def _owns(user: User, project: Project) -> bool:
    return access.role_in(user, project.id) == Role.OWNER
