"""Refuse a split that does not fit the project's earlier splits."""

import pyarrow.compute as pc

from annotations.analyses.imports.stored_hashes import load_hashes
from annotations.errors import Refused
from annotations.importing.matching import labels_agree, match_examples
from annotations.importing.model_predictions import ModelPredictions
from annotations.importing.predictions import Predictions
from annotations.importing.sealing import Sides
from annotations.models import Project, Split
from annotations.store import tables


def check_split(model: ModelPredictions, split: Split, sides: Sides, project: Project) -> None:
    if project.pk is None:
        return
    assumed_dev = not (model.options.split or model.predictions.columns.split)
    earlier = Split.objects.filter(run__project=project)
    known_as = set(earlier.filter(digest=split.digest).values_list("name", flat=True))
    if assumed_dev and known_as and split.name not in known_as:
        raise Refused(
            f"These ids and labels are the project's {min(known_as)} examples, not its dev ones. "
            "Say which split the file holds with the split option, and name its run."
        )
    numbered = earlier.filter(name=split.name, numbered_rows=True).order_by("id").last()
    if split.numbered_rows and numbered and not _same_order(model, split, numbered, project):
        raise Refused(
            "This file has no id column, and its rows are not those of the project's earlier run "
            "in the same order, so they cannot be matched. Add an id column to both files."
        )
    if sides.unrecognisable:
        raise Refused(
            "This project has a blackbox, and Eyeball cannot tell which of these errors are in "
            "it: the file has neither the ids nor the inputs of the project's dev examples. Add "
            "either to the file or, to show its rows anyway, set the unseal option to blackbox."
        )
    if assumed_dev and sides.from_test.any():
        raise Refused(
            f"{sides.from_test.sum():,} of these examples are in the project's test split, and "
            "would count in dev's error. Leave them out or, if that is what you want, set the "
            "split option to dev."
        )
    if assumed_dev:
        _check_shares_ids_with_dev(model.predictions, split, project)


def _same_order(model: ModelPredictions, split: Split, earlier: Split, project: Project) -> bool:
    """Whether each row number means the same example, even if a few labels were corrected."""
    if split.digest == earlier.digest:
        return True
    old = load_hashes(earlier, project.salt)
    new = model.split_hashes(split.name)
    match = match_examples(old.examples, old.open, new)
    matched = match.rows >= 0
    return bool(
        len(new) == len(old.examples)
        and matched.mean() > 0.5
        and (match.rows == match.same_id)[matched].all()
        and labels_agree(old.examples, new, match.rows)
    )


def _check_shares_ids_with_dev(predictions: Predictions, split: Split, project: Project) -> None:
    """A train file that is mistaken for dev would replace the project's error rate."""
    devs = Split.objects.filter(run__project=project, name="dev", errors_only=False)
    if split.errors_only or devs.filter(digest=split.digest).exists():
        return
    folders = devs.filter(open_examples__gt=0).order_by("-id").values_list("folder", flat=True)
    open_ids = (tables.open_rows(folder, ["example"])["example"] for folder in folders)
    if folders and not any(pc.any(pc.is_in(predictions.ids, ids)).as_py() for ids in open_ids):
        raise Refused(
            "None of these ids is in the project's dev set. Say which split the file holds with "
            "the split option: dev, if it really is a new dev set."
        )
