"""Invitations, roles, and forms that arrive twice."""

import re

import pytest

from annotations.actions.projects.trash import undelete
from annotations.models import Project, User

NEWCOMER = {"username": "newcomer", "password": "a long passphrase"}


@pytest.fixture
def invite(owner, project):
    return lambda role: owner.post(f"projects/{project}/invitations/", role=role)


def test_a_new_link_is_shown_with_its_own_role(visit, owner, project):
    page = visit(owner).post(f"/projects/{project}/team/invite/", {"role": "owner"}, follow=True)
    assert "to join as an owner" in page.text
    assert re.search(r'Role <select name="role">.*<option selected>(\w+)', page.text)[1] == "owner"


def test_open_invitations_are_listed_and_can_be_cancelled(visit, owner, viewer, project, invite):
    first, second = invite("owner"), invite("viewer")
    listed = owner.get(f"projects/{project}/invitations/")["results"]
    assert [(each["role"], each["created_by"]) for each in listed] == [
        ("owner", "owner"),
        ("viewer", "owner"),
    ]
    cancel = f"/invitations/{first['id']}/cancel/"
    assert cancel in visit(owner).get(f"/projects/{project}/team/").text
    assert cancel not in visit(viewer).get(f"/projects/{project}/team/").text
    assert "is cancelled" in visit(owner).post(cancel, follow=True).text
    assert [visit().get(each["url"]).status_code for each in (first, second)] == [404, 200]
    assert owner.http.delete(f"invitations/{second['id']}/").status_code == 204
    assert owner.get(f"projects/{project}/invitations/")["count"] == 0


def test_a_removed_member_cannot_come_back_by_a_spare_link(
    visit, owner, annotator, project, invite
):
    spare = invite("annotator")["url"]
    removal = {"username": "annotator", "remove": ""}
    page = visit(owner).post(f"/projects/{project}/team/member/", removal, follow=True)
    assert visit(annotator).post(spare).status_code == 404
    assert "1 open invitation is cancelled" in page.text


def test_a_change_of_role_is_confirmed(visit, owner, annotator, project):
    change = {"username": "annotator", "role": "viewer"}
    page = visit(owner).post(f"/projects/{project}/team/member/", change, follow=True)
    assert "annotator is now a viewer." in page.text


def test_joining_twice_signs_in_to_the_one_account(visit, project, invite):
    link = invite("annotator")["url"]
    # The browser drops the first answer, with its cookie.
    visit().post(link, NEWCOMER)
    browser = visit()
    assert browser.post(link, NEWCOMER).url == f"/projects/{project}/"
    assert browser.get(f"/projects/{project}/").status_code == 200
    assert User.objects.filter(username="newcomer").count() == 1
    assert visit().post(link, NEWCOMER | {"password": "someone else's"}).status_code == 404


def test_creating_a_project_twice_makes_one(visit, owner):
    places = {visit(owner).post("/projects/", {"name": "Pets"}).url for _ in range(2)}
    assert (len(places), Project.objects.count()) == (1, 1)


@pytest.mark.parametrize(
    ("change", "activity"),
    [
        ({"role": "viewer"}, "changed the role of annotator from annotator to viewer"),
        ({"remove": ""}, "removed annotator from the project"),
    ],
)
@pytest.mark.parametrize("run_is_deleted", [False, True])
def test_opinions_are_withdrawn_from_someone_who_can_no_longer_give_them(
    visit, owner, annotator, project, sheet, change, activity, run_is_deleted
):
    sheet.review(sheet.ids())
    owner.post(f"{sheet.path}opinions/", username="annotator", share=1)
    sheet.as_seen_by(annotator).review(sheet.ids()[:1])
    if run_is_deleted:
        owner.http.delete(f"runs/{sheet.run}/").raise_for_status()
    form = {"username": "annotator"} | change
    page = visit(owner).post(f"/projects/{project}/team/member/", form, follow=True)
    visit(owner).post(f"/projects/{project}/team/member/", form)
    if run_is_deleted:
        undelete(Project.objects.get(bin_of=project), owner.user)
    asked = owner.get(f"{sheet.path}opinions/")["results"]
    assert asked == [{"username": "annotator", "asked": 1, "given": 1}]
    assert "The request for 9 second opinions is withdrawn." in page.text
    assert visit(owner).get(f"/sheets/{sheet.id}/review/").text.count(activity) == 1
    owner.post(f"{sheet.path}sign-off/", note="Done")
