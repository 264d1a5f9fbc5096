from django.db import models

from annotations.models.accounts import User
from annotations.models.projects import Project


class Analysis(models.Model):
    """A cached result that a worker computed from whole splits. It can always be computed again.

    `subject` has the splits' ids, `basis` a hash of the inputs, and `figures` the result.
    """

    class Kind(models.TextChoices):
        COMPARISON = "comparison"
        LEADERBOARD = "leaderboard"
        LOSSES = "losses"
        PROFILE = "profile"
        MEASURES = "measures"
        EXPLORATION = "exploration"
        ERROR_VECTORS = "error_vectors"
        CORRECT_VECTORS = "correct_vectors"
        NOTES = "notes"
        DATA_CHECKS = "data_checks"

    # Raise a kind's number when its result changes shape. Stored results are then computed again.
    VERSIONS = dict.fromkeys(Kind.values, 1) | {"profile": 3, "comparison": 2, "leaderboard": 2}

    project = models.ForeignKey(Project, models.CASCADE, related_name="analyses", db_index=False)
    kind = models.CharField(max_length=16, choices=Kind)
    subject = models.CharField(max_length=64)
    basis = models.CharField(max_length=64)
    figures = models.JSONField(null=True)
    # Why the result could not be computed.
    refusal = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "kind", "subject"], name="one_analysis")
        ]


class Objective(models.Model):
    """A project's metric and thresholds. The newest row applies, and the older ones are its log."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="objectives")
    optimise = models.JSONField()
    satisfice = models.JSONField()
    reason = models.TextField()
    user = models.ForeignKey(User, models.PROTECT)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
