"""Mail, limits, a full disk, and the schema against generated requests."""

import gzip
import os
import re
import subprocess
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.support import files
from tests.support.server import SCRIPT, Installation


def test_a_request_past_the_limit_is_refused(eyeball):
    sheet = eyeball.serve().rest().sheet()
    assert sheet.send({"example": "ex-00001", "comment": "x" * 21 * 2**20}).status_code == 413
    # Nothing of the body is sent, and the answer does not wait for it.
    connection = HTTPConnection(eyeball.address.removeprefix("http://"), timeout=20)
    connection.request("POST", "/api/v1/projects/1/runs/", headers={"Content-Length": 11 * 2**30})
    assert connection.getresponse().status == 413
    connection.close()


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if os.name != "posix" or subprocess.call(
        ["mount", "-t", "tmpfs", "-o", "size=64m", "none", disk]
    ):
        pytest.skip("This account may not mount a small disk")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.slow
def test_a_full_disk_gives_a_clear_error_and_damages_nothing(tmp_path, small_disk):
    with Installation(tmp_path, EYEBALL_DATA_DIR=str(small_disk)) as eyeball:
        sheet = eyeball.serve().rest().sheet()
        sheet.tag(sheet.ids()[:3], blurry := sheet.category("Blurry"))
        large = files.predictions(60_000, 100, noise=lambda n: os.urandom(24).hex())
        room = os.statvfs(small_disk)
        filler = small_disk / "filler"
        # Room for the upload, which is held twice as it arrives, but not for its import.
        packed = gzip.compress(large)
        filler.write_bytes(bytes(room.f_bavail * room.f_frsize - 2 * len(packed) - 2**19))
        assert "disk is full" in sheet.rest.refusal(packed, sheet.project)

        room = os.statvfs(small_disk)
        (small_disk / "more").write_bytes(bytes(room.f_bavail * room.f_frsize))
        assert "disk is full" in sheet.rest.upload(sheet.project, large).json()["detail"]
        # With no length, the disk is found full only as the request arrives.
        path, form = f"projects/{sheet.project}/runs/", "multipart/form-data; boundary=x"
        chunked = sheet.rest.http.post(path, content=iter([large]), headers={"Content-Type": form})
        assert chunked.status_code == 507
        saved = 0
        while (answer := sheet.send({"example": "ex-00001", "comment": "x" * 9000})).is_success:
            saved += 1
        assert (answer.status_code, "disk is full" in answer.text) == (507, True)

        for each in (filler, small_disk / "more"):
            each.unlink()
        sheet.review(sheet.ids())
        assert (len(sheet.row("ex-00001")["comments"]), sheet.figures(blurry)["count"]) == (
            saved,
            3,
        )
        assert sheet.rest.get(f"projects/{sheet.project}/runs/")["count"] == 1
        assert sheet.rest.run(large, sheet.project)["splits"]["dev"]["examples"] == 60_000


def test_generated_requests_find_no_server_error_or_mismatch_with_the_schema(eyeball):
    rest = eyeball.serve().rest()
    sheet = rest.sheet(eyeball="0.5")
    rest.run(files.predictions(30, 6), sheet.project)
    sheet.tag(sheet.ids()[:2], sheet.category("Blurry"))
    sheet.review(sheet.ids())
    rest.audit(sheet.run, "blackbox", size=2)
    rest.post(f"runs/{sheet.run}/trials/")
    # Real ids, or nearly every answer would be a 404.
    (eyeball.cwd / "schemathesis.toml").write_text('[parameters]\n"path.id" = 1\n"path.other" = 2')
    checks = ",".join(
        f"{part}_conformance" for part in ("status_code", "content_type", "response_schema")
    )
    options = f"--checks not_a_server_error,{checks} --seed 1 --max-examples 10 --phases fuzzing"
    for methods in ("--exclude-method", "--include-method"):
        fuzzer = eyeball.start(
            "run",
            f"{eyeball.address}/api/v1/schema/",
            *("--header", f"Authorization: {rest.http.headers['Authorization']}"),
            *(methods, "DELETE", "--suppress-health-check", "all", *options.split()),
            program=Path(SCRIPT).with_name("schemathesis"),
        )
        assert fuzzer.wait(600) == 0, fuzzer.log.read_text()[-12000:]
    assert "Traceback" not in eyeball.server.log.read_text()


@pytest.mark.parametrize(
    ("variable", "url"),
    [
        ("EYEBALL_DATABASE_URL", "postgresql://eyeball:se/cret@127.0.0.1:1/eyeball"),
        ("EYEBALL_STORAGE_URL", "s3://key:secret@team?endpoint_url=127.0.0.1:1"),
        ("EYEBALL_PUBLIC_URL", "https://127.0.0.1:44x"),
    ],
)
def test_a_mistyped_setting_is_named_in_one_line(eyeball, variable, url):
    eyeball.environment[variable] = url
    assert re.fullmatch(f"Error: {variable} .*\n", eyeball.run("status").stderr)
