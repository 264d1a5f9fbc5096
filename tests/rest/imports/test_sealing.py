"""An example that a project has sealed stays sealed, and no other is hidden."""

import random

import pytest
from django.test import Client

from annotations.models import Event, Project, Split
from tests.support import files
from tests.support.rest import Sheet


def examples(count=120, start=0, **columns):
    """The labels follow no pattern, and every other row is wrong."""
    labels = random.Random(start).choices(files.CLASSES, k=count)
    return [
        {"id": f"ex-{n}", "text": f"A photo from the zoo, number {n}", "label": label}
        | {"prediction": label if n % 2 else "fox"}
        | {name: value(n) for name, value in columns.items()}
        # The confidence says which example a row is, whatever happens to its id and inputs.
        | {"confidence": n / 10_000}
        for n, label in enumerate(labels, start)
    ]


def without(rows, *names):
    return [{name: value for name, value in row.items() if name not in names} for row in rows]


def errors(rows):
    return [row for row in rows if row["label"] != row["prediction"]]


def renamed(rows):
    return [row | {"id": f"other-{place}"} for place, row in enumerate(rows)]


@pytest.fixture
def load(owner, project):
    """Import rows. The run comes back with `shown`: the examples on the sheet of errors."""
    Project.objects.update(salt="0123456789abcdef")

    def load(rows, **options):
        run = owner.run(files.to_csv(rows), project, **options)
        split = options.get("split", "dev")
        if split == "test":
            return run
        sheet = owner.post(f"runs/{run['id']}/sheets/", kind="errors", split=split)["id"]
        shown = Sheet(owner, sheet).rows(scope="all")
        return run | {"shown": {round(10_000 * row["confidence"]) for row in shown}}

    return load


DISGUISES = {
    "no ids": lambda rows: without(rows, "id"),
    "renamed ids": renamed,
    "upper-case ids and no text": lambda rows: [
        row | {"id": row["id"].upper()} for row in without(rows, "text")
    ],
    "ids in another column": lambda rows: [
        {"key": row["id"]} | rest
        for row, rest in zip(rows, without(rows, "id", "text"), strict=True)
    ],
    "other spacing, case and column name": lambda rows: without(
        [row | {"model_input": row["text"].upper().replace(",", " , ")} for row in renamed(rows)],
        "text",
    ),
    "ids of other examples": lambda rows: [
        row | {"id": other["id"]} for row, other in zip(rows, rows[::-1], strict=True)
    ],
    "rewritten text": lambda rows: [row | {"text": f"Classify: {row['text']}"} for row in rows],
}


@pytest.mark.parametrize("split", ["dev", "train"])
@pytest.mark.parametrize("disguise", DISGUISES)
def test_errors_keep_their_sides(load, disguise, split):
    first = load(examples(), eyeball="0.5")
    second = load(DISGUISES[disguise](errors(examples())), split=split)
    assert second["shown"] == first["shown"]
    kept = 60 - len(first["shown"])
    assert (second["kept_sealed"], second["unsealed"]) == (kept, 0)
    assert second["splits"][split]["errors"] == 60
    assert any(f"{kept} examples" in note and "sealed" in note for note in second["notes"])


@pytest.mark.parametrize("split", ["dev", "train", "train_dev"])
def test_test_examples_stay_sealed_under_another_split_name(load, split):
    load(examples(), name="v1")
    load(examples(40, 1000), name="v1", split="test")
    run = load([row | {"split": split} for row in examples() + examples(40, 1000)], split=split)
    assert run["shown"] == set(range(0, 120, 2))
    assert (run["kept_sealed"], run["splits"][split]["errors"]) == (40, 80)


def test_a_dev_split_with_no_open_example_can_be_explored(owner, load):
    load(examples(), split="test")
    assert owner.computed(f"runs/{load(examples(), split='dev')['id']}/slices/")["count"] == 0


def test_the_splits_of_one_file_are_checked_against_each_other(owner, project):
    test = [row | {"split": "test"} for row in examples(10)]
    train = [row | {"split": "train"} for row in renamed(examples(30))]
    run = owner.run(files.to_csv(test + train), project)
    sheet = owner.post(f"runs/{run['id']}/sheets/", kind="errors", split="train")["id"]
    assert (len(Sheet(owner, sheet).rows(scope="all")), run["kept_sealed"]) == (10, 10)


@pytest.mark.parametrize("width", [6, 60])
def test_features_are_recognised_together(load, width):
    """No column tells examples apart, the numbers are written anew, and a column has changed."""

    def table(form, seed):
        values = random.Random(0)
        rows = without(examples(seconds=lambda n: (n + seed * (width == 6)) % 5), "text")
        return [
            row | {f"x{i}": form(values.randrange(36 // width + 2)) for i in range(width)}
            for row in rows
        ]

    first = load(table(int, 0), eyeball="0.5")
    assert load(renamed(errors(table(float, 1))))["shown"] == first["shown"]


def test_media_are_recognised_by_their_bytes_and_not_their_paths(load):
    def pictured(rows, **options):
        rows = [row | {"image": f"{place}.png"} for place, row in enumerate(rows)]
        return load(without(rows, "id", "text"), media=pictures(rows), **options)

    first = pictured(examples(), eyeball="0.5")
    assert pictured(errors(examples())[::-1])["shown"] == first["shown"]
    assert pictured(examples(120, 1000), split="train")["kept_sealed"] == 0


@pytest.mark.parametrize("inputs", ["text", "categories", "a date", "none"])
@pytest.mark.parametrize("labels", ["random", "in turn"])
def test_other_examples_with_the_same_ids_and_some_equal_cells_stay_open(load, inputs, labels):
    def table(start):
        rows = examples(
            120,
            start,
            id=lambda n: n - start,
            prompt=lambda n: "You are a helpful zoo keeper. Name the animal.",
            site=lambda n: "a rare site" if n % 100 < 4 else random.Random(n).choice("ab"),
            day=lambda n: f"2020-{n % 12 + 1}-{n % 25 + 1}",
        )
        for n, row in enumerate(rows if labels == "in turn" and inputs == "text" else ()):
            row |= {"label": files.CLASSES[n % 3], "prediction": "fox"}
        dropped = {"text": (), "categories": ("text", "day"), "a date": ("text", "site")}
        return without(rows, *dropped.get(inputs, ("text", "day", "site", "prompt")))

    load(table(0), split="test")
    train = load(table(1000), split="train")
    assert (train["kept_sealed"], len(train["shown"])) == (0, train["splits"]["train"]["errors"])


def test_real_duplicates_hide_only_the_copies_of_sealed_examples(load):
    first = load(examples(), name="v1", eyeball="0.5")
    train = load(renamed(examples(20) + examples(100, 1000)), name="v1", split="train")
    assert train["shown"] == {n for n in first["shown"] if n < 20} | set(range(1000, 1100, 2))
    assert train["splits"]["train"]["errors"] == 60
    # An example that people have seen is not hidden because test turns out to have it too.
    load(renamed(examples(20)), name="v1", split="test")
    second = load(examples(), name="v2")
    assert (second["shown"], second["splits"]["dev"]) == (first["shown"], first["splits"]["dev"])


def test_twins_in_dev_keep_their_own_sides(load):
    twins = examples(text=lambda n: f"A photo from the zoo, number {n // 4}")
    assert load(twins, eyeball="0.5")["shown"] == load(twins[::-1])["shown"]


def test_errors_that_cannot_be_recognised_are_refused(owner, project, load):
    rows = without(examples(), "text")
    load(rows, eyeball="0.5")
    for options in ({}, {"split": "dev"}):
        refusal = owner.refusal(files.to_csv(renamed(errors(rows))), project, **options)
        assert "cannot tell which" in refusal
    assert len(load(renamed(errors(rows)), unseal="blackbox")["shown"]) == 60


def test_a_file_cannot_move_sealed_examples_to_eyeball_by_itself(load):
    first = load(examples(split=lambda n: "eyeball" if n < 40 else "blackbox"))
    moved = examples(split=lambda n: "eyeball" if n < 80 else "blackbox")
    assert load(moved)["shown"] == first["shown"]
    assert load(moved, unseal="blackbox")["unsealed"] == 40
    assert load(examples())["shown"] == set(range(0, 80, 2))


def test_an_owner_opens_examples_on_purpose_and_everyone_can_see_that(owner, viewer, load):
    load(examples(), name="v1", eyeball="0.5")
    load(examples(40, 1000), name="v1", split="test")
    both = examples() + examples(40, 1000)
    grown = load(both, name="v2", split="dev", eyeball="all")
    assert (len(grown["shown"]), grown["kept_sealed"]) == (60, 40)
    opened = load(both, name="v3", split="dev", unseal="test")
    assert (len(opened["shown"]), opened["kept_sealed"], opened["unsealed"]) == (80, 0, 40)
    assert [(event.user, event.what) for event in Event.objects.order_by("id")][-2:] == [
        (owner.user, f"opened {grown['unsealed']} sealed examples by importing v2"),
        (owner.user, "opened 40 sealed examples by importing v3"),
    ]
    client = Client(headers={"Host": "localhost"})
    client.force_login(viewer.user)
    assert "40 examples that were sealed are now open" in client.get(f"/runs/{opened['id']}/").text


def test_a_larger_fraction_opens_its_share_of_renamed_examples(owner, project, load):
    first = load(examples(600), eyeball="0.3")
    assert load(renamed(examples(600)), split="dev")["shown"] == first["shown"]
    owner.post(f"projects/{project}/eyeball/", fraction=0.6)
    grown = load(renamed(examples(600)), name="grown", split="dev")
    assert grown["shown"] > first["shown"]
    assert 150 < len(grown["shown"]) < 210
    assert load(examples(600), name="first ids")["shown"] == grown["shown"]


def test_opening_a_file_of_errors_does_not_take_the_errors_out_of_blackbox(load):
    first = load(examples(), eyeball="0.5")
    assert len(load(errors(examples()), unseal="blackbox")["shown"]) == 60
    assert load(examples(), name="later")["shown"] == first["shown"]


def test_the_seal_outlasts_the_run_that_made_it(owner, load):
    first = load(examples(), eyeball="0.5")
    second = load(renamed(errors(examples())))
    owner.http.delete(f"runs/{first['id']}/")
    owner.http.delete(f"deleted/{owner.get('deleted/')['results'][0]['id']}/")
    owner.http.delete(f"runs/{second['id']}/")
    assert load(errors(examples()))["shown"] == first["shown"]


def test_what_the_first_release_opened_by_mistake_is_sealed_in_later_runs(load):
    first = load(examples(), name="v1", eyeball="0.5")
    load(examples(40, 1000), name="v1", split="test")
    load(renamed(examples() + examples(40, 1000)), split="dev", unseal="all")
    Split.objects.update(eyeball_fraction=None, unsealed=0)
    assert load(examples() + examples(40, 1000), split="dev")["shown"] == first["shown"]


def test_a_preview_leaves_out_sealed_rows_and_counts_them(owner, project, load):
    load(examples(40), split="test")
    preview = owner.preview(project, files.to_csv(examples(43)), split="train")["result"]
    assert [row[0] for row in preview["rows"]] == ["ex-40", "ex-41", "ex-42"]
    assert any("40 examples" in note for note in preview["notes"])


def by_class(rows):
    return sorted(rows, key=lambda row: row["label"])


@pytest.mark.parametrize("split", ["dev", "train"])
@pytest.mark.parametrize("prefix", ["ex-", "7000"])
def test_ids_that_are_no_row_numbers_are_believed_in_a_file_sorted_by_class(load, split, prefix):
    dev, test = (by_class(examples(120, n, id=lambda n: f"{prefix}{n}")) for n in (0, 1000))
    first = load(dev, name="v1", eyeball="0.5")
    load(test, name="v1", split="test")
    assert load(DISGUISES["rewritten text"](dev + test), split=split)["shown"] == first["shown"]


def pictures(rows):
    colours = {row["image"]: (*divmod(round(1e4 * row["confidence"]), 256), 0) for row in rows}
    return files.zipped({path: files.image(colour=each) for path, each in colours.items()})


def photos(prefix, start=0):
    names = {"id": lambda n: f"{prefix}{n}", "image": lambda n: f"{prefix}{n}.png"}
    return without(examples(120, start, **names), "text")


@pytest.mark.parametrize("zip_follows", [True, False])
def test_a_run_that_could_not_be_recognised_moves_no_example(owner, load, zip_follows):
    old, new = photos("a"), photos("b") + photos("b", 1000)
    first = load(old, name="v1", media=pictures(old), eyeball="0.5")
    load(photos("a", 1000), name="v1", media=pictures(photos("a", 1000)), split="test")
    unrecognised = load(new, split="dev")
    if zip_follows:
        sent = owner.http.post(f"runs/{unrecognised['id']}/media/", files={"media": pictures(new)})
        assert not owner.finished(sent.json()["job"])["error"]
    assert load(new, media=pictures(new), split="dev")["shown"] == first["shown"]
    assert load(old, name="v2", media=pictures(old))["shown"] == first["shown"]


def test_a_smaller_fraction_seals_examples_that_came_under_other_ids(load):
    load(renamed(examples()), eyeball="all")
    second = load(examples(), split="dev", eyeball="0.5")
    assert len(second["shown"]) < 60
    for split in ("dev", "train"):
        assert load(examples(), split=split)["shown"] == second["shown"]


def test_an_ordinary_blackbox_is_not_mentioned(load):
    load(examples(), name="v1", eyeball="0.5")
    load(examples(40, 1000), name="v1", split="test")
    second = load(examples(), name="v2")
    assert second["kept_sealed"]
    assert "sealed" not in str(second["notes"])
    assert "stay sealed" in str(load(examples() + examples(40, 1000), split="dev")["notes"])
    assert "stay sealed" in str(load(examples(split=lambda n: "eyeball"))["notes"])
