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
    # Someone chose its errors by hand, so no random sample can be drawn from them.
    hand_picked = models.BooleanField(default=False)
    signed_off = models.BooleanField(default=False)
    # The positions of the rows whose proposed category someone has dismissed.
    dismissed = models.JSONField(default=list)
    # `carry_version` rises whenever an earlier run's marks change. `carried_version` is the value
    # that it had when those marks were last copied to this sheet.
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
    """Someone's cursor on a sheet, and the rows that are reserved for them (`holds`)."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, db_index=False)
    user = models.ForeignKey(User, models.CASCADE, db_index=False)
    position = models.PositiveIntegerField()
    column = models.TextField()
    holds = models.JSONField()
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sheet", "user"], name="one_presence")]


class Report(models.Model):
    """A sheet's cached statistics (`figures`).

    `basis` is the sum of the revisions of both of the split's sheets, since tags on the correct
    examples change the statistics too.
    """

    # The version of the format of `figures`. Raising it makes workers compute stored reports again.
    LAYOUT = 3

    sheet = models.OneToOneField(Sheet, models.CASCADE, related_name="report")
    revision = models.PositiveBigIntegerField()
    basis = models.PositiveBigIntegerField()
    layout = models.PositiveSmallIntegerField()
    figures = models.JSONField()


class SignOff(models.Model):
    """A snapshot of a sheet that an owner signed off. It is shown until the sheet is reopened."""

    sheet = models.OneToOneField(Sheet, models.CASCADE, related_name="sign_off")
    user = models.ForeignKey(User, models.PROTECT)
    note = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    # Unlike a report, these cannot be computed again, so a new format needs a migration.
    figures = models.JSONField()
    categories = models.JSONField()
    marks = models.JSONField()
    # The run's diagnosis, for the downloadable report: see `actions.findings.sign_off`.
    diagnosis = models.JSONField(null=True)
