"""What `serve` keeps on disk while a request arrives."""

import os
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.support import files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
MB = 2**20


def spooled(process):
    """The open files that have no name, as temporary ones have not."""
    targets = (os.path.realpath(link) for link in Path(f"/proc/{process.pid}/fd").iterdir())
    return [Path(target).parent for target in targets if target.endswith("(deleted)")]


def send(eyeball, path, headers, chunked=False):
    """Posts 40 MB. Returns the status, and where the server held them just before their end."""
    held = []

    def body():
        yield from [bytes(MB)] * 39
        held.extend(spooled(eyeball.server))
        yield bytes(MB)

    headers = headers | {"Content-Type": "multipart/form-data; boundary=x"}
    headers |= {} if chunked else {"Content-Length": 40 * MB}
    connection = HTTPConnection(eyeball.address.removeprefix("http://"), timeout=60)
    connection.request("POST", path, body(), headers)
    status = connection.getresponse().status
    connection.close()
    return status, held


def test_only_a_signed_in_upload_is_kept_and_in_the_data_folder(eyeball):
    rest = eyeball.serve().rest()
    uploads = f"/api/v1/projects/{rest.project()}/runs/"
    token = {"Authorization": rest.http.headers["Authorization"]}
    for path, headers, chunked, status in (
        (uploads, {}, False, 401),
        (uploads, {}, True, 401),
        (uploads, {"Authorization": "Token wrong"}, False, 401),
        ("/sign-in/", {}, False, 413),
        ("/nowhere/", {}, False, 404),
        ("/api/v1/projects/", token, False, 413),
        ("/api/v1/projects/", token, True, 413),
    ):
        assert send(eyeball, path, headers, chunked) == (status, []), path
    cookies = eyeball.signed_in_client().cookies
    session = {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())}
    for headers, chunked in ((token, False), (token, True), (session, False)):
        assert set(send(eyeball, uploads, headers, chunked)[1]) == {eyeball.data / "tmp"}
    large = files.predictions(3000, 10, noise=lambda n: "x" * 400)
    assert rest.run(large, 1)["splits"]["dev"]["examples"] == 3000
    assert "Traceback" not in eyeball.server.log.read_text()
