import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connection

logger = logging.getLogger(__name__)


@contextmanager
def repeating(
    step: Callable[[], object], seconds: float, first_after: float | None = None
) -> Iterator[None]:
    """Run `step` in a thread, with a pause before each time, for as long as the block lasts."""
    stopped = threading.Event()

    def loop() -> None:
        pause = seconds if first_after is None else first_after
        while not stopped.wait(pause):
            pause = seconds
            try:
                step()
            # Only the main thread gets signals, so nothing raised here is a request to stop.
            except BaseException:
                logger.exception("A background step failed, and will be tried again")
                connection.close()
                stopped.wait(1)
        connection.close()

    threading.Thread(target=loop, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
