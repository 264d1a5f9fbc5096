"""Set a password, or reset a forgotten one."""

import logging
import threading

from axes.utils import reset as reset_lockout
from django.conf import settings
from django.core.mail import send_mail

from annotations import throttles
from annotations.actions.accounts.users import revoke_access
from annotations.actions.locks import writing
from annotations.actions.projects.events import log_event
from annotations.formats.values.storable import storable
from annotations.models import Project, User
from annotations.queries.accounts.users import reset_path

logger = logging.getLogger(__name__)


def set_password(user: User, password: str) -> None:
    user.set_password(password)
    with writing():
        user.save(update_fields=["password"])


def reset_password(user: User, password: str) -> None:
    """Also revoke tokens and sessions, which anyone who knew the old password could have made."""
    set_password(user, password)
    with writing():
        revoke_access(user)
        reset_lockout(username=user.username)


def mail_reset_links(address: str) -> None:
    """Send from a thread, so that the response time does not reveal which addresses are known."""
    accounts = User.objects.filter(email__iexact=storable(address).strip(), is_active=True)
    for user in accounts.exclude(email=""):
        if throttles.RESET_MAILS.allow(user.id):
            link = settings.PUBLIC_ORIGIN + reset_path(user)
            text = (
                f"Open this link within 24 hours to set a new password for {user.username}:\n\n"
                f"{link}\n\nIf you did not ask for it, do nothing."
            )
            threading.Thread(target=_send, args=[user.email, text]).start()


def _send(address: str, text: str) -> None:
    try:
        send_mail("Your Eyeball password", text, None, [address])
    except OSError as error:
        logger.error("A password reset mail could not be sent. Check EYEBALL_EMAIL_URL: %s", error)


def log_reset_link(project: Project, owner: User, member: User) -> None:
    with writing(project.id):
        log_event(project.id, owner, f"made a password reset link for {member.username}")
