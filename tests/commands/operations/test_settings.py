"""Settings that cannot work stop start-up with one line, and those that can do work."""

import os
import re
import shutil
import subprocess

import pytest

from tests.support import files
from tests.support.old_s3 import old_s3
from tests.support.server import SCRIPT
from tests.support.stored import FORMAT_1, unpack_format_1

pytestmark = pytest.mark.first_start


@pytest.fixture
def store(eyeball):
    with old_s3() as server:
        eyeball.environment["EYEBALL_STORAGE_URL"] = server.url
        yield server


def test_a_store_that_rejects_checksum_headers_works(eyeball, store):
    (eyeball.cwd / "v1.csv").write_bytes(files.predictions())
    assert "10 errors in 30 examples" in eyeball.output("import", "v1.csv")
    eyeball.output("backup", "backup.zip")
    assert any(key.endswith("errors.parquet") for key in store.objects)


def test_a_store_that_fails_during_a_backup_is_named_with_the_cause(eyeball, store):
    (eyeball.cwd / "v1.csv").write_bytes(files.predictions())
    eyeball.output("import", "v1.csv")
    store.denied = ["GET splits/"]
    refusal = eyeball.run("backup", "backup.zip").stderr
    assert re.fullmatch("Error: .*s3://team.*AccessDenied.*GetObject.*\n", refusal)
    assert not list(eyeball.cwd.glob("backup.zip*"))


def test_a_store_that_fails_during_a_restore_is_named_with_the_first_cause(eyeball, store):
    backup = FORMAT_1 / "backup.zip"
    store.denied = ["errors.parquet", "DELETE"]
    refusal = eyeball.run("restore", backup).stderr
    assert re.fullmatch("Error: .*s3://team.*AccessDenied.*PutObject.*\n", refusal)
    store.denied = []
    assert "Projects: 1" in eyeball.output("restore", backup)


@pytest.mark.parametrize("key", ["", "given"])
def test_a_write_that_the_store_refuses_is_reported_as_it_is(eyeball, store, key):
    eyeball.environment["EYEBALL_SECRET_KEY"] = key
    store.refusal = 403, "AccessDenied"
    assert re.fullmatch("Error: .*AccessDenied.*\n", eyeball.run("upgrade").stderr)


@pytest.mark.parametrize("refusal", [(412, "PreconditionFailed"), (409, "Conflict")])
def test_the_second_machine_to_write_the_secret_key_takes_the_first_ones(eyeball, store, refusal):
    store.refusal, store.written_by_another = refusal, {"secret-key": b"theirs"}
    shown = "from django.conf import settings; print(settings.SECRET_KEY)"
    assert eyeball.output("shell", "--command", shown).endswith("theirs\n")


def test_an_unknown_variable_is_refused_before_anything_is_made(eyeball):
    eyeball.environment |= {"EYEBALL_DATABSE_URL": "postgresql://secret", "EYEBALL_TOKEN": "t"}
    refusal = eyeball.run("upgrade").stderr
    assert re.fullmatch("Error: EYEBALL_DATABSE_URL .* EYEBALL_DATABASE_URL.*\n", refusal)
    assert not eyeball.data.exists()
    del eyeball.environment["EYEBALL_DATABSE_URL"]
    eyeball.output("upgrade")


@pytest.mark.skipif(os.name != "posix", reason="It sets POSIX permissions")
@pytest.mark.parametrize("used_before", [True, False])
def test_backing_up_a_read_only_folder_says_what_to_do(eyeball, used_before):
    unpack_format_1(eyeball)
    if used_before:
        eyeball.output("upgrade")
    subprocess.run(["chmod", "-R", "a-w", eyeball.data], check=True)
    # Root may write anywhere, unless it gives that right up.
    as_anyone = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*as_anyone, SCRIPT, "backup", eyeball.cwd / "backup.zip"]
    refusal = subprocess.run(command, env=eyeball.environment, capture_output=True, text=True)
    assert re.fullmatch("Error: .* is read-only.*copy.*\n", refusal.stderr)
    subprocess.run(["chmod", "-R", "u+w", eyeball.data], check=True)
    eyeball.environment["EYEBALL_DATA_DIR"] = str(shutil.copytree(eyeball.data, eyeball.cwd / "c"))
    assert "Saved" in eyeball.output("backup", "backup.zip")
