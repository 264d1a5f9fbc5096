"""Eyeball as users run it: the installed script, in processes of its own."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from tests.support.rest import Rest, wait_for

# .ci/run points this at a wheel that is installed outside the checkout.
SCRIPT = os.environ.get("TEST_EYEBALL_SCRIPT") or str(Path(sys.executable).with_name("eyeball"))


def submit(browser, url, **fields):
    """Load the page and post its form with the CSRF token, as a browser would."""
    page = browser.get(url)
    token = re.search('name="csrfmiddlewaretoken" value="(.*?)"', page.text)[1]
    return browser.post(
        fields.pop("action", page.url), data=fields | {"csrfmiddlewaretoken": token}
    )


class Installation:
    """A data folder, an empty working folder, and the processes started on them."""

    def __init__(self, folder, **variables):
        self.folder, self.data = Path(folder), Path(folder) / "data"
        self.cwd = self.folder / "work"
        self.cwd.mkdir(parents=True, exist_ok=True)
        ours = ("EYEBALL_", "DJANGO_", "PYTHONPATH", "PG")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.environment = inherited | {"EYEBALL_DATA_DIR": str(self.data)} | variables
        self.processes = []
        self.address = self.server = self.transport = None

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        for process in self.processes:
            # Other fixtures may be gone by now, and Celery can hang if Redis stops as it does.
            with suppress(subprocess.TimeoutExpired):
                self.stop(process)

    def run(self, *arguments):
        return subprocess.run(
            [SCRIPT, *map(str, arguments)],
            env=self.environment,
            cwd=self.cwd,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def output(self, *arguments):
        """Run a command that must succeed, and return its standard output."""
        finished = self.run(*arguments)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    def start(self, *arguments, program=SCRIPT):
        log = self.folder / f"process-{len(self.processes)}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [program, *map(str, arguments)],
                env=self.environment,
                cwd=self.cwd,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        process.log = log
        self.processes.append(process)
        return process

    def serve(self, *arguments, command="serve", port=0):
        self.server = self.start(command, *arguments, "--port", port, "--no-browser")

        def printed_link():
            assert self.server.poll() is None, self.server.log.read_text()
            return re.search(r"((https?://\S+?)/sign-in/\S+)\nPress", self.server.log.read_text())

        self.link, self.address = wait_for(printed_link, 90).groups()
        return self

    def stop(self, process):
        if process.poll() is None:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                raise

    def kill(self, process):
        """Kill the process and its descendants."""
        for member in self.family(process):
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()

    def family(self, process):
        """Return the process, followed by its descendants."""
        parent = psutil.Process(process.pid)
        return [parent, *parent.children(recursive=True)]

    def rest(self, username="admin"):
        """Return a REST client with a new token. The account is created if it is missing."""
        flags = [] if username == "admin" else ["--create"]
        return Rest(self.address, self.output("token", username, *flags).strip(), self.transport)

    def signed_in_client(self):
        """Return an HTTP client for pages. This uses up the sign-in link that `serve` printed."""
        client = httpx.Client(base_url=self.address, trust_env=False)
        submit(client, self.link)
        return client

    def sign_in_link(self, username="admin"):
        return self.output("link", username).strip()
