"""Only the registry and the kinds' own modules know the names of task kinds."""

import re
from pathlib import Path

import pytest

from annotations.models import Split
from annotations.stats.metrics import METRICS
from annotations.task_kinds.registry import TASK_KINDS

ROOT = Path(__file__).parents[2]
NAME = rf"""["'](?:{"|".join(TASK_KINDS)})["']"""
CLASS = rf"\b(?:{'|'.join(kind.__name__ for kind in TASK_KINDS.values())})\b"
TASK = r"""(?:\btask\b["'\]]*|kind\.name\b)"""
COMPARISONS = [
    rf"""{TASK}\s*(?:[=!]==?|(?:not )?in)\s*[(\[{{]?\s*(?:{NAME}|{CLASS})""",
    rf"{NAME}\s*[=!]==?\s*[\w.]*{TASK}",
    rf"\b(?:match|switch) \(?[\w.]*{TASK}",
    rf"\b(?:filter|exclude)\([^)]*task(?:__in)?=[(\[]?{NAME}",
    rf"\bisinstance\([\w.]*kind, \(?{CLASS}",
]


def compares_a_task(source):
    return any(re.search(pattern, source) for pattern in COMPARISONS)


@pytest.mark.parametrize(
    "source",
    [
        'if split.task == "text":',
        'if dev.task not in (\n    "classification",\n    "multilabel",\n):',
        'if "regression" != new.task_kind.name:',
        "if split.task == Regression.name:",
        "match split.task:",
        'Split.objects.filter(name="dev", task="text")',
        "isinstance(split.task_kind, Multilabel)",
        '{% if task == "multilabel" %}',
        'sheet.task === "text"',
    ],
)
def test_the_search_recognises_a_comparison(source):
    assert compares_a_task(source)


def test_no_other_file_compares_the_name_of_a_task():
    files = [
        file
        for folder in ("annotations", "templates", "static/js")
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".py", ".html", ".md", ".js") and file.parent.name != "task_kinds"
    ]
    assert len(files) > 100
    assert [file.relative_to(ROOT) for file in files if compares_a_task(file.read_text())] == []


def test_an_unknown_task_is_an_error():
    with pytest.raises(KeyError, match="boxes"):
        Split(task="boxes", rule={}).task_kind  # noqa: B018


@pytest.mark.parametrize("name", TASK_KINDS)
def test_a_kind_is_registered_everywhere(name):
    browser_registry = (ROOT / "static/js/sheet/task_kinds/registry.js").read_text()
    assert f'from "./{name}.js"' in browser_registry
    assert set(TASK_KINDS[name].metrics) <= METRICS.keys()
    assert len(name) <= Split._meta.get_field("task").max_length
