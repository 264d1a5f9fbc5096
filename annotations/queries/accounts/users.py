from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from knox.models import AuthToken

from annotations.errors import Refused
from annotations.formats.values.storable import storable
from annotations.models import Membership, Project, Role, User


def stored_username(typed: str) -> str:
    """Return the username that matches when case is ignored, or the typed name if none does."""
    typed = storable(typed)
    if User.objects.filter(username=typed).exists():
        return typed
    # Compare in Python, since SQLite can ignore the case of ASCII letters only.
    names = User.objects.values_list("username", flat=True)
    return next((name for name in names if name.casefold() == typed.casefold()), typed)


def check_username_is_free(username: str, user: User) -> None:
    if User.objects.filter(username=stored_username(username)).exclude(id=user.id).exists():
        raise Refused(f"The username “{username}” is taken.")


def check_staff_remains_without(user: User) -> None:
    if not User.objects.filter(is_active=True, is_staff=True).exclude(id=user.id).exists():
        raise Refused("That is the only staff account. Make another one staff at /staff/ first.")


def account_named(username: str, active_only: bool = True) -> User:
    user = User.objects.filter(username=stored_username(username)).first()
    if user is None or (active_only and not user.is_active):
        raise Refused(f"There is no account named “{username}”.")
    return user


def tokens_of(user: User) -> QuerySet[AuthToken]:
    tokens: QuerySet[AuthToken] = AuthToken.objects.filter(user=user).order_by("created")
    return tokens


class ResetTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        """Include who owns the user's projects, so that a former owner's link stops working."""
        memberships = Membership.objects.filter(project__memberships__user=user)
        owners = memberships.filter(role=Role.OWNER, user__is_active=True)
        permissions = sorted(owners.values_list("project", "user")), user.is_staff, user.is_active
        return f"{super()._make_hash_value(user, timestamp)}{permissions}"


def reset_path(user: User) -> str:
    """Return a link that works for 24 hours, or until the password changes or the user signs in."""
    account = urlsafe_base64_encode(str(user.id).encode())
    return reverse("reset-password", args=[account, ResetTokens().make_token(user)])


def check_may_reset(project: Project, owner: User, member: User) -> None:
    """Membership is not enough, since an owner could add any account and then take it over."""
    owned = owner.memberships.filter(role=Role.OWNER).values("project")
    elsewhere = member.memberships.exclude(project__in=owned).exists()
    if member.invited_to_id != project.id or elsewhere or member.is_staff or member.is_superuser:
        raise Refused(
            f"Only whoever runs the server can reset the password of {member.username}, who was "
            "not invited here or also works in projects that you do not own."
        )
