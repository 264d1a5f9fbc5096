import sys
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from django.db import OperationalError, connection

from annotations.errors import EyeballError
from strategyapp import use_our_settings

# gunicorn stops on this exit status. On any other, it would restart the worker forever.
WORKER_BOOT_ERROR = 3


def _start() -> WSGIHandler:
    use_our_settings()
    try:
        handler = get_wsgi_application()
        from annotations.management.upgrading import upgrade

        upgrade()
    except (EyeballError, ImproperlyConfigured, OperationalError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(WORKER_BOOT_ERROR)
    # Requests run in other threads, or in forked processes, with connections of their own.
    connection.close()
    return handler


_django = _start()


def without_public_prefix(path: str) -> str:
    prefix = settings.FORCE_SCRIPT_NAME
    if prefix and f"{path}/".startswith(f"{prefix}/"):
        return path.removeprefix(prefix) or "/"
    return path


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    """Adapt to a proxy, which may or may not strip the public URL's path from requests."""
    environ["PATH_INFO"] = without_public_prefix(environ["PATH_INFO"])
    if settings.SECURE_SSL_REDIRECT:
        forwarded = environ.get("HTTP_X_FORWARDED_PROTO")
        environ["wsgi.url_scheme"] = "http" if forwarded == "http" else "https"
    return _django(environ, start_response)
