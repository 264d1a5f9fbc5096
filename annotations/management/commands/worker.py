import time
from argparse import SUPPRESS, ArgumentParser
from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings

from annotations.errors import Refused
from annotations.management import child_workers
from annotations.management.base import EyeballCommand
from annotations.models import Job


class Command(EyeballCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--lane", choices=list(Job.LANES), help="By default, one for each")
        parser.add_argument("--built-in", action="store_true", help="Take jobs from the database")
        parser.add_argument("--parent-lock", help=SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["parent_lock"]:
            child_workers.exit_with_parent(options["parent_lock"])
        if not options["built_in"] and not settings.BROKER_URL:
            raise Refused(
                "No broker is set. Set EYEBALL_BROKER_URL, such as redis://localhost:6379/0, or "
                "use “eyeball serve”, which runs its own worker."
            )
        child_workers.stop_on_termination()
        with suppress(KeyboardInterrupt):
            if not (options["built_in"] or options["lane"]):
                _supervise_each_lane()
            # The supervisor above never returns, and has no need of the heavy imports.
            from annotations.tasks import workers

            if options["built_in"]:
                workers.run_built_in_worker()
            else:
                workers.run_celery_worker(options["lane"])


def _supervise_each_lane() -> None:
    with ExitStack() as running:
        for lane in Job.LANES:
            running.enter_context(child_workers.supervised_worker("--lane", lane))
        print(f"Workers started for: {', '.join(Job.LANES)}. Press Ctrl+C to stop.", flush=True)
        # On Windows, Ctrl+C interrupts a sleep but not a wait for a lock or an event.
        while True:
            time.sleep(3600)
