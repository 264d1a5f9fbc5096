from django.db import models
from django.utils import timezone

from annotations.models.projects import Project
from annotations.models.runs import Run
from annotations.models.sheets import Sheet


class Job(models.Model):
    """A piece of background work, with its state. A Celery message carries only its id."""

    class Kind(models.TextChoices):
        IMPORT = "import"
        PREVIEW = "preview"
        THUMBNAILS = "thumbnails"
        REPORT = "report"
        RESCORE = "rescore"
        AUDIT = "audit"
        CARRY = "carry"
        ANALYSIS = "analysis"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    # Each lane is a queue with its own worker, so that an import never delays a sheet's totals.
    LANES = {"reports": {Kind.REPORT}, "bulk": {*Kind} - {Kind.REPORT}}
    # Jobs that start by themselves, without anyone asking.
    ROUTINE_KINDS = (Kind.REPORT, Kind.THUMBNAILS, Kind.CARRY, Kind.ANALYSIS)
    UNFINISHED = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=16, choices=Kind)
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED, db_index=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="jobs")
    sheet = models.ForeignKey(Sheet, models.CASCADE, null=True, related_name="jobs")
    arguments = models.JSONField(default=dict)
    result = models.JSONField(null=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    # When it was queued, started or finished, whichever came last.
    touched_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["sheet", "kind"], condition=models.Q(state="queued"), name="one_job_waiting"
            )
        ]

    @property
    def lane(self) -> str:
        return self.lane_of(self.kind)

    @classmethod
    def lane_of(cls, kind: str) -> str:
        return next(lane for lane, kinds in cls.LANES.items() if kind in kinds)
