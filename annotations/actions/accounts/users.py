"""Create and change accounts, and their sign-in links and API tokens."""

import secrets
from datetime import timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.utils import timezone
from knox.models import AuthToken

from annotations.actions.locks import writing
from annotations.errors import NotFound, Refused
from annotations.models import Project, SignInLink, User
from annotations.queries.accounts.users import (
    check_staff_remains_without,
    check_username_is_free,
    stored_username,
)

FIRST_USERNAME = "admin"
SIGN_IN_LINK_LIFETIME = timedelta(hours=24)


def create_account(
    username: str, password: str | None = None, invited_to: Project | None = None
) -> User:
    """Without a password, the account can be used only through links and tokens."""
    user = User(username=username, invited_to=invited_to)
    user.set_password(password)
    with writing():
        _validate_and_save(user)
    return user


def ensure_account(username: str) -> None:
    if not User.objects.filter(username=stored_username(username)).exists():
        create_account(username)


def default_account() -> User:
    """Return the account that commands act as. The first call creates it, with no password."""
    active = User.objects.filter(is_active=True).order_by("-is_staff", "id")
    with writing():
        return active.first() or User.objects.create_superuser(FIRST_USERNAME)


def update_account(user: User, username: str, email: str) -> None:
    with writing():
        account = User.objects.get(id=user.id)
        account.username, account.email = username, email
        _validate_and_save(account)


def set_active(user: User, active: bool) -> None:
    """Activate or deactivate an account. Its tags and comments are kept."""
    with writing():
        if not active:
            check_staff_remains_without(user)
            revoke_access(user)
        User.objects.filter(id=user.id).update(is_active=active)


def revoke_access(user: User) -> None:
    """Delete the user's tokens, sign-in links and sessions. Call this inside `writing`."""
    AuthToken.objects.filter(user=user).delete()
    SignInLink.objects.filter(user=user).delete()
    for session in Session.objects.all():
        if session.get_decoded().get(SESSION_KEY) == str(user.id):
            session.delete()


def create_sign_in_link(user: User) -> str:
    """Create a link that works once, and return its secret."""
    secret = secrets.token_urlsafe(32)
    with writing():
        SignInLink.objects.filter(expires_at__lt=timezone.now()).delete()
        expiry = timezone.now() + SIGN_IN_LINK_LIFETIME
        SignInLink.objects.create(user=user, digest=SignInLink.digest_of(secret), expires_at=expiry)
    return secret


def use_sign_in_link(link: SignInLink) -> User:
    with writing():
        # If two requests use the link at once, only one of them deletes it.
        if not SignInLink.objects.filter(id=link.id).delete()[0]:
            raise NotFound(
                "This sign-in link has just been used. Run “eyeball link” for a new one."
            )
    return link.user


def create_token(user: User) -> str:
    with writing():
        return str(AuthToken.objects.create(user)[1])


def revoke_token(user: User, token_key: str) -> None:
    with writing():
        AuthToken.objects.filter(user=user, token_key=token_key).delete()


def _validate_and_save(user: User) -> None:
    try:
        user.clean()
        user.clean_fields()
    except ValidationError as error:
        if "email" in getattr(error, "error_dict", {}):
            raise Refused("That is not a mail address.") from None
        raise Refused("A username has 1 to 150 letters, digits and @ . + - _ signs.") from None
    check_username_is_free(user.username, user)
    try:
        user.save()
    except IntegrityError:
        raise Refused(f"The username “{user.username}” has just been taken.") from None
