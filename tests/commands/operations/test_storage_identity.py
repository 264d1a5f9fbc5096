"""Storage belongs to one database, and no other may start on it or delete from it."""

import shutil
from pathlib import Path

import pytest

from tests.support import files, services
from tests.support.server import SCRIPT, Installation
from tests.support.stored import FORMAT_1, clean_up_two_days_later, files_of, sql, unpack_format_1

pytestmark = pytest.mark.first_start
MISMATCH = "belongs to another database"


def import_a_run(installation, errors=10):
    (installation.cwd / "run.csv").write_bytes(files.predictions(30, errors))
    return installation.run("import", "run.csv")


def with_another_database(installation, name="other"):
    url = f"sqlite:///{installation.folder / name}.sqlite3"
    return Installation(
        installation.folder, **installation.environment | {"EYEBALL_DATABASE_URL": url}
    )


def test_nothing_starts_with_another_database(eyeball):
    assert import_a_run(eyeball).returncode == 0
    before = files_of(eyeball)
    with with_another_database(eyeball) as other:
        assert MISMATCH in import_a_run(other).stderr
        for process in (
            other.start("serve", "--port", 0, "--no-browser"),
            other.start("worker", "--built-in"),
            other.start(
                *("strategyapp.wsgi", "--bind", "127.0.0.1:0"),
                program=Path(SCRIPT).with_name("gunicorn"),
            ),
        ):
            assert process.wait(90) != 0
            assert MISMATCH in process.log.read_text()
            assert "Traceback" not in process.log.read_text()
    assert files_of(eyeball) == before
    assert "storage: ok" in eyeball.run("status").stdout


def test_old_files_are_adopted_only_by_a_database_that_knows_them(eyeball):
    unpack_format_1(eyeball)
    before = files_of(eyeball)
    with Installation(eyeball.folder / "different") as different:
        import_a_run(different)
        shutil.copy(different.data / "eyeball.sqlite3", eyeball.folder / "different.sqlite3")
    for name in ("empty", "different"):
        assert "knows none of them" in with_another_database(eyeball, name).run("upgrade").stderr
    assert files_of(eyeball) == before
    eyeball.output("upgrade")
    assert MISMATCH in with_another_database(eyeball).run("upgrade").stderr


def test_an_old_database_is_not_migrated_without_its_files(eyeball):
    unpack_format_1(eyeball)
    shutil.rmtree(eyeball.data / "files")
    before = sql(eyeball, "SELECT * FROM django_migrations")
    assert "files of this database's runs are missing" in eyeball.run("upgrade").stderr
    assert (sql(eyeball, "SELECT * FROM django_migrations"), files_of(eyeball)) == (before, {})


def test_adopting_a_shared_folder_never_deletes_the_other_databases_files(eyeball):
    unpack_format_1(eyeball)
    theirs, left_over = (eyeball.data / f"files/splits/{name}/errors.parquet" for name in "ab")
    theirs.parent.mkdir()
    theirs.touch()
    adopted = eyeball.run("upgrade")
    left_over.parent.mkdir()
    left_over.touch()
    assert clean_up_two_days_later(eyeball).returncode == 0
    assert (theirs.exists(), left_over.exists()) == (True, False)
    assert "splits/a" in adopted.stderr


def test_a_restore_that_takes_files_over_locks_the_first_database_out(eyeball):
    eyeball.output("restore", FORMAT_1 / "backup.zip")
    eyeball.output("backup", "backup.zip")
    import_a_run(eyeball)
    before = files_of(eyeball).keys()
    other = with_another_database(eyeball)
    assert "--reuse-files" in other.run("restore", "backup.zip").stderr
    other.output("restore", "backup.zip", "--reuse-files")
    assert MISMATCH in eyeball.run("upgrade").stderr
    assert "storage: not ready" in eyeball.run("status").stdout
    # As a worker that was still running would.
    assert MISMATCH in clean_up_two_days_later(eyeball).stderr
    assert clean_up_two_days_later(other).returncode == 0
    assert files_of(eyeball).keys() == before


def test_a_restored_copy_cannot_start_on_the_originals_files(eyeball):
    import_a_run(eyeball)
    eyeball.output("backup", backup := eyeball.folder / "backup.zip")
    with Installation(eyeball.folder / "copy") as copy:
        copy.output("restore", backup)
        shutil.copy(copy.data / "eyeball.sqlite3", eyeball.folder / "other.sqlite3")
    assert MISMATCH in with_another_database(eyeball).run("upgrade").stderr


def test_a_bucket_belongs_to_one_database_too(eyeball):
    with services.object_store() as store:
        eyeball.environment["EYEBALL_STORAGE_URL"] = store.url
        eyeball.output("restore", FORMAT_1 / "backup.zip")
        before, other = store.keys(), with_another_database(eyeball)
        refusal = import_a_run(other).stderr
        assert (MISMATCH in refusal, "cret" in refusal) == (True, False)
        store.client.delete_object(Bucket="team", Key="eyeball/identity.json")
        assert "knows none of them" in import_a_run(other).stderr
        eyeball.output("backup", "backup.zip")
        assert store.keys() == before
