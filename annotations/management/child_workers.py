"""Worker processes that live exactly as long as the command that started them."""

import os
import secrets
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

import annotations
from annotations.store.process_locks import FileLocks

RESTART_SECONDS = 1
PARENT_CHECK_SECONDS = 0.25


@contextmanager
def supervised_worker(*arguments: str) -> Iterator[None]:
    """Keep `eyeball worker` running while the block lasts."""
    root = str(Path(annotations.__file__).parent.parent)
    program = f"import sys; sys.path.append({root!r}); from strategyapp.cli import main; main()"
    lock = f"parent-{secrets.token_hex(8)}"
    # -P keeps the user's folder, which may have its own `annotations`, off the import path.
    command = [sys.executable, "-P", "-c", program, "worker", "--parent-lock", lock, *arguments]
    with _parent_locks().holding(lock), _keep_running(command):
        yield


@contextmanager
def _keep_running(command: list[str]) -> Iterator[None]:
    def start() -> "subprocess.Popen[bytes]":
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)

    child, stopped = start(), threading.Event()

    def restart_when_dead() -> None:
        nonlocal child
        while not stopped.wait(RESTART_SECONDS):
            if child.poll() is not None:
                print("The worker stopped, and is starting again.", file=sys.stderr)
                child = start()

    watcher = threading.Thread(target=restart_when_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopped.set()
        watcher.join()
        # Jobs are safe to run again, so there is nothing to wait for.
        child.kill()
        child.wait()


def exit_with_parent(lock: str) -> None:
    """Exit when the parent's lock is released, which happens however the parent dies.

    A pipe would work too, but on Windows a thread that is reading one blocks the loading of NumPy
    and SciPy (https://github.com/numpy/numpy/issues/24290).
    """

    def wait() -> None:
        while _parent_locks().is_held(lock):
            time.sleep(PARENT_CHECK_SECONDS)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


def _parent_locks() -> FileLocks:
    return FileLocks(settings.DATA_DIR / "locks")


def stop_on_termination() -> None:
    """Treat SIGTERM as Ctrl+C, and handle Ctrl+C even if the shell set it to be ignored."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
