"""Accounts, and the sign-in links and tokens that stand for them."""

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
SIGN_IN_LINK_LIFE = timedelta(hours=24)


def create_account(
    username: str, password: str | None = None, invited_to: Project | None = None
) -> User:
    """Without a password, the account can be used only through links and tokens."""
    user = User(username=username, invited_to=invited_to)
    user.set_password(password)
    with writing():
        _save_named(user)
    return user


def ensure_account(username: str) -> None:
    if not User.objects.filter(username=stored_username(username)).exists():
        create_account(username)


def default_account() -> User:
    """The account that commands act as. It is made on first use, with no password."""
    active = User.objects.filter(is_active=True).order_by("-is_staff", "id")
    with writing():
        return active.first() or User.objects.create_superuser(FIRST_USERNAME)


def update_account(user: User, username: str, email: str) -> None:
    with writing():
        renamed = User.objects.get(id=user.id)
        renamed.username, renamed.email = username, email
        _save_named(renamed)


def set_active(user: User, active: bool) -> None:
    """Their tags and comments stay."""
    with writing():
        if not active:
            check_staff_remains_without(user)
            revoke_access(user)
        User.objects.filter(id=user.id).update(is_active=active)


def revoke_access(user: User) -> None:
    """Call it inside `writing`."""
    AuthToken.objects.filter(user=user).delete()
    SignInLink.objects.filter(user=user).delete()
    for session in Session.objects.all():
        if session.get_decoded().get(SESSION_KEY) == str(user.id):
            session.delete()


def create_sign_in_link(user: User) -> str:
    """Returns the link's secret."""
    secret = secrets.token_urlsafe(32)
    with writing():
        SignInLink.objects.filter(expires_at__lt=timezone.now()).delete()
        SignInLink.objects.create(
            user=user,
            digest=SignInLink.digest_of(secret),
            expires_at=timezone.now() + SIGN_IN_LINK_LIFE,
        )
    return secret


def use_sign_in_link(link: SignInLink) -> User:
    with writing():
        # Of two requests at once, only one deletes it.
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


def _save_named(user: User) -> None:
    try:
        user.clean()
        user.clean_fields()
    except ValidationError as wrong:
        if "email" in getattr(wrong, "error_dict", {}):
            raise Refused("That is not a mail address.") from None
        raise Refused("A username has 1 to 150 letters, digits and @ . + - _ signs.") from None
    check_username_is_free(user.username, user)
    try:
        user.save()
    except IntegrityError:
        raise Refused(f"The username “{user.username}” has just been taken.") from None
