"""What an installation has stored, to compare before and after."""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import psycopg

FORMAT_1 = Path(__file__).parents[1] / "stored/format-1"
# The first run of that fixture, which has media and an audit.
FIRST_RUN = "splits/f3b42748e0a520677af1e0bf"
AUDIT = "audits/0e47bac4fe54b094975faa12"


def unpack_format_1(installation):
    shutil.unpack_archive(FORMAT_1 / "data.zip", installation.data)


def sql(installation, statement):
    url = installation.environment.get("EYEBALL_DATABASE_URL")
    database = (
        psycopg.connect(url) if url else sqlite3.connect(installation.data / "eyeball.sqlite3")
    )
    with closing(database), database:
        return database.execute(statement).fetchall()


def files_of(installation):
    root = installation.data / "files"
    paths = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def clean_up_two_days_later(installation):
    """Runs the worker's hourly clean-up now, on files that are old enough to be deleted."""
    then = time.time() - 2 * 24 * 3600
    for path in (installation.data / "files").rglob("*"):
        os.utime(path, (then, then))
    step = "from annotations.actions.operations.cleanup import clean_up; clean_up()"
    return installation.run("shell", "--command", step)
