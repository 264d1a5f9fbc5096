"""Runs the unit tests of the sheet's state, the `*.test.js` files beside this one, in Node.

They call a real server over HTTP. Playwright's package includes Node, so none need be installed.
"""

import json
import os
import re
import subprocess
import time
from pathlib import Path

import playwright
import pytest
from django.conf import settings
from django.core.servers.basehttp import WSGIRequestHandler
from django.test import Client

from tests.conftest import run_jobs

NODE = Path(playwright.__file__).parent / "driver" / "node"
SUITES = sorted(Path(__file__).parent.glob("*.test.js"))
assert SUITES


def session_cookie(user):
    client = Client()
    client.force_login(user)
    return f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"


@pytest.mark.parametrize("suite", SUITES, ids=lambda path: path.name)
def test_the_suite_passes(suite, live_server, person, tmp_path, monkeypatch):
    # Otherwise each response waits 40 ms for the acknowledgement of its headers.
    monkeypatch.setattr(WSGIRequestHandler, "disable_nagle_algorithm", True)
    server = {
        "url": live_server.url,
        "csrfCookie": settings.CSRF_COOKIE_NAME,
        "sessions": {
            name: session_cookie(person(name).user) for name in ("owner", "annotator", "viewer")
        },
    }
    command = [NODE, "--test", "--test-reporter=tap", "--test-force-exit", "--test-timeout=120000"]
    environment = os.environ | {"TEST_SERVER": json.dumps(server)}
    log = tmp_path / "output.tap"
    with (
        log.open("wb") as output,
        subprocess.Popen([*command, suite], env=environment, stdout=output, stderr=output) as node,
    ):
        while node.poll() is None:
            run_jobs()
            time.sleep(0.05)
    report = log.read_text("utf-8")
    assert node.returncode == 0, report
    # Node counts a file without tests as one test that passed, named after the file.
    passed = re.findall(r"^ok \d+ - (.*)", report, re.MULTILINE)
    assert [name for name in passed if not name.endswith(".test.js")], report
