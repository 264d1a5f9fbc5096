"""Locks that show that a process is alive, with no heartbeat or timeout.

The operating system, or PostgreSQL, releases a lock when its holder dies. Any number of processes
may hold the same lock at once.
"""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import Error, connection
from filelock import FileLock, Timeout

# Without these, PostgreSQL takes two hours to notice that a machine has lost power or its network.
# The holder's kernel answers the probes, however busy the process is.
KEEPALIVES = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4"
)
# pg_locks shows a 64-bit key in two halves, and lists the locks of every database.
FIND_LOCK = """
    SELECT FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE locktype = 'advisory' AND datname = current_database()
        AND objsubid = 1 AND (classid::bigint << 32 | objid::bigint) = %s
"""


def shared_locks() -> "AdvisoryLocks | FileLocks":
    """Return the locks that are visible to every process that uses this database."""
    if connection.vendor == "postgresql":
        return AdvisoryLocks()
    return FileLocks(Path(f"{connection.settings_dict['NAME']}-locks"))


class AdvisoryLocks:
    """A lock belongs to the calling thread's connection, and is lost with it."""

    @contextmanager
    def holding(self, name: str) -> Iterator[None]:
        with connection.cursor() as cursor:
            cursor.execute(KEEPALIVES)
            cursor.execute("SELECT pg_advisory_lock_shared(%s)", [self._key(name)])
        try:
            yield
        finally:
            try:
                with connection.cursor() as cursor:
                    cursor.execute("SELECT pg_advisory_unlock_shared(%s)", [self._key(name)])
            except Error:
                connection.close()

    def is_held(self, name: str) -> bool:
        with connection.cursor() as cursor:
            cursor.execute(FIND_LOCK, [self._key(name)])
            return cursor.fetchone() is not None

    def _key(self, name: str) -> int:
        return int.from_bytes(hashlib.sha256(name.encode()).digest()[:7])


class FileLocks:
    """Each holder locks a file of its own. `is_held` removes the files of dead holders."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def holding(self, name: str) -> Iterator[None]:
        path = self._folder / f"{name}.{secrets.token_hex(8)}"
        lock = FileLock(path)
        lock.acquire()
        # Another process may have removed the new file in the moment before it was locked.
        while not path.exists():
            lock.release()
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
            _remove(path)

    def is_held(self, name: str) -> bool:
        held = False
        for path in self._folder.glob(f"{name}.*"):
            try:
                with FileLock(path, timeout=0):
                    _remove(path)
            except Timeout:
                held = True
        return held


def _remove(path: Path) -> None:
    # Windows refuses while the file is open, and there filelock removes it on release.
    with suppress(FileNotFoundError, PermissionError):
        path.unlink()
