"""SQLite allows 32,766 variables in a statement. These tests lower that, to need fewer rows."""

import sqlite3

import pytest
from django.db import connection

from annotations.models import Example, Row
from tests.support import files

LIMIT = 2100
ROWS = 2200


@pytest.fixture
def few_variables(person):
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite has this limit")
    connection.ensure_connection()
    database = connection.connection
    usual = database.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, LIMIT)
    yield
    # Or the test ran on a new connection, which had the usual limit.
    assert connection.connection is database
    database.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, usual)


def test_more_rows_than_variables_are_tagged_carried_exported_and_deleted(
    few_variables, owner, project
):
    content = files.predictions(ROWS + 10, ROWS, tags=lambda n: "Blurry")
    sheet = owner.sheet(content, project, eyeball="1", tags="tags", sampled="random")
    examples = [f"ex-{n:05}" for n in range(ROWS)]
    sheet.judge(examples, "ambiguous")
    sheet.review(examples)
    later = owner.sheet(files.predictions(ROWS + 10, ROWS + 1), project, name="v2")
    assert Row.objects.filter(sheet=later.id).count() == ROWS
    assert later.report()["sample"]
    exported = owner.http.get(f"{later.path}export.csv", params={"scope": "all"})
    assert exported.text.count("ambiguous") == ROWS
    owner.http.delete(f"projects/{project}/").raise_for_status()
    owner.http.delete(f"deleted/{project}/").raise_for_status()
    assert not Row.objects.exists()


def test_a_long_list_matches_exactly_what_a_short_one_does(few_variables, project):
    keys = ["1", "01", "1.0", 'a"b\\', "é😀", "%s", "null", ""]
    Example.objects.bulk_create(Example(project_id=project, key=key) for key in keys)
    others = [f"other {n}" for n in range(ROWS)]
    for key in keys:
        found = Example.objects.filter(key__in=[key, None, *others])
        assert [example.key for example in found] == [key]
    assert Example.objects.exclude(key__in=["1", *others]).count() == len(keys) - 1
    assert Example.objects.filter(project__in=range(project, project + ROWS)).count() == len(keys)
