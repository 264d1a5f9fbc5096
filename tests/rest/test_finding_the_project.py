"""Which project an import from the command line goes to when it names none."""

import pytest

from annotations.actions.imports import import_path
from annotations.errors import Refused
from annotations.formats.options import parse_options
from annotations.models import Project
from tests.rest.test_sealing import errors, examples, renamed, without
from tests.support import files


@pytest.fixture
def load(owner, tmp_path):
    def load(rows, user=owner.user, project=None, **options):
        path = tmp_path / "predictions.csv"
        path.write_bytes(files.to_csv(rows))
        return import_path(user, path, parse_options(options), project_name=project).runs[0]

    return load


def one_label_fixed(rows):
    return [rows[0] | {"label": "fox"}, *rows[1:]]


@pytest.mark.parametrize("dropped", [(), ("id",), ("text",), ("id", "text")])
def test_a_run_with_a_corrected_label_joins_its_project(load, dropped):
    rows = without(examples(), *dropped)
    first = load(rows, eyeball="0.5")
    load(without(examples(120, 1000), *dropped))
    second = load(one_label_fixed(rows))
    assert (second.project, Project.objects.count()) == (first.project, 2)
    assert second.splits.get().open_examples == first.splits.get().open_examples


@pytest.mark.parametrize(
    "rows",
    [renamed(errors(examples())), examples(400), examples(20)],
    ids=["errors", "more", "few"],
)
def test_a_file_joins_the_project_whose_examples_it_mostly_shares(load, rows):
    assert load(examples(), eyeball="0.5").project == load(rows).project


def test_the_choices_of_the_project_that_it_joins_are_reused(load):
    def table(rows):
        return without([row | {"answer": row["label"]} for row in rows], "label")

    first = load(table(examples()), label="answer")
    assert load(table(one_label_fixed(examples()))).project == first.project


@pytest.mark.parametrize(
    "rows",
    [examples(30) + examples(90, 1000), [row | {"label": "day"} for row in examples()]],
    ids=["some examples", "other labels"],
)
def test_it_asks_when_in_doubt(load, rows):
    load(examples(), project="Zoo", eyeball="0.5")
    with pytest.raises(Refused, match=r"“Zoo”.*--project"):
        load(rows)
    assert load(rows, project="Other").project.name == "Other"


def test_a_member_who_is_no_owner_is_asked(load, viewer):
    load(examples(), project="Zoo", eyeball="0.5")
    with pytest.raises(Refused, match=r"“Zoo”.*owner"):
        load(one_label_fixed(examples()), viewer.user)


def test_other_peoples_projects_make_no_difference(load, outsider):
    first = load(examples(), project="Zoo", eyeball="0.5")
    theirs = load(one_label_fixed(examples()), outsider.user)
    assert theirs.project != first.project
    assert not any("sealed" in note or "Zoo" in note for note in theirs.splits.get().notes)
