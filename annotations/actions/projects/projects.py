import secrets
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from annotations import access
from annotations.actions.accounts.users import create_account
from annotations.actions.locks import writing
from annotations.actions.projects.events import log_event
from annotations.actions.projects.names import clean_name
from annotations.actions.sheets import opinions
from annotations.errors import NotFound, Refused
from annotations.formats.media.files import url_origin
from annotations.models import Invitation, Membership, Project, Role, Sheet, Split, User

INVITATION_LIFETIME = timedelta(days=7)


def create_project(owner: User, name: str) -> Project:
    return save_project(owner, Project(name=name))


def create_or_reuse_project(owner: User, name: str) -> Project:
    """Reuse the owner's empty project of that name, so that a double click creates only one."""
    with writing():
        # There is no project to lock yet, so lock the owner's row.
        User.objects.select_for_update(no_key=True).get(id=owner.id)
        as_owner = owner.memberships.filter(role=Role.OWNER)
        owned = access.projects_of(owner).filter(memberships__in=as_owner)
        empty = owned.filter(name=clean_name(name, "project"), runs=None)
        return empty.first() or create_project(owner, name)


def save_project(owner: User, project: Project) -> Project:
    project.name = clean_name(project.name, "project")
    with writing():
        project.save()
        Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    return project


def rename_project(project: Project, name: str) -> None:
    project.name = clean_name(name, "project")
    with writing(project.id):
        project.save(update_fields=["name"])


def allow_origins(project: Project, owner: User, origins: list[str]) -> None:
    """Set the hosts that members' browsers may load media from. The server never fetches media."""
    for origin in origins:
        if url_origin(f"{origin}/") != origin:
            raise Refused(f"“{origin}” is not a host such as https://images.example.com.")
    project.allowed_origins = sorted(set(origins))
    with writing(project.id):
        project.save(update_fields=["allowed_origins"])
        log_event(project.id, owner, f"allowed media from: {', '.join(origins) or 'no other host'}")


def grow_eyeball(project: Project, owner: User, fraction: float) -> None:
    """Raise the eyeball fraction for runs imported from now on. Stored splits do not change."""
    with writing(project.id):
        project.refresh_from_db(fields=["eyeball_fraction"])
        if Split.objects.filter(run__project=project, states_sides=True).exists():
            raise Refused(
                "This project's files say which examples are eyeball. Move them there, and import "
                "the file with the unseal option set to blackbox."
            )
        if not (project.eyeball_fraction or 1) < fraction <= 1:
            raise Refused(
                f"The eyeball part is {100 * (project.eyeball_fraction or 1):.3g}% of dev, and can "
                "only grow, up to 100%."
            )
        project.eyeball_fraction = fraction
        project.save(update_fields=["eyeball_fraction"])
        log_event(project.id, owner, f"made the eyeball part {100 * fraction:.3g}% of dev")


def set_member(project: Project, owner: User, user: User, role: Role) -> int:
    """Add a member or change their role, and return how many opinion requests were withdrawn.

    Requests are withdrawn from a viewer, who cannot give second opinions.
    """
    with writing(project.id):
        old = project.memberships.filter(user=user).values_list("role", flat=True).first()
        _set_role(project, user, role)
        if old is None:
            log_event(project.id, owner, f"added {user.username} with the role {role}")
        elif old != role:
            change = f"changed the role of {user.username} from {old} to {role}"
            log_event(project.id, owner, change)
        return opinions.withdraw_all_requests(project.id, owner, user) if role == Role.VIEWER else 0


def _set_role(project: Project, user: User, role: Role) -> None:
    project.memberships.update_or_create(user=user, defaults={"role": role})
    _check_an_owner_remains(project)


def hand_over(project: Project, owner: User, new_owner: User) -> None:
    """Make another account an owner. The old owner becomes an annotator."""
    if new_owner == owner:
        raise Refused("Choose another account to hand the project over to.")
    with writing(project.id):
        _set_role(project, new_owner, Role.OWNER)
        _set_role(project, owner, Role.ANNOTATOR)
        log_event(project.id, owner, f"handed the project over to {new_owner.username}")


def hand_over_all(owner: User, new_owner: User) -> list[str]:
    """Hand over every project that the owner has, and return the projects' names."""
    owned = list(Project.objects.filter(memberships__user=owner, memberships__role=Role.OWNER))
    for project in owned:
        hand_over(project, owner, new_owner)
    return [project.name for project in owned]


def remove_member(project: Project, owner: User, user: User) -> tuple[int, int]:
    """Remove a member, and return the numbers of invitations and opinion requests cancelled.

    Their tags and comments are kept. All open invitations are cancelled, since the removed person
    might hold one of the links.
    """
    with writing(project.id):
        cancelled = access.invitations_to(project).count()
        if not project.memberships.filter(user=user).delete()[0]:
            raise Refused(f"{user.username} is not a member of this project.")
        project.invitations.all().delete()
        _check_an_owner_remains(project)
        log_event(project.id, owner, f"removed {user.username} from the project")
        return cancelled, opinions.withdraw_all_requests(project.id, owner, user)


def invite(project: Project, inviter: User, role: Role) -> tuple[Invitation, str]:
    """Create an invitation that one person can use, and return it with its link's secret."""
    secret = secrets.token_urlsafe(32)
    with writing(project.id):
        invitation = project.invitations.create(
            role=role,
            created_by=inviter,
            digest=Invitation.digest_of(secret),
            expires_at=timezone.now() + INVITATION_LIFETIME,
        )
    return invitation, secret


def invite_for_opinions(sheet: Sheet, inviter: User, share: float) -> tuple[Invitation, str]:
    """Invite an annotator, who is asked for second opinions before they can see any tag."""
    with writing(sheet.project_id):
        opinions.check_can_ask(sheet)
        invitation, secret = invite(sheet.project, inviter, Role.ANNOTATOR)
        invitation.opinions_sheet, invitation.opinions_share = sheet, share
        invitation.save(update_fields=["opinions_sheet", "opinions_share"])
    return invitation, secret


def cancel_invitation(invitation: Invitation) -> None:
    with writing(invitation.project_id):
        invitation.delete()


def accept_invitation(invitation: Invitation, user: User) -> None:
    """Add the user to the project. A member keeps their role, and does not use up the link."""
    with writing(invitation.project_id):
        _, joined = Membership.objects.get_or_create(
            project_id=invitation.project_id, user=user, defaults={"role": invitation.role}
        )
        if joined and not Invitation.objects.filter(id=invitation.id).delete()[0]:
            raise NotFound("This invitation has been used. Ask for a new link.")
        if joined and (sheet := invitation.opinions_sheet):
            # The sheet may since have been signed off or deleted, which is no reason not to join.
            with suppress(Refused):
                opinions.ask_for_opinions(
                    sheet, invitation.created_by, user, invitation.opinions_share
                )


def join_with_new_account(invitation: Invitation, username: str, password: str) -> User:
    # Outside the project's lock, since hashing the password takes a third of a second.
    user = create_account(username, password, invitation.project)
    try:
        accept_invitation(invitation, user)
    except NotFound:
        user.delete()
        raise
    return user


def _check_an_owner_remains(project: Project) -> None:
    if not project.memberships.filter(role=Role.OWNER, user__is_active=True).exists():
        raise Refused("A project needs an owner. Make someone else an owner first.")
