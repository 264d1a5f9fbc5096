import json
import os
import subprocess
import sys

import pytest

from tests.support import files
from tests.support.rest import Sheet


def write(eyeball, name, content):
    (eyeball.cwd / name).parent.mkdir(exist_ok=True)
    (eyeball.cwd / name).write_bytes(content)
    return name


def test_an_import_joins_the_project_that_it_belongs_with(eyeball):
    def imported(name, content, *options):
        return eyeball.output("import", write(eyeball, name, content), *options).splitlines()[0]

    assert imported("v1.csv", files.predictions()) == "Imported run “v1” in the new project “work”."
    shuffled = files.to_csv(files.examples(30, 4)[::-1])
    assert imported("v2.csv", shuffled) == "Imported run “v2” in the existing project “work”."
    assert imported("v1.csv", files.predictions()).startswith("Already imported as run “v1”")
    train = imported("train.csv", files.predictions(90, 2), "--run", "v1", "--split", "train")
    assert train == "Imported run “v1” in the existing project “work”."
    assert "existing project “work”" in imported("more.csv", files.predictions(31, 4))
    other = files.predictions(text=lambda n: f"A letter to the bank, number {n}", id=str)
    assert "new project “work 2”" in imported("other.csv", other)


def test_commands_and_rest_agree(eyeball):
    write(eyeball, "images/0.png", files.image())
    name = write(eyeball, "v1.csv", files.predictions(image=lambda n: f"images/{n}.png"))
    rest = eyeball.serve().rest()
    run = json.loads(eyeball.output("import", name, "--project", "Zoo", "--json"))
    assert run == rest.get(f"runs/{run['id']}/")
    sheet = Sheet(rest, run["sheet"])
    assert rest.http.get(sheet.row("ex-00000")["image"]).headers["Content-Type"] == "image/png"
    sheet.tag(sheet.ids()[:4], sheet.category("[bold]Blurry"))
    sheet.review(sheet.ids())
    assert (
        json.loads(eyeball.output("report", "--json"))["categories"] == sheet.report()["categories"]
    )
    assert "[bold]Blurry 4 of 10 40%" in " ".join(
        eyeball.output("report", "--project", "Zoo").split()
    )
    assert (
        eyeball.output("report", "--format", "md") == rest.when_ready(f"{sheet.path}report.md").text
    )
    eyeball.output("export", "out.jsonl")
    assert (eyeball.cwd / "out.jsonl").read_bytes() == sheet.export("jsonl")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import", "absent.csv"], "no file at absent.csv"),
        (["serve", "twins.csv", "--port", "0"], "line 2 and line 3"),
        (["report"], "There is no run"),
        (["token", "nobody"], "no account named “nobody”"),
        (["worker"], "EYEBALL_BROKER_URL"),
    ],
)
def test_a_failure_is_one_line_and_leaves_nothing(eyeball, arguments, message):
    write(eyeball, "twins.csv", b"id,label,prediction\n1,a,b\n1,a,a\n")
    finished = eyeball.run(*arguments)
    assert (finished.returncode, finished.stdout, finished.stderr.count("\n")) == (1, "", 1)
    assert message in finished.stderr
    assert not list(eyeball.data.rglob("*.parquet"))


def test_compare_gates_a_ci_job(eyeball):
    for name, errors, figures in (("v1", 30, "ms=5"), ("v2", 10, "ms=5"), ("v3", 12, "ms=50")):
        file = write(eyeball, f"{name}.csv", files.predictions(90, errors))
        eyeball.output("import", file, "--figures", figures)

    def status(*arguments):
        return eyeball.run("compare", *arguments).returncode

    assert "“v2” is really better than “v1”: it fixes 20" in eyeball.output("compare", "v1", "v2")
    assert [status(), status("--require", "better"), status("v2", "v1"), status("v9")] == [
        0,
        3,
        3,
        1,
    ]
    rest = eyeball.serve().rest()
    assert json.loads(eyeball.output("compare", "v1", "--json")) == rest.compare(1, 3)
    limit = {"metric": "figure", "of": "ms", "bound": "at_most", "threshold": 10}
    rest.post(
        "projects/1/objective/",
        optimise=[{"metric": "macro_f1"}],
        satisfice=[limit],
        reason="Phones",
    )
    slow = eyeball.run("compare", "v1", "v3")
    assert (slow.returncode, "Its ms is 50, and must be at most 10" in slow.stderr) == (3, True)
    eyeball.output(
        "import", write(eyeball, "cut.csv", files.predictions(20, 9)), "--project", "work"
    )
    assert "covers only 20 of the 90" in eyeball.run("compare", "v2").stderr
    assert "In macro F1" in " ".join(eyeball.output("report").split())


def test_what_every_command_imports_loads_neither_arrow_nor_pandas():
    script = (
        "import sys, django; django.setup(); import annotations.management.base; "
        "print(sorted({'pandas', 'pyarrow'} & sys.modules.keys()))"
    )
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "strategyapp.settings"}
    loaded = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert loaded.strip() == "[]"
