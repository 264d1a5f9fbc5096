"""Measuring human level: people label examples without seeing label or prediction."""

from django.db import models

from annotations.models.accounts import User
from annotations.models.projects import Project
from annotations.models.runs import Split


class Trial(models.Model):
    """A random sample of all eyeball examples. Its answers are kept if the run is deleted."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="trials")
    source = models.ForeignKey(Split, models.SET_NULL, null=True)
    # For each example: its id, its label, the inputs to show and where its media is stored.
    items = models.JSONField()
    size = models.PositiveIntegerField()

    class Meta:
        ordering = ["id"]


class TrialAnswer(models.Model):
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="answers", db_index=False)
    user = models.ForeignKey(User, models.PROTECT)
    position = models.PositiveIntegerField()
    answer = models.TextField(blank=True)
    wrong = models.BooleanField()
    # The user had already seen this example's label in a sheet.
    seen = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["trial", "user", "position"], name="one_trial_answer")
        ]
