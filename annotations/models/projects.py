import secrets
from datetime import timedelta

from django.db import models

from annotations.models.accounts import SecretLink, User

NAME_LENGTH = 100
TRASH_RETENTION = timedelta(days=30)


def new_salt() -> str:
    return secrets.token_urlsafe(12)


class Role(models.TextChoices):
    """In rising order: each role may do everything that the earlier ones may."""

    VIEWER = "viewer"
    ANNOTATOR = "annotator"
    OWNER = "owner"


class Project(models.Model):
    name = models.CharField(max_length=NAME_LENGTH)
    # Hashed with each example's id to assign it to eyeball or blackbox.
    salt = models.CharField(max_length=16, default=new_salt)
    eyeball_fraction = models.FloatField(null=True)
    # The columns and options of its last import, for the next to reuse.
    import_choices = models.JSONField(default=dict)
    # Web hosts that members' browsers may load media from, as scheme://host:port.
    allowed_origins = models.JSONField(default=list)
    # Rises with each change to the approved corrections.
    labels_revision = models.PositiveIntegerField(default=0)
    # The inputs that owners have entered for the diagnosis: see `actions.diagnose`.
    human_levels = models.JSONField(default=list)
    target = models.FloatField(null=True)
    class_mix = models.JSONField(default=dict)
    pipeline = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True)
    # Set on a hidden project that holds a run in that project's trash: `actions.projects.trash`.
    bin_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name


class Event(models.Model):
    """An entry in the project's activity log, which records owners' decisions."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="events")
    user = models.ForeignKey(User, models.PROTECT)
    what = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]


class Invitation(SecretLink):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=16, choices=Role)
    created_by = models.ForeignKey(User, models.CASCADE)
    # Whoever joins is asked for second opinions on this share of that sheet's sample.
    opinions_sheet = models.ForeignKey("Sheet", models.SET_NULL, null=True, related_name="+")
    opinions_share = models.FloatField(default=0)


class Category(models.Model):
    """A column of tags. It is archived or merged but never deleted, so its cells are kept."""

    class Group(models.TextChoices):
        """An error has exactly one of a group's categories."""

        STAGE = "stage"
        SEARCH = "search"

    COLOURS = ("blue", "green", "purple", "teal", "pink", "olive", "red", "grey")

    project = models.ForeignKey(Project, models.CASCADE, related_name="categories")
    name = models.CharField(max_length=NAME_LENGTH)
    definition = models.TextField(blank=True)
    idea = models.TextField(blank=True)
    effort_days = models.FloatField(null=True)
    colour = models.CharField(max_length=8)
    group = models.CharField(max_length=8, choices=Group, blank=True)
    # Conditions that tag rows automatically: see `queries.sheets.rules`.
    rule = models.JSONField(null=True)
    archived = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    # The merge widened the other category's meaning, so a no for this one does not count there.
    widened = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
