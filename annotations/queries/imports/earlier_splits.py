"""What a project's earlier imports mean for the next one."""

from annotations.errors import Refused
from annotations.importing.model_predictions import ModelPredictions
from annotations.models import Project, Split
from annotations.queries.projects.projects import has_marks, splits_including_trash
from annotations.stats.splitting import eyeball_fraction


def dev_and_test_splits(project: Project) -> list[Split]:
    """Return the splits that decide what is sealed, oldest first. The project may be unsaved."""
    splits = splits_including_trash(project.pk or 0)
    return list(splits.filter(name__in=["dev", "test"]).order_by("id"))


def stored_row_count(split: Split) -> int:
    return split.errors if split.errors_only else split.examples or 0


def has_sealed_examples(split: Split) -> bool:
    return split.open_examples < stored_row_count(split)


def next_eyeball_fraction(project: Project, model: ModelPredictions) -> float | None:
    """Return the fraction after this import. It is None until a whole dev split is imported."""
    current, requested = project.eyeball_fraction, model.options.eyeball
    dev = model.predictions.splits.get("dev")
    if dev is None or (wrong := model.predictions.wrong[dev]).all():
        return current
    if requested is None:
        return current or eyeball_fraction(int(wrong.sum()))
    if current and requested < current and has_marks(project.id):
        raise Refused(
            f"People have tagged this project's eyeball part, which is {current:.4g} of dev, so it "
            "can only grow. Leave out the eyeball option, or give a larger fraction."
        )
    return requested
