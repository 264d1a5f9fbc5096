from django.db import models

from annotations.models.accounts import User
from annotations.models.projects import Project


class Analysis(models.Model):
    """What a worker found by reading whole splits. It can always be computed again.

    `subject` says what it is about, and `basis` sums up all that it was computed from.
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

    # Raise a kind's number when its figures change shape, and stored ones are computed again.
    LAYOUTS = dict.fromkeys(Kind.values, 1) | {Kind.PROFILE.value: 2}

    project = models.ForeignKey(Project, models.CASCADE, related_name="analyses", db_index=False)
    kind = models.CharField(max_length=16, choices=Kind)
    subject = models.CharField(max_length=64)
    basis = models.CharField(max_length=64)
    figures = models.JSONField(null=True)
    # Why there are no figures.
    refusal = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "kind", "subject"], name="one_analysis")
        ]


class Objective(models.Model):
    """What a project optimises and satisfices. The newest holds; the others are its log."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="objectives")
    optimise = models.JSONField()
    satisfice = models.JSONField()
    reason = models.TextField()
    user = models.ForeignKey(User, models.PROTECT)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
