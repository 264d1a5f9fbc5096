"""Which project an import from the command line goes to when it names none."""

import shlex

import pytest

from annotations.actions.imports.import_file import import_path
from annotations.analyses.imports.project_choice import MIN_ROWS_TO_MATCH
from annotations.errors import Refused
from annotations.importing.options import parse_options
from annotations.management.importing import import_file
from annotations.models import Project
from annotations.store import tables
from tests.rest.imports.test_sealing import (
    DISGUISES,
    by_class,
    errors,
    examples,
    pictures,
    renamed,
    without,
)
from tests.support import files


@pytest.fixture
def load(owner, tmp_path):
    def load(rows, user=owner.user, project=None, run=None, media=None, **options):
        path = tmp_path / "predictions.csv"
        path.write_bytes(files.to_csv(rows))
        if media:
            (tmp_path / "media.zip").write_bytes(media)
        given = {
            "project_name": project,
            "run_name": run,
            "media": media and tmp_path / "media.zip",
        }
        return import_path(user, path, parse_options(options), **given).runs[0]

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


def test_rewritten_texts_sorted_by_class_start_no_project_unasked(load):
    for name, ids in (("Named", lambda n: f"ex-{n}"), ("Numbered", lambda n: n)):
        rows = by_class(examples(id=ids, text=lambda n, name=name: f"{name} photo, number {n}"))
        rows = [row | {"id": ids(place)} for place, row in enumerate(rows)]
        load(rows, project=name, eyeball="0.5")
        with pytest.raises(Refused, match=f"--project {name}"):
            load(one_label_fixed(DISGUISES["rewritten text"](rows)))


def test_rewritten_texts_join_if_the_order_of_labels_is_no_chance(load):
    assert load(examples()).project == load(DISGUISES["rewritten text"](examples())).project


@pytest.mark.parametrize("prefix", ["", "img-"])
def test_other_images_with_the_same_ids_and_labels_do_not_join_unasked(load, prefix):
    def pets(start):
        rows = examples(
            60,
            start,
            id=lambda n: f"{prefix}{n - start}",
            image=lambda n: f"{n - start}.png",
            label=lambda n: "cat" if n - start < 30 else "dog",
        )
        return {"rows": without(rows, "text"), "media": pictures(rows)}

    first = load(**pets(0), project="Pets")
    with pytest.raises(Refused, match=r"“Pets”.*other inputs"):
        load(**pets(1000))
    other = load(**pets(1000), project="Other")
    assert load(**pets(0), run="v2").project == first.project
    assert load(**pets(1000), run="v2").project == other.project


def test_the_option_in_a_refusal_can_be_pasted_into_a_shell(load):
    load(examples(), project="Zoo's $best", eyeball="0.5")
    with pytest.raises(Refused) as refusal:
        load(examples(30) + examples(90, 1000))
    pasted = str(refusal.value).split("--project ")[1].split(" to ")[0]
    assert shlex.split(pasted) == ["Zoo's $best"]


@pytest.mark.parametrize("name", ["MY ZOO", "myzoo", "“My zoo”", "'My zoo'"])
def test_a_name_matches_whatever_its_case_spaces_and_quotes(load, name):
    assert load(examples(), project="My zoo").project == load(examples(), project=name).project


def test_of_similar_names_the_exact_one_is_taken_or_it_asks(load):
    first = load(examples(), project="Zoo")
    Project.objects.filter(id=load(examples(), project="Other").project_id).update(name="zoo")
    assert load(examples(), project="Zoo", run="v2").project == first.project
    with pytest.raises(Refused, match="Several"):
        load(examples(), project="ZOO")


def test_a_new_project_says_how_many_sealed_examples_it_shows(load, tmp_path):
    sealed = 120 - load(examples(), project="Zoo", eyeball="0.5").splits.get().open_examples
    command = {"file": tmp_path / "predictions.csv", "run": None, "media": None}
    run, summary = import_file(command | {"project": "Other"})
    assert f"shows {sealed} examples that are sealed in the project “Zoo”" in summary
    # The new project's members may not know of the other one.
    assert "Zoo" not in str(run.splits.get().notes)
    load(examples(120, 1000), project="Zoo", split="train")
    assert "sealed" not in import_file(command | {"project": "Unrelated"})[1]


def test_the_count_of_sealed_examples_is_exact_for_a_large_file(load, tmp_path):
    rows = examples(MIN_ROWS_TO_MATCH + 5000)
    first = load(rows, project="Zoo", eyeball="0.5").splits.get()
    command = {"file": tmp_path / "predictions.csv", "run": None, "media": None}
    run, summary = import_file(command | {"project": "Other"})
    open_before, open_now = (
        set(tables.open_rows(split.folder, ["example"])["example"].to_pylist())
        for split in (first, run.splits.get())
    )
    assert f"shows {len(open_now - open_before):,} examples that are sealed" in summary


OTHER_TASKS = {
    "columns": lambda rows: without([row | {"speaker": "a"} for row in rows], "text"),
    "classes": lambda rows: [row | {"label": f"not {row['label']}"} for row in rows],
}


@pytest.mark.parametrize("difference", OTHER_TASKS)
def test_a_split_goes_to_the_run_of_that_name_that_it_fits(load, difference):
    def table(rows):
        return without([row | {"verdict of ours": row["label"]} for row in rows], "label")

    zoo = load(table(examples()), project="Zoo", run="v1", label="verdict of ours")
    other = load(OTHER_TASKS[difference](examples(120, 1000)), project="Other", run="v1")
    assert load(table(examples(40, 2000)), run="v1", split="test") == zoo
    with pytest.raises(Refused, match="already has a test split"):
        load(table(examples(40, 3000)), run="v1", split="test")
    assert load(OTHER_TASKS[difference](examples(40, 4000)), run="v1", split="test") == other


def test_it_asks_if_a_split_fits_several_runs_of_that_name(load):
    load(examples(), project="Zoo", run="v1")
    load(examples(120, 1000), project="Other", run="v1")
    with pytest.raises(Refused, match=r"“Other”, “Zoo”.*--project"):
        load(examples(40, 2000), run="v1", split="test")
    assert load(examples(120, 3000), run="v1").project.name not in ("Zoo", "Other")


def test_it_asks_if_the_only_run_of_that_name_has_other_classes(load):
    load(examples(), project="Zoo", run="v1")
    words = [row | {"label": "yes", "prediction": "no"} for row in examples(40, 2000)]
    with pytest.raises(Refused, match=r"“Zoo”.*--project"):
        load(words, run="v1", split="test")


def test_a_split_that_lacks_a_column_still_finds_its_run(load):
    zoo = load([row | {"keeper": "day"} for row in examples()], project="Zoo", run="v1")
    words = [row | {"label": "yes", "prediction": "no"} for row in examples(120, 1000)]
    load(words, project="Other", run="v1")
    assert load(examples(40, 2000), run="v1", split="test") == zoo
