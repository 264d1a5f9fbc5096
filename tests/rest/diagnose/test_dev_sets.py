from tests.support import files


def described(owner, project, *splits, **options):
    rows = [row | {"split": name} for name, part in splits for row in part]
    run = owner.run(files.to_csv(rows), project, **options)["id"]
    return owner.computed(f"runs/{run}/dev-set/")


def test_unlike_class_mixes_and_inputs_in_train_are_flagged(owner, project):
    dev = files.examples(300, 30)
    train = [row | {"text": f" {row['text'].upper()}"} for row in files.examples(400, 0)[295:]]
    test = [row for row in files.examples(1200, 0)[600:] if row["label"] != "cat"]
    found = described(owner, project, ("dev", dev), ("train", train), ("test", test))
    assert (found["overlap"]["count"], found["overlap"]["listed"][0]) == (5, "ex-00295")
    assert (found["class_mix"]["differs"], round(found["class_mix"]["shift"], 2)) == (True, 0.33)
    assert (found["size"]["eyeball_needed"], found["size"]["needed"]) == (1000, 14_128)


def test_pictures_are_matched_by_content_and_not_by_name(owner, project):
    for split, colours in (("dev", ["red", "blue", "teal"]), ("train", ["pink", "red", "green"])):
        media = files.zipped(
            {f"{n}.png": files.image(colour=each) for n, each in enumerate(colours)}
        )
        content = files.predictions(3, 1, image=lambda n: f"{n}.png")
        run = owner.run(content, project, name="v1", split=split, media=media)["id"]
    assert owner.computed(f"runs/{run}/dev-set/")["overlap"]["listed"] == ["ex-00000"]


def test_a_few_repeating_columns_are_no_leak(owner, project):
    rows = files.examples(60, 5, text=lambda n: ("web", "app")[n % 2])
    assert described(owner, project, ("dev", rows), ("train", rows))["overlap"] is None


def test_more_of_blackbox_moves_into_eyeball_for_later_runs(owner, project):
    first = owner.sheet(files.predictions(400, 399), project, eyeball="0.2")
    path = f"projects/{project}/eyeball/"
    assert owner.http.post(path, json={"fraction": 0.1}).status_code == 400
    owner.post(path, fraction=0.6)
    second = owner.sheet(files.predictions(401, 399), project)
    assert set(first.ids(scope="all")) < set(second.ids(scope="all"))
    assert 200 < len(second.ids(scope="all")) < 280


def test_looks_at_test_are_listed(owner, project):
    rows = files.examples()
    run = described(owner, project, ("dev", rows), ("test", rows))["history"][0]["run"]
    owner.post(f"runs/{run}/reveal/")
    [look] = owner.computed(f"runs/{run}/dev-set/")["test_looks"]
    assert look["username"] == "owner"
