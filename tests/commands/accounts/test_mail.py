"""A password reset by mail, through a real SMTP server that demands TLS and a login."""

import re
import ssl
import subprocess
from contextlib import contextmanager
from email import message_from_bytes, policy
from types import SimpleNamespace

import httpx
import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support import services
from tests.support.rest import wait_for
from tests.support.server import submit

CERTIFICATE = (
    "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test "
    "-addext subjectAltName=IP:127.0.0.1"
)


@contextmanager
def mail_server(eyeball, scheme):
    """Gives the mails that arrive. Its certificate is cert.pem, in the working folder."""
    mails, port = [], services.free_port()

    async def keep(server, session, envelope):
        mails.append((session.auth_data, message_from_bytes(envelope.content, policy=policy.SMTP)))
        return "250 OK"

    def check_login(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == b"p@ss", auth_data=given.login, handled=False)

    subprocess.run(
        ["openssl", *CERTIFICATE.split()], cwd=eyeball.cwd, check=True, capture_output=True
    )
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(eyeball.cwd / "cert.pem", eyeball.cwd / "key.pem")
    security = {
        "smtp": {"auth_require_tls": False},
        "smtp+tls": {"tls_context": tls, "require_starttls": True},
        "smtp+ssl": {"ssl_context": tls, "auth_require_tls": False},
    }[scheme]
    server = Controller(
        SimpleNamespace(handle_DATA=keep), "127.0.0.1", port, authenticator=check_login, **security
    )
    server.start()
    eyeball.environment["EYEBALL_EMAIL_URL"] = (
        f"{scheme}://mailer:p%40ss@127.0.0.1:{port}?from=eyeball@example.com"
    )
    try:
        yield mails
    finally:
        server.stop()


@contextmanager
def forgetful_admin(eyeball):
    """A signed-out browser, after it has asked for a link."""
    port = services.free_port()
    eyeball.environment["EYEBALL_PUBLIC_URL"] = address = f"http://127.0.0.1:{port}"
    with httpx.Client(base_url=address, follow_redirects=True, trust_env=False) as browser:
        submit(browser, eyeball.serve(port=port).link)
        account = {"username": "admin", "email": "a@example.com"}
        submit(browser, "/account/", action="/account/name/", **account)
        browser.cookies.clear()
        for email in ("nobody@example.com", "A@example.com"):
            assert "on its way" in submit(browser, "/forgot/", email=email).text
        yield browser


@pytest.mark.parametrize("scheme", ["smtp", "smtp+tls", "smtp+ssl"])
def test_a_password_is_reset_by_mail(eyeball, scheme):
    eyeball.environment["SSL_CERT_FILE"] = str(eyeball.cwd / "cert.pem")
    with mail_server(eyeball, scheme) as mails, forgetful_admin(eyeball) as browser:
        [(login, mail)] = wait_for(lambda: mails)
        assert (login, mail["To"], mail["From"]) == (
            b"mailer",
            "a@example.com",
            "eyeball@example.com",
        )
        link = re.search(r"http\S+", mail.get_content())[0]
        new = dict.fromkeys(["new_password1", "new_password2"], "a long passphrase")
        assert "Your password is set" in submit(browser, link, **new).text


def test_no_link_goes_to_a_server_that_is_not_trusted_and_the_log_says_why(eyeball):
    with mail_server(eyeball, "smtp+tls") as mails, forgetful_admin(eyeball):
        wait_for(lambda: "could not be sent" in eyeball.server.log.read_text())
        assert "certificate" in eyeball.server.log.read_text()
        assert mails == []
