"""Cleaning labels: corrections, and audits of the sealed parts."""

from django.db import models

from annotations.models.accounts import User
from annotations.models.projects import Project
from annotations.models.runs import Split


class Audit(models.Model):
    """A random sample of blackbox or test, copied out with only its inputs and labels."""

    # Fewer corrections change no error count, since the change would reveal sealed predictions.
    MIN_CORRECTIONS_TO_SCORE = 5

    project = models.ForeignKey(Project, models.CASCADE, related_name="audits")
    source = models.ForeignKey(Split, models.SET_NULL, null=True)
    split = models.CharField(max_length=16)
    size = models.PositiveIntegerField()
    folder = models.CharField(max_length=64)
    media_kind = models.CharField(max_length=8, blank=True)
    opened_by = models.ForeignKey(User, models.PROTECT)
    created_at = models.DateTimeField(auto_now_add=True)
    # Answers are final once its corrections have been applied: see `actions.labels.audits`.
    closed = models.BooleanField(default=False)

    @property
    def part(self) -> str:
        return "blackbox" if self.split == "dev" else self.split


class AuditItem(models.Model):
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="items", db_index=False)
    position = models.PositiveIntegerField()
    example = models.TextField()
    label = models.TextField()
    inputs = models.JSONField()
    media_type = models.CharField(max_length=32, blank=True)
    verdict = models.CharField(max_length=16, blank=True)
    corrected_label = models.TextField(blank=True)
    why = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["audit", "position"], name="one_audit_item")]


class Correction(models.Model):
    """An owner's decision on a proposed label. The imported files are never changed."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="corrections")
    # Set for a sealed example, whose id only that audit may show.
    audit = models.ForeignKey(Audit, models.CASCADE, null=True, related_name="corrections")
    split = models.CharField(max_length=16)
    example = models.TextField()
    old_label = models.TextField()
    new_label = models.TextField()
    why = models.TextField(blank=True)
    proposed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decided_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    approved = models.BooleanField()

    class Meta:
        ordering = ["id"]
