"""Keep a real worker in the middle of a job for as long as a test needs."""

import os
from contextlib import contextmanager


@contextmanager
def stalled(path):
    """Whoever opens the file inside the block waits for ever, since it is then a named pipe."""
    aside = path.rename(path.with_name(f"{path.name}.aside"))
    os.mkfifo(path)
    try:
        yield
    finally:
        aside.replace(path)
