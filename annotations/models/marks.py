"""Marks: the tags, opinions, verdicts and comments that people put on a sheet's rows."""

from django.db import models

from annotations.models.accounts import User
from annotations.models.projects import NAME_LENGTH, Category, Project
from annotations.models.sheets import Sheet


class Example(models.Model):
    """An example across all of a project's runs. `key` is its id in the user's file."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    split = models.CharField(max_length=16)
    key = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "split", "key"], name="one_example")
        ]


class Row(models.Model):
    """A sheet's row, created at its first edit. `position` is its place in the random order."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="rows", db_index=False)
    example = models.ForeignKey(Example, models.CASCADE, related_name="rows")
    position = models.PositiveIntegerField()
    label = models.TextField()
    reviewed = models.BooleanField(default=False)
    reviewed_by = models.ForeignKey(User, models.PROTECT, null=True)
    reviewed_at = models.DateTimeField(null=True)
    # The ids of the categories shown at the first review. A later review adds none.
    covers = models.JSONField(null=True)
    # Someone has seen the differing second opinions, and confirmed the tags.
    settled = models.BooleanField(default=False)
    # The name of the run that its marks were copied from, until someone reviews it here.
    carried_from = models.CharField(max_length=NAME_LENGTH, blank=True)
    revision = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sheet", "position"], name="one_row")]


class Cell(models.Model):
    """Whether a row belongs to a category: yes, no, or null for no answer."""

    class Origin(models.TextChoices):
        TYPED = "typed"
        IMPORTED = "imported"
        CARRIED = "carried"

    row = models.ForeignKey(Row, models.CASCADE, related_name="cells", db_index=False)
    category = models.ForeignKey(Category, models.CASCADE, related_name="cells")
    value = models.BooleanField(null=True)
    author = models.ForeignKey(User, models.PROTECT, null=True)
    origin = models.CharField(max_length=8, choices=Origin)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["row", "category"], name="one_cell")]


class Opinion(models.Model):
    """One person's blind tags for a row. They never change its cells.

    It is pending while `covers` is null. If `asked` is false, it is a copy of the original review,
    taken before its author could see the opinions that it is compared with.
    """

    row = models.ForeignKey(Row, models.CASCADE, related_name="opinions", db_index=False)
    author = models.ForeignKey(User, models.PROTECT)
    asked = models.BooleanField()
    tags = models.JSONField(default=list)
    covers = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["row", "author"], name="one_opinion")]


class Sighting(models.Model):
    """Someone has had this example's marks on screen, so they cannot give a blind opinion on it."""

    user = models.ForeignKey(User, models.CASCADE, db_index=False)
    example = models.ForeignKey(Example, models.CASCADE, related_name="sightings")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "example"], name="one_sighting")]


class Verdict(models.Model):
    """A judgement of whether a label is right. It applies in every run that has that label."""

    class Value(models.TextChoices):
        OK = "ok"
        MISLABELED = "mislabeled"
        NO_CLASS_FITS = "no_class_fits"
        AMBIGUOUS = "ambiguous"

    WRONG = (Value.MISLABELED, Value.NO_CLASS_FITS)

    example = models.ForeignKey(Example, models.CASCADE, related_name="verdicts")
    label = models.TextField()
    value = models.CharField(max_length=16, choices=Value)
    corrected_label = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True)


class Comment(models.Model):
    """The browser chooses `key`, so that a comment can be edited before it has been saved."""

    row = models.ForeignKey(Row, models.CASCADE, related_name="comments", db_index=False)
    key = models.CharField(max_length=40)
    author = models.ForeignKey(User, models.PROTECT, null=True)
    # Empty once withdrawn.
    text = models.TextField(blank=True)
    reply_to = models.CharField(max_length=40, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["row", "key"], name="one_comment")]
