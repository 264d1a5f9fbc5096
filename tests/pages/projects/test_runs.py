"""Renaming a run, the size of its dev set, and imports that fail."""

import re

from tests.support import files


def field(page, name):
    return re.search(f'name="{name}"[^>]*? value="(.*?)"', page.text)[1]


def test_a_run_is_renamed_everywhere(owner, project, visit):
    first = owner.sheet(project=project, name="v1")
    first.tag(["ex-00001"], first.category("Blurry"))
    second = owner.sheet(project=project, name="v2")
    owner.computed(f"projects/{project}/leaderboard/")

    assert owner.patch(f"runs/{first.run}/", name=" small  <b> ")["name"] == "small <b>"
    assert second.row("ex-00001")["carried_from"] == "small <b>"
    assert "small <b>" in str(owner.computed(f"projects/{project}/leaderboard/"))

    for _ in range(2):
        page = visit(owner).post(f"/runs/{second.run}/rename/", {"name": "large"}, follow=True)
        assert field(page, "name") == "large"


def test_a_name_that_is_taken_or_empty_is_refused_and_nothing_changes(owner, project):
    owner.run(project=project, name="v1")
    run = owner.run(files.predictions(9, 9), project, name="v2")
    for body, message in (
        ({"name": "v1", "dev_size": 90}, "already has a run named “v1”"),
        ({"name": " "}, "needs a name"),
        ({"name": "v3", "dev_size": 2}, "too many"),
    ):
        assert message in owner.http.patch(f"runs/{run['id']}/", json=body).json()["detail"]
    assert owner.get(f"runs/{run['id']}/") == run


def test_the_size_of_dev_shows_what_is_stored_and_a_rate_keeps_it(owner, project, visit):
    run, client = owner.run(files.predictions(9, 9), project)["id"], visit(owner)

    def shown():
        page = client.get(f"/runs/{run}/")
        return field(page, "dev_size"), field(page, "error_rate")

    client.post(f"/runs/{run}/dev-size/", {"dev_size": "3000", "error_rate": ""})
    assert shown() == ("3000", "")
    assert owner.patch(f"runs/{run}/", error_rate="0.07")["splits"]["dev"]["examples"] == 3000
    assert shown() == ("3000", "7%")
    client.post(f"/runs/{run}/dev-size/", {"dev_size": "", "error_rate": "12.345%"})
    assert shown() == ("", "12.345%")


def test_a_size_or_rate_sent_alone_replaces_a_stored_one_that_it_contradicts(owner, project):
    run = owner.run(files.predictions(30, 30), project)["id"]

    def after(**body):
        dev = owner.patch(f"runs/{run}/", **body)["splits"]["dev"]
        return dev["examples"], dev["error_rate"]["value"]

    assert after(dev_size=100) == (100, 0.3)
    assert after(error_rate=0.2) == (None, 0.2)
    assert after(dev_size=120) == (120, 0.25)
    assert after(error_rate=0.5) == (120, 0.5)


def test_a_size_and_rate_that_cannot_both_hold_are_refused_for_that_reason(owner, project):
    run = owner.run(files.predictions(30, 30), project, error_rate="0.5")
    for body, message in (
        ({"dev_size": 100, "error_rate": 0.2}, "20% of 100 examples is 20, but the file holds 30"),
        ({"dev_size": 20, "error_rate": 0.2}, "30 errors, too many for a dev size of 20"),
        ({"dev_size": 20}, "30 errors, too many for a dev size of 20"),
    ):
        assert message in owner.http.patch(f"runs/{run['id']}/", json=body).json()["detail"]
    assert owner.get(f"runs/{run['id']}/") == run


def test_media_that_could_not_be_added_is_worded_as_media(owner, project, visit):
    run = owner.run(project=project)["id"]
    sent = owner.http.post(f"runs/{run}/media/", files={"media": ("a.zip", files.zipped({}))})
    owner.finished(sent.json()["job"])
    assert "The media in “a.zip” was not added (just now)" in visit(owner).get(f"/runs/{run}/").text


def test_an_owner_finds_the_cause_of_an_import_that_failed(owner, viewer, project, visit):
    twice = b"id,label,prediction\nsecret,a,b\nsecret,a,a\n"
    for filename in ("v1.csv", "v2.csv"):
        owner.refusal(twice, project, filename=filename)
    address, client = f"/projects/{project}/", visit(owner)
    assert client.get(address).text.count("The id “secret” is on line 2 and line 3") == 2
    assert "secret" not in visit(viewer).get(address).text

    owner.run(project=project, filename="v1.csv")
    page = client.get(address).text
    assert re.findall("“(.*?)” was not imported", page) == ["v2.csv"]
    for _ in range(2):
        after = client.post(re.search(r"/imports/\d+/dismiss/", page)[0], follow=True)
        assert (after.status_code, "was not imported" in after.text) == (200, False)


def test_a_preview_catches_a_name_that_the_import_would_refuse(owner, project):
    owner.run(project=project, name="v1")
    content = files.predictions(errors=5)

    def question(content, **options):
        return owner.preview(project, content, **options)["result"]["question"]

    assert "“v1” already has a dev split" in question(content, name=" v1 ")
    assert question(content, name="v2") is None
    assert question(content.replace(b"ex-", b"t-"), name="v1", split="test") is None

    models = b"id,label,pred_small,pred_large\n1,a,a,b\n2,b,a,b\n"
    owner.run(models, project, name="new", split="dev")
    assert "“new " in question(models, name="new", split="dev")
