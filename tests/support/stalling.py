"""Keep a real worker in the middle of a job for as long as a test needs."""

import os
from contextlib import contextmanager


@contextmanager
def stalled(path):
    """Replace the file with a named pipe, so that a process that opens it blocks for ever."""
    aside = path.rename(path.with_name(f"{path.name}.aside"))
    os.mkfifo(path)
    try:
        yield
    finally:
        aside.replace(path)
