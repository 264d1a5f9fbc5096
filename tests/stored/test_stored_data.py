"""What each version stored opens whole in this one."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import busy_project, files

FORMATS = sorted(file.parent for file in Path(__file__).parent.glob("*/answers.json"))


def leaves(answer, path=""):
    """A later version may add fields and columns, but no item to a list."""
    if isinstance(answer, dict | list):
        if isinstance(answer, list):
            yield f"{path}#", len(answer)
        for key, inner in answer.items() if isinstance(answer, dict) else enumerate(answer):
            yield from leaves(inner, f"{path}.{key}")
    elif path.endswith(".csv"):
        yield from leaves(files.from_csv(answer.encode()), f"{path}:rows")
    else:
        yield path, answer


@pytest.mark.parametrize("kept_as", ["data folder", "backup"])
@pytest.mark.parametrize("stored", FORMATS, ids=lambda folder: folder.name)
def test_it_gives_the_answers_that_it_gave(eyeball, stored, kept_as):
    if kept_as == "backup":
        eyeball.output("restore", stored / "backup.zip")
    else:
        shutil.unpack_archive(stored / "data.zip", eyeball.data)
    rest = eyeball.serve().rest()
    read = json.dumps(busy_project.everything(rest)).replace(eyeball.address, "")
    now = dict(leaves(json.loads(read)))
    then = dict(leaves(json.loads((stored / "answers.json").read_text())))
    changed = {
        path: (was, now.get(path, "missing"))
        for path, was in then.items()
        if now.get(path, "missing") != pytest.approx(was)
    }
    assert changed == {}
    assert rest.sheet(project=1, name="new").report()["sample"]
