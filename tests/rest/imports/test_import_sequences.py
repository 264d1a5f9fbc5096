"""Random sequences of imports, deletions and restores never show a sealed example."""

import io
import random
import re

import pytest
from django.test import Client
from django.urls import reverse
from PIL import Image

from annotations.models import Event, Project
from tests.support import files
from tests.support.rest import Sheet
from tests.support.urls import URLS

DEV, TEST, TRAIN = range(100, 148), range(200, 216), range(300, 316)
STEPS = 14
# Every id and input of example 123 holds 98765123, and its image has that number as its colour.
MARK = re.compile(r"98765(\d{3})")
INPUTS = {
    "text": lambda n: {"text": f"A note about parcel 98765{n}", "site": "web", "shift": n % 2},
    "features": lambda n: {"weight": f"98765{n}.5", "height": n % 7, "shift": n % 2},
    "images": lambda n: {"site": "web"},
    "nothing": lambda n: {},
}


class Story:
    """A project, and a simple model of which of its examples nobody may see."""

    def __init__(self, owner, viewer, project, inputs, seed):
        self.owner, self.viewer, self.project, self.inputs = owner, viewer, project, inputs
        Project.objects.update(salt=f"{seed:016}")
        self.random = random.Random(f"{inputs} {seed}")
        self.labels = {n: self.random.choice(files.CLASSES) for n in (*DEV, *TEST, *TRAIN)}
        self.steps, self.runs, self.grown = [], [], False
        sides = {"eyeball": "0.5"} if seed % 2 else {}
        first = self.rows(DEV, "same")
        for row in first if not sides else ():
            row["split"] = self.random.choice(["eyeball", "blackbox"])
        self.eyeball = self.shown(self.send(first, name="first", **sides))
        self.send(self.rows(TEST, "same"), name="first", split="test")
        self.sealed = {*DEV, *TEST} - self.eyeball
        assert self.eyeball
        assert self.sealed > set(TEST)

    def rows(self, examples, ids, all_wrong=False):
        rows = []
        for place, n in enumerate(examples):
            label = self.labels[n]
            wrong = all_wrong or (place > 0 and self.random.random() < 0.5)
            name = {
                "same": f"ex-98765{n}",
                "upper": f"EX-98765{n}",
                "renamed": f"{len(self.steps)}/{place}",
                # The ids of other examples.
                "moved": f"ex-98765{min(self.eyeball)}" if ids == "moved" and not place else place,
                "missing": None,
            }[ids]
            rows.append(
                ({} if name is None else {"id": name})
                | INPUTS[self.inputs](n)
                | ({"image": f"{place}.png"} if self.inputs == "images" else {})
                | {"label": label, "prediction": f"not {label}" if wrong else label, "n": n}
            )
        return rows

    def send(self, rows, **options):
        """The run, or None if the import is refused."""
        pictures = {
            row["image"]: files.image((4, 4), (*divmod(row["n"], 256), 0))
            for row in rows
            if "image" in row
        }
        content = files.to_csv([{k: v for k, v in row.items() if k != "n"} for row in rows])
        media = files.zipped(pictures) if pictures else None
        accepted = self.owner.upload(self.project, content, media, **options).json()
        if error := self.owner.finished(accepted["job"])["error"]:
            assert "The job failed" not in error, self.steps
            return None
        self.runs = list(dict.fromkeys([*self.runs, accepted["id"]]))
        return self.viewer.get(f"runs/{accepted['id']}/")

    def sheets(self, run):
        for split in {"dev", "train", "train_dev"} & set(run["splits"]):
            for kind in ("errors", "correct"):
                body = {"kind": kind, "split": split}
                answer = self.owner.http.post(f"runs/{run['id']}/sheets/", json=body)
                if answer.is_success:
                    yield Sheet(self.viewer, answer.json()["id"])

    def shown(self, run):
        """The examples in the run's summary, rows, exports and images."""
        answers, found = [str(run)], set()
        for sheet in self.sheets(run):
            rows = sheet.rows(scope="all")
            answers += [str(rows), sheet.export(scope="all").decode()]
            for row in rows if self.inputs == "images" else ():
                picture = Image.open(io.BytesIO(self.viewer.http.get(row["image"]).content))
                high, low, _ = picture.convert("RGB").getpixel((0, 0))
                found.add(256 * high + low)
        return found | marked("".join(answers))

    def import_something(self):
        pick = self.random.choice
        pool = pick([DEV, DEV, TEST, [*DEV, *TEST], [*TRAIN, *DEV[:9], *TEST[:3]]])
        errors_only = self.random.random() < 0.4
        examples = self.random.sample(list(pool), len(pool) // 2 if errors_only else len(pool))
        ids = pick(["same", "upper", "renamed", "moved", "missing"])
        rows = self.rows(examples, ids, errors_only)
        edit = pick([None, None, "upper case", "rename the column", "add a column"])
        split = pick([None, "dev", "dev", "train", "train_dev", "a column"])
        for row in rows:
            if edit == "upper case" and "text" in row:
                row["text"] = f" {row['text'].upper()}"
            if edit == "rename the column":
                row |= {f"my {name}": row.pop(name) for name in ("text", "weight") if name in row}
            if edit == "add a column":
                row["seconds"] = self.random.random()
            if split == "a column":
                row["split"] = pick(["train", "val", "eyeball"])
        options = {"split": split} if split not in (None, "a column") else {}
        options |= pick([{}] * 12 + [{"eyeball": "0.7"}, {"unseal": "blackbox"}])
        self.steps.append((pool, "errors only" * errors_only, ids, edit, split, options))

        events = Event.objects.count()
        if (run := self.send(rows, **options)) is None:
            return
        self.grown |= "eyeball" in options
        shown = self.shown(run)
        if opened := shown & self.sealed:
            assert self.grown or "unseal" in options, (sorted(opened), self.steps)
            assert not opened & set(TEST), self.steps
            assert run["unsealed"] >= len(opened), self.steps
            assert Event.objects.count() == events + 1, self.steps
            self.sealed -= opened
        if split != "a column" and INPUTS[self.inputs](0):
            assert shown >= self.eyeball & set(examples), self.steps
            figures = run["splits"][split or "dev"]
            assert figures["errors"] == sum(row["label"] != row["prediction"] for row in rows)

    def delete_a_run(self):
        if self.runs:
            run = self.runs.pop(self.random.randrange(len(self.runs)))
            self.steps.append(f"delete {run}")
            self.owner.http.delete(f"runs/{run}/").raise_for_status()

    def restore_a_run(self):
        for deleted in self.owner.get("deleted/")["results"][:1]:
            self.steps.append(f"restore {deleted['name']}")
            self.owner.post(f"deleted/{deleted['id']}/")
            listed = self.viewer.get(f"projects/{self.project}/runs/")["results"]
            self.runs = [run["id"] for run in listed]

    def everything_about(self, run):
        """What a viewer gets from every address that names the project, the run or its sheet."""
        client = Client(headers={"Host": "localhost"})
        client.force_login(self.viewer.user)
        arguments = {
            "project": [self.project],
            "project_file": [self.project, "csv"],
            "run": [run["id"]],
            "run_file": [run["id"], "csv"],
            "two_runs": [self.runs[0], run["id"]],
            "sheet": [run["sheet"]],
            "sheet_file": [run["sheet"], "jsonl"],
            "sheet_page": [run["sheet"], "html"],
        }
        urls = [
            reverse(name, args=arguments[target])
            for name, (target, methods) in URLS.items()
            if "GET" in methods and target in arguments
        ]
        # The first round asks for the analyses, and the second reads them.
        for _ in range(2):
            self.owner.work()
            for url in urls:
                response = client.get(url, {"scope": "all"})
                assert response.status_code < 500, (url, self.steps)
                yield url, response.getvalue().decode(errors="replace")


def marked(answer):
    return set(map(int, MARK.findall(answer)))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("inputs", INPUTS)
def test_no_sequence_of_imports_shows_a_sealed_example(owner, viewer, project, inputs, seed):
    story = Story(owner, viewer, project, inputs, seed)
    steps = [story.import_something] * 5 + [story.delete_a_run, story.restore_a_run]
    for _ in range(STEPS):
        story.random.choice(steps)()
    while owner.get("deleted/")["results"]:
        story.restore_a_run()

    runs = viewer.get(f"projects/{project}/runs/")["results"]
    assert len(runs) > 3
    newest = next(run for run in runs if run["splits"].get("eyeball", {}).get("errors"))
    seen = set()
    for url, answer in story.everything_about(newest):
        assert not marked(answer) & story.sealed, (url, story.steps)
        seen |= marked(answer)
    assert seen or inputs in ("images", "nothing")
