from tests.support import files

ROWS = files.examples(1500, 600)


def test_the_split_holds_across_runs_and_orders_but_the_sample_is_new(owner, project):
    first = owner.sheet(files.to_csv(ROWS), project)
    added = files.examples(1600, 0)[1500:]
    second = owner.sheet(files.to_csv(added + ROWS[::-1]), project)
    assert set(first.ids(scope="all")) == set(second.ids(scope="all"))
    assert set(first.ids()) != set(second.ids())


def test_drawing_extends_the_sample_and_never_shrinks_it(owner):
    sheet = owner.sheet(files.predictions(400, 150))
    first = sheet.ids()
    assert first != sorted(first)
    sizes = [owner.post(f"{sheet.path}draw/", size=size)["sample"] for size in (120, 50, 999)]
    assert sizes == [120, 120, 150]
    assert sheet.ids()[:100] == first


def test_the_fraction_can_only_grow_once_something_is_tagged(owner, project):
    owner.run(files.to_csv(ROWS), project)
    small = owner.sheet(files.to_csv(ROWS), project, eyeball="0.2")
    small.review(small.ids()[:1])
    assert "can only grow" in owner.refusal(files.to_csv(ROWS), project, eyeball="0.1")
    assert len(owner.sheet(files.to_csv(ROWS), project, eyeball="all").ids(scope="all")) == 600


def test_sides_that_a_file_states_hold_for_later_runs(owner, project):
    stated = files.predictions(40, 20, split=lambda n: ["eyeball", "blackbox"][n % 2])
    even = {f"ex-{n:05d}" for n in range(0, 20, 2)}
    assert set(owner.sheet(stated, project).ids()) == even
    assert set(owner.sheet(files.predictions(40, 20), project).ids()) == even


def test_test_figures_wait_for_an_owner(owner, viewer, project):
    run = owner.run(files.predictions(40, 10, split=lambda n: ["dev", "test"][n % 2]), project)
    assert run["splits"]["test"] == {"examples": 20, "errors": None, "error_rate": None}
    owner.post(f"runs/{run['id']}/reveal/")
    assert viewer.get(f"runs/{run['id']}/")["splits"]["test"]["errors"] == 5
    for split in ("test", "blackbox"):
        asked = owner.http.post(
            f"runs/{run['id']}/sheets/", json={"kind": "errors", "split": split}
        )
        assert asked.status_code == 400


def test_a_test_file_is_not_taken_for_dev_by_default(owner, project):
    owner.run(files.predictions(40, 10), project, name="v1", split="test")
    assert "the project's test examples" in owner.refusal(files.predictions(40, 5), project)


def test_a_file_of_errors_only_does_not_open_the_blackbox(owner, project):
    whole = owner.sheet(files.to_csv(ROWS), project)
    errors_only = owner.sheet(files.to_csv(ROWS[:600]), project)
    assert set(errors_only.ids(scope="all")) == set(whole.ids(scope="all"))


def test_a_file_with_none_of_devs_ids_is_not_taken_for_dev(owner, project, sheet):
    other = files.predictions(id=lambda n: f"train-{n}")
    assert "Say which split" in owner.refusal(other, project)
    assert owner.run(other, project, split="dev")["splits"]["dev"]["examples"] == 30
