from tests.support import files


def test_a_level_measured_on_a_deleted_run_can_be_removed(owner, project, visit):
    old, new = (owner.run(files.predictions(), project, name=name)["id"] for name in ("v1", "v2"))
    trial = owner.post(f"runs/{old}/trials/", size=1)["id"]
    owner.post(f"trials/{trial}/items/", position=0, answer="cat")
    owner.http.delete(f"runs/{old}/").raise_for_status()
    [level] = owner.computed(f"runs/{new}/diagnosis/")["human_levels"]

    browser = visit(owner)
    page = browser.get(f"/runs/{new}/diagnose/").text
    assert f'action="/trials/{trial}/delete/"' in page
    assert f'action="/runs/{new}/trials/"' in page
    assert level["trial"] == trial
    assert browser.post(f"/trials/{trial}/delete/", {"run": new}).url == f"/runs/{new}/diagnose/"
    assert owner.computed(f"runs/{new}/diagnosis/")["human_levels"] == []
