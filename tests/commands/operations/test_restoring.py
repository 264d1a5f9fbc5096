"""A restore happens completely or not at all, and a backup holds all that a project needs."""

import zipfile

import pytest

from tests.support import busy_project, files
from tests.support.rest import wait_for
from tests.support.server import Installation
from tests.support.stored import AUDIT, FIRST_RUN, FORMAT_1, files_of, sql, unpack_format_1

pytestmark = pytest.mark.first_start
BACKUP = FORMAT_1 / "backup.zip"
NEEDED = [
    f"{FIRST_RUN}/correct.parquet",
    f"{FIRST_RUN}/media.pack",
    f"{FIRST_RUN}/sealed/examples.parquet",
    f"{FIRST_RUN}/sealed/media.pack",
    f"{AUDIT}/1",
]


def members():
    with zipfile.ZipFile(BACKUP) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def without(*names):
    return files.zipped({name: data for name, data in members().items() if name not in names})


def replacing(name, content):
    return files.zipped(members() | {name: content})


def flipped(name):
    with zipfile.ZipFile(BACKUP) as archive:
        member = archive.getinfo(name)
    content = bytearray(BACKUP.read_bytes())
    # Past the local header, its name and its ZIP64 field.
    content[member.header_offset + 30 + len(name) + 20 + 5] ^= 0xFF
    return content


@pytest.fixture(params=["sqlite", "postgresql"])
def with_an_account(request, eyeball):
    if request.param == "postgresql":
        url = request.getfixturevalue("new_postgres_database")()
        eyeball.environment["EYEBALL_DATABASE_URL"] = url
    eyeball.output("token", "kept", "--create")
    return eyeball


def database_of(installation):
    tables = ("annotations_user", "annotations_project", "knox_authtoken", "django_migrations")
    return [sql(installation, f"SELECT * FROM {table}") for table in tables]


def test_a_damaged_archive_changes_nothing(with_an_account):
    eyeball, cells = with_an_account, "tables/annotations.cell.jsonl"
    before = database_of(eyeball), files_of(eyeball)
    for content, named in (
        (without(cells), [cells]),
        (without(*(f"files/{key}" for key in NEEDED)), NEEDED),
        (flipped(cells), [cells]),
        (flipped(f"files/{AUDIT}/1"), [f"{AUDIT}/1"]),
        (replacing(cells, b'{"id": 1, "colour'), [cells]),
        (replacing("tables/annotations.row.jsonl", b""), ["annotations_row"]),
        (replacing("manifest.json", b"[]"), ["manifest.json"]),
        (replacing("files/identity.json", b"{}"), ["identity.json"]),
    ):
        (eyeball.cwd / "damaged.zip").write_bytes(content)
        refusal = eyeball.run("restore", "damaged.zip").stderr
        assert (database_of(eyeball), files_of(eyeball)) == before
        assert refusal.startswith("Error: ")
        assert all(name in refusal for name in [*named, "Nothing was restored"]), refusal
    assert "Projects: 1" in eyeball.output("restore", BACKUP)


def test_a_killed_restore_changes_nothing_and_can_be_run_again(with_an_account):
    eyeball, before = with_an_account, database_of(with_an_account)
    # Enough files that the restore is still copying when it is killed.
    many = {f"files/{FIRST_RUN}/thumbnails/{n}000": b"" for n in range(1500)}
    (eyeball.cwd / "long.zip").write_bytes(files.zipped(members() | many))
    restore = eyeball.start("restore", "long.zip")
    wait_for((eyeball.data / "files/splits").exists, 120)
    eyeball.kill(restore)
    assert database_of(eyeball) == before
    assert "Projects: 1" in eyeball.output("restore", BACKUP)


def test_a_restore_that_cannot_store_a_file_takes_back_the_others(eyeball):
    eyeball.output("token", "kept", "--create")
    (eyeball.data / "files").mkdir(exist_ok=True)
    (eyeball.data / "files/audits").mkdir()
    (eyeball.data / "files" / AUDIT).write_text("A file is in the way of the folder.")
    before = database_of(eyeball), files_of(eyeball)
    assert eyeball.run("restore", BACKUP).stderr.startswith("Error: ")
    assert (database_of(eyeball), files_of(eyeball)) == before


def test_a_backup_names_the_files_that_are_missing(eyeball):
    unpack_format_1(eyeball)
    for key in NEEDED:
        (eyeball.data / "files" / key).unlink()
    refusal = eyeball.run("backup", "backup.zip").stderr
    assert all(name in refusal for name in [*NEEDED, "“v1”"]), refusal
    assert list(eyeball.cwd.iterdir()) == []


def test_media_on_the_web_need_no_pack_but_media_beside_them_do(eyeball):
    for name, other in (("web", "https://example.com/b.png"), ("mixed", "a.png")):
        paths = ["https://example.com/a.png", other]
        content = files.predictions(image=lambda n, paths=paths: paths[n % 2])
        rest = (eyeball if eyeball.server else eyeball.serve()).rest()
        media = {"media": files.zipped({"a.png": files.image()})} if name == "mixed" else {}
        rest.sheet(content, name=name, **media)
        eyeball.output("backup", "backup.zip")
    for pack in list(eyeball.data.rglob("media.pack")):
        pack.unlink()
    refusal = eyeball.run("backup", "backup.zip").stderr
    assert ("“mixed”" in refusal, "“web”" in refusal) == (True, False)


def test_what_analyses_stored_is_computed_again_if_it_is_missing(eyeball):
    unpack_format_1(eyeball)
    for path in eyeball.data.glob("files/splits/*/derived/*"):
        path.unlink()
    eyeball.output("backup", backup := eyeball.folder / "backup.zip")
    with Installation(eyeball.folder / "restored") as restored:
        restored.output("restore", backup)
        assert busy_project.everything(restored.serve().rest())["runs/1/compare/2/"]
