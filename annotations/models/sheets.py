from django.db import models

from annotations.models.accounts import User
from annotations.models.projects import Project
from annotations.models.runs import Split


class Sheet(models.Model):
    """A split's open errors, or its correct examples. The first `sample` rows are the sample."""

    class Kind(models.TextChoices):
        ERRORS = "errors"
        CORRECT = "correct"

    project = models.ForeignKey(Project, models.CASCADE, related_name="sheets")
    split = models.ForeignKey(Split, models.CASCADE, related_name="sheets")
    kind = models.CharField(max_length=8, choices=Kind)
    size = models.PositiveIntegerField()
    sample = models.PositiveIntegerField()
    revision = models.PositiveBigIntegerField(default=1)
    note = models.TextField(blank=True)
    # Its errors were chosen by someone, so it has no sample and none can be drawn.
    hand_picked = models.BooleanField(default=False)
    signed_off = models.BooleanField(default=False)
    # The positions in proposed categories that someone has dismissed.
    dismissed = models.JSONField(default=list)
    # The first rises whenever an earlier run's marks change. The second is the value that it had
    # when those marks were last carried here.
    carry_version = models.PositiveBigIntegerField(default=1)
    carried_version = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["split", "kind"], name="one_sheet_a_kind")]

    @property
    def carry_is_due(self) -> bool:
        return self.carried_version < self.carry_version and not self.signed_off


class Change(models.Model):
    """One entry of a sheet's log. `after` has the form of an edit, and `before` undoes it."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="changes", db_index=False)
    revision = models.PositiveBigIntegerField()
    row = models.ForeignKey("Row", models.CASCADE, null=True, related_name="changes")
    author = models.ForeignKey(User, models.PROTECT, null=True)
    before = models.JSONField(default=dict)
    after = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["sheet", "revision"], name="changes_since")]


class Receipt(models.Model):
    """Proof that a batch of edits was applied, so that sending it again does nothing."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, db_index=False)
    author = models.ForeignKey(User, models.CASCADE, db_index=False)
    key = models.CharField(max_length=100)
    checksum = models.PositiveBigIntegerField()
    revision = models.PositiveBigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sheet", "author", "key"], name="one_receipt")
        ]


class Presence(models.Model):
    """Where someone is on a sheet, and the positions kept for them, until it expires."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, db_index=False)
    user = models.ForeignKey(User, models.CASCADE, db_index=False)
    position = models.PositiveIntegerField()
    column = models.TextField()
    holds = models.JSONField()
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sheet", "user"], name="one_presence")]


class Report(models.Model):
    """`basis` sums the revisions of the split's sheets, since controls change the figures too."""

    # Raise it when the figures change shape, and stored reports are computed again.
    LAYOUT = 3

    sheet = models.OneToOneField(Sheet, models.CASCADE, related_name="report")
    revision = models.PositiveBigIntegerField()
    basis = models.PositiveBigIntegerField()
    layout = models.PositiveSmallIntegerField()
    figures = models.JSONField()


class SignOff(models.Model):
    """A sheet as it was when an owner froze it. Reads come from this until it is reopened."""

    sheet = models.OneToOneField(Sheet, models.CASCADE, related_name="sign_off")
    user = models.ForeignKey(User, models.PROTECT)
    note = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    # Unlike a report, these cannot be computed again: a new layout needs a migration.
    figures = models.JSONField()
    categories = models.JSONField()
    marks = models.JSONField()
    # The run's diagnosis, for the report to hand on. See `actions.sign_off.complete_diagnosis`.
    diagnosis = models.JSONField(null=True)
