from typing import TYPE_CHECKING

from django.db import models

from annotations.models.accounts import User
from annotations.models.projects import NAME_LENGTH, Project

if TYPE_CHECKING:
    from annotations.task_kinds.base import TaskKind


class Run(models.Model):
    """One model's predictions. It has no splits until its first import has finished."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    name = models.CharField(max_length=NAME_LENGTH)
    # The user's own metrics by name, such as latency or model size.
    figures = models.JSONField(default=dict)
    # Error rates entered by hand, for splits without predictions and for pipeline stages.
    typed_errors = models.JSONField(default=dict)
    curve = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_run_name")]


class Split(models.Model):
    """The counts of one imported split, and the folder that holds its examples."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="splits")
    name = models.CharField(max_length=16)
    folder = models.CharField(max_length=64)
    # A hash of the uploaded file and the options, to recognise a repeated import.
    fingerprint = models.CharField(max_length=64)
    # A hash of the ids and labels, to recognise the same examples under another model.
    digest = models.CharField(max_length=16)

    # Null for a file of errors only, until the user gives the size.
    examples = models.PositiveIntegerField(null=True)
    errors = models.PositiveIntegerField()
    # The part that people may look at: eyeball in dev, all of train, none of test.
    open_examples = models.PositiveIntegerField()
    open_errors = models.PositiveIntegerField()
    # The fraction that dev was split with. Null in other splits, and in those stored by 0.1.0.
    eyeball_fraction = models.FloatField(null=True)
    # How many examples that earlier imports sealed are still sealed, and how many this one opened.
    kept_sealed = models.PositiveIntegerField(default=0)
    unsealed = models.PositiveIntegerField(default=0)
    errors_only = models.BooleanField()
    stated_error_rate = models.FloatField(null=True)
    # The file itself says which examples are eyeball and which are blackbox.
    states_sides = models.BooleanField()
    # The file has no id column, so row numbers serve as ids.
    numbered_rows = models.BooleanField()
    class_count = models.PositiveIntegerField()

    # The model's name, if the file held several models' predictions.
    model = models.CharField(max_length=NAME_LENGTH, blank=True)
    task = models.CharField(max_length=16)
    rule = models.JSONField()
    inputs = models.JSONField()
    typed_inputs = models.JSONField()
    media_column = models.TextField(blank=True)
    media_kind = models.CharField(max_length=8, blank=True)
    media_origins = models.JSONField(default=list)
    # A worker has stored the brightness, duration and the like of its open media.
    measured = models.BooleanField(default=False)
    notes = models.JSONField()

    # The counts with corrected labels, and the project's `labels_revision` when they were computed.
    corrected = models.JSONField(default=dict)
    corrected_at = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "name"], name="one_split_name")]

    @property
    def task_kind(self) -> "TaskKind":
        # Imported here, because task kinds load Arrow, which would slow down every command.
        from annotations.task_kinds.registry import TASK_KINDS

        return TASK_KINDS[self.task](**self.rule)

    @property
    def implies_corrections(self) -> bool:
        """Whether a mislabeled example's right label is known without anyone typing it."""
        return self.task_kind.implies_corrections(self.class_count)


class Reveal(models.Model):
    """An owner's look at a run's test metrics. It is still counted after the run is deleted."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="reveals")
    run = models.OneToOneField(Run, models.SET_NULL, null=True, related_name="reveal")
    user = models.ForeignKey(User, models.PROTECT)
    created_at = models.DateTimeField(auto_now_add=True)
