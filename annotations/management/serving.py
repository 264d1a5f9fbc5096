"""The web server and its worker, for `serve` and `demo`."""

import errno
import ipaddress
import socket
import tempfile
import threading
import webbrowser
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from django.conf import settings
from django.urls import reverse
from waitress.server import create_server

from annotations.actions.accounts.users import create_sign_in_link, default_account
from annotations.errors import Refused
from annotations.management.child_workers import stop_on_termination, supervised_worker
from annotations.models import Run, User

DEFAULT_PORT = 8765


def add_server_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets the network in")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="0 picks a free one")
    parser.add_argument("--no-browser", action="store_true", help="Only print the sign-in link")


def _address_file() -> Path:
    return Path(settings.DATA_DIR, "last-address")


def last_address() -> str:
    saved = _address_file().exists() and _address_file().read_text()
    return settings.PUBLIC_ORIGIN or saved or f"http://127.0.0.1:{DEFAULT_PORT}"


def sign_in_url(address: str, user: User, run: Run | None = None) -> str:
    query = f"?next={reverse('open-run', args=[run.id])}" if run else ""
    return f"{address}{reverse('sign-in-link', args=[create_sign_in_link(user)])}{query}"


def serve(options: dict[str, Any], prepare: Callable[[], Run | None]) -> None:
    """`prepare` is called once the port is bound, and returns the run to open."""
    from annotations.management.request_bodies import LimitedChannel
    from strategyapp.wsgi import application

    # waitress keeps large requests and answers there, and the system's own folder may be small.
    tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)
    stop_on_termination()
    worker = nullcontext() if settings.BROKER_URL else supervised_worker("--built-in")
    with _listen(options["host"], options["port"]) as listener, worker:
        run, user = prepare(), default_account()
        address = settings.PUBLIC_ORIGIN or _address(options["host"], listener)
        _address_file().write_text(address)
        server: Any = create_server(
            application,
            sockets=[listener],
            threads=6,
            connection_limit=500,
            asyncore_use_poll=True,
            max_request_body_size=settings.MAX_UPLOAD_BYTES,
            clear_untrusted_proxy_headers=not settings.PUBLIC_URL,
            recv_bytes=2**18,
        )
        server.channel_class = LimitedChannel
        home = address + reverse("home")
        print(f"Eyeball is running at {home}, with its data in {settings.DATA_DIR}")
        if settings.BROKER_URL:
            print("Jobs go to the broker. Start workers with “eyeball worker”.")
        link = sign_in_url(address, user, run)
        print(f"Sign in as {user.username} (the link works once): {link}")
        if not options["no_browser"]:
            link = sign_in_url(address, user, run)
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        # Arrow loads pandas on first use, which would stall somebody's first tag.
        preloading = threading.Thread(target=import_module, args=["pandas"])
        preloading.start()
        with suppress(KeyboardInterrupt):
            print("Press Ctrl+C to stop.", flush=True)
            server.run()
        preloading.join()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Refused(
                f"Port {port} is in use, perhaps by another Eyeball. Stop that program, or choose "
                "another port with --port."
            ) from None
        raise Refused(f"Eyeball cannot listen on {host}, port {port}: {error}") from None


def _address(host: str, listener: socket.socket) -> str:
    """Return the server's URL, and add its host name to ALLOWED_HOSTS."""
    bound, port = listener.getsockname()[:2]
    all_interfaces = ipaddress.ip_address(bound).is_unspecified
    name = socket.gethostname() if all_interfaces else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append("*" if all_interfaces else name)
    return f"http://{name}:{port}"
