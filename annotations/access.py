"""The only way from an id in a request to an object. Outsiders get 404, and a low role 403."""

from typing import TypeVar

from django.db.models import F, Model, Q, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from annotations import models
from annotations.errors import Forbidden, NotFound
from annotations.models import Role, User

ProjectPart = TypeVar("ProjectPart", bound=Model)
# Sent with a sheet that is about to be read but lacks changes from earlier runs. It is a signal
# because the receiver writes, and so belongs to `actions`. `apps` connects the two.
carry_needed = Signal()


def get_project(user: User, project_id: int, role: Role) -> models.Project:
    return _fetch(models.Project.objects.all(), user, project_id, role)


def get_run(user: User, run_id: int, role: Role) -> models.Run:
    run = _fetch(models.Run.objects.select_related("project"), user, run_id, role)
    _bring_up_to_date(run.id)
    return run


def get_sheet(user: User, sheet_id: int, role: Role) -> models.Sheet:
    sheets = models.Sheet.objects.select_related("split")
    sheet = _fetch(sheets, user, sheet_id, role)
    if sheet.carry_is_due:
        # All of the run's, since its controls feed this sheet's report.
        _bring_up_to_date(sheet.split.run_id)
        return _fetch(sheets, user, sheet_id, role)
    return sheet


def _bring_up_to_date(run_id: int) -> None:
    for sheet in models.Sheet.objects.filter(split__run=run_id):
        if sheet.carry_is_due:
            carry_needed.send(models.Sheet, sheet=sheet)


def get_category(user: User, category_id: int, role: Role) -> models.Category:
    return _fetch(models.Category.objects.all(), user, category_id, role)


def get_audit(user: User, audit_id: int) -> models.Audit:
    return _fetch(models.Audit.objects.all(), user, audit_id, Role.OWNER)


def get_trial(user: User, trial_id: int, role: Role) -> models.Trial:
    return _fetch(models.Trial.objects.select_related("source__run__project"), user, trial_id, role)


def get_correction(user: User, correction_id: int) -> models.Correction:
    """Not one from an audit: those are undone all together."""
    return _fetch(models.Correction.objects.filter(audit=None), user, correction_id, Role.OWNER)


def get_job(user: User, job_id: int) -> models.Job:
    """An import's message and a preview can quote any row of the file, so they are for owners."""
    job = _fetch(models.Job.objects.all(), user, job_id, Role.VIEWER)
    if (job.result or job.error) and role_in(user, job.project_id) != Role.OWNER:
        job.result, job.error = None, job.error and "It failed. An owner can see why."
    return job


def get_sign_in_link(secret: str) -> models.SignInLink:
    valid = models.SignInLink.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)
    link = valid.filter(digest=models.SignInLink.digest_of(secret)).select_related("user").first()
    if link is None:
        raise NotFound(
            "This sign-in link has been used or has expired. Run “eyeball link” for a new one."
        )
    return link


def get_invitation(secret: str) -> models.Invitation:
    invitation = _open_invitations().filter(digest=models.Invitation.digest_of(secret)).first()
    if invitation is None:
        raise NotFound(
            "This invitation has been used or cancelled, or has expired. Ask for a new link."
        )
    return invitation


def get_own_invitation(user: User, invitation_id: int) -> models.Invitation:
    """One to a project that the user owns."""
    return _fetch(models.Invitation.objects.all(), user, invitation_id, Role.OWNER)


def invitations_to(project: models.Project) -> QuerySet[models.Invitation]:
    return _open_invitations().filter(project=project).order_by("id")


def _open_invitations() -> QuerySet[models.Invitation]:
    """An invitation is valid only while the inviter is an owner."""
    return models.Invitation.objects.select_related("project", "created_by").filter(
        expires_at__gt=timezone.now(),
        project__deleted_at=None,
        project__memberships__user=F("created_by"),
        project__memberships__role=Role.OWNER,
        created_by__is_active=True,
    )


def projects_of(user: User) -> QuerySet[models.Project]:
    return models.Project.objects.filter(memberships__user=user, deleted_at=None).order_by("-id")


def deleted_of(user: User) -> QuerySet[models.Project]:
    """The projects, and the holders of runs, that the user can bring back."""
    owned = user.memberships.filter(role=Role.OWNER).values("project")
    ours = Q(id__in=owned) | Q(bin_of__in=owned, bin_of__deleted_at=None)
    return models.Project.objects.filter(ours, deleted_at__isnull=False).order_by("-deleted_at")


def get_deleted(user: User, deleted_id: int) -> models.Project:
    for deleted in deleted_of(user).filter(id=deleted_id):
        return deleted
    raise NotFound("You have no such deleted project or run.")


def role_in(user: User, project_id: int) -> Role:
    return Role(user.memberships.get(project_id=project_id).role)


def _fetch(objects: QuerySet[ProjectPart], user: User, pk: int, needed: Role) -> ProjectPart:
    project = "" if objects.model is models.Project else "project__"
    membership = f"{project}memberships"
    mine = objects.filter(pk=pk, **{f"{membership}__user": user, f"{project}deleted_at": None})
    instance: ProjectPart
    for instance in mine.annotate(role_held=F(f"{membership}__role")).order_by():  # type: ignore[assignment]
        held = vars(instance)["role_held"]
        if Role.values.index(held) < Role.values.index(needed):
            raise Forbidden(f"This needs the {needed} role, and yours is {held}. Ask an owner.")
        return instance
    raise NotFound(f"There is no {objects.model._meta.verbose_name} {pk} in your projects.")
