"""The product's settings on a temporary folder, whatever EYEBALL_* variables the shell has."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("EYEBALL_")]:
    del os.environ[name]
os.environ["EYEBALL_DATA_DIR"] = tempfile.mkdtemp(prefix="eyeball-tests-")
atexit.register(shutil.rmtree, os.environ["EYEBALL_DATA_DIR"], ignore_errors=True)
if "TEST_POSTGRES_URL" in os.environ:
    os.environ["EYEBALL_DATABASE_URL"] = os.environ["TEST_POSTGRES_URL"]

from strategyapp.settings import *  # noqa: E402, F403
from strategyapp.settings import DATA_DIR, DATABASES  # noqa: E402

if "TEST_POSTGRES_URL" not in os.environ:
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
    # This database need not survive a power cut. Servers that tests start keep the real setting.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
