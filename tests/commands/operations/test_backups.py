import shutil
import stat
from concurrent.futures import ThreadPoolExecutor

from tests.support import busy_project, services
from tests.support.rest import Rest, Sheet
from tests.support.server import Installation
from tests.support.stored import FORMAT_1, sql


def test_sqlite_to_postgresql_and_back_gives_the_same_answers(tmp_path, new_postgres_database):
    port = services.free_port()
    with Installation(tmp_path / "laptop") as laptop:
        rest = busy_project.fill(laptop.serve(port=port))
        expected = busy_project.everything(rest)
        laptop.output("backup", backup := tmp_path / "backup.zip")
        assert stat.S_IMODE(backup.stat().st_mode) == 0o600
        assert "has projects" in laptop.run("restore", backup).stderr
    token = rest.http.headers["Authorization"].removeprefix("Token ")
    for name, database in (("server", new_postgres_database()), ("back", "")):
        with Installation(tmp_path / name, EYEBALL_DATABASE_URL=database) as target:
            target.output("token", "admin")
            assert "Projects: 1" in target.output("restore", backup)
            target.output("backup", backup)
            rest = Rest(target.serve(port=port).address, token)
            assert busy_project.everything(rest) == expected
            assert rest.sheet().report()["sample"] == 10


def test_a_backup_made_while_people_tag_is_of_one_moment(tmp_path, eyeball):
    sheet = eyeball.serve().rest().sheet()
    first = sheet.rest.get(sheet.path)["revision"]
    with ThreadPoolExecutor(1) as pool:
        backup = pool.submit(eyeball.output, "backup", tmp_path / "backup.zip")
        while not backup.done():
            sheet.edit(*({"example": each, "comment": "Seen"} for each in ("ex-00001", "ex-00002")))
        backup.result()
    with Installation(tmp_path / "restored") as restored:
        restored.output("restore", tmp_path / "backup.zip")
        sheet = Sheet(restored.serve().rest(), sheet.id)
        saves = sheet.rest.get(sheet.path)["revision"] - first
        assert len(sheet.row("ex-00001")["comments"]) == len(sheet.row("ex-00002")["comments"])
        assert len(sheet.row("ex-00001")["comments"]) == saves > 0


def test_a_cut_archive_is_refused(eyeball):
    backup = eyeball.cwd / "backup.zip"
    backup.write_bytes((FORMAT_1 / "backup.zip").read_bytes()[:-100])
    assert "not a whole backup" in eyeball.run("restore", backup).stderr


def test_the_database_is_saved_before_it_is_migrated(eyeball):
    before = eyeball.serve().rest().sheet().export()
    eyeball.stop(eyeball.server)
    eyeball.output("migrate", "sessions", "zero")
    eyeball.stop(eyeball.serve().server)
    (copy,) = (eyeball.data / "backups").iterdir()
    assert str(copy) in eyeball.server.log.read_text()
    for suffix in ("", "-wal", "-shm"):
        (eyeball.data / f"eyeball.sqlite3{suffix}").unlink(missing_ok=True)
    assert "--reuse-files" in eyeball.run("restore", copy).stderr
    with Installation(eyeball.folder / "elsewhere") as elsewhere:
        assert "are missing" in elsewhere.run("restore", copy).stderr
    eyeball.output("restore", copy, "--reuse-files")
    assert Sheet(eyeball.serve().rest(), 1).export() == before


def test_data_from_a_newer_version_is_refused_untouched(eyeball):
    eyeball.output("upgrade")
    sql(eyeball, "INSERT INTO django_migrations VALUES (999, 'annotations', '9999_later', 0)")
    refusal = eyeball.run("serve", "--port", 0, "--no-browser")
    assert (refusal.returncode, "newer version" in refusal.stderr) == (1, True)
    assert sql(eyeball, "SELECT * FROM annotations_user") == []


def test_a_backup_from_the_wrong_place_does_not_replace_a_good_one(eyeball):
    (backup := eyeball.cwd / "backup.zip").write_text("good")
    assert "no project" in eyeball.run("backup", backup).stderr
    shutil.rmtree(eyeball.data)
    shutil.unpack_archive(FORMAT_1 / "data.zip", eyeball.data)
    assert "storage: ok" in eyeball.run("status").stdout
    shutil.rmtree(eyeball.data / "files")
    assert "are missing" in eyeball.run("backup", backup).stderr
    assert "storage: not ready" in eyeball.run("status").stdout
    assert backup.read_text() == "good"
