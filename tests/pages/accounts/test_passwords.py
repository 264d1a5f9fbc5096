"""Resets, throttling, deactivation and handing a project over."""

import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.management import call_command
from django.utils import timezone

from annotations.actions.accounts import users
from annotations.models import User

NEWCOMER = {"username": "newcomer", "password": "a long passphrase"}
NEW = {"new_password1": "another passphrase", "new_password2": "another passphrase"}


@pytest.fixture
def newcomer(visit, owner, project):
    """Their browser, signed in."""
    browser = visit()
    browser.post(owner.post(f"projects/{project}/invitations/", role="annotator")["url"], NEWCOMER)
    return browser


def link_from(browser, project, username):
    page = browser.post(f"/projects/{project}/team/reset/", {"username": username}, follow=True)
    return (re.findall(r"/reset/\w+/[\w-]+/", page.text) or [None])[0]


def test_an_owners_link_sets_the_password_once_and_ends_old_access(visit, owner, project, newcomer):
    token = users.create_token(User.objects.get(username="newcomer"))
    link, browser = link_from(visit(owner), project, "newcomer"), visit()
    form = browser.get(link).url
    assert "too common" in browser.post(form, dict.fromkeys(NEW, "password")).text
    assert "Zoo" in browser.post(form, NEW, follow=True).text
    assert "has been used" in visit().get(link, follow=True).text
    assert newcomer.get("/account/").status_code == 302
    assert (
        owner.http.get("projects/", headers={"Authorization": f"Token {token}"}).status_code == 401
    )
    assert (
        visit().post("/sign-in/", NEWCOMER | {"password": NEW["new_password1"]}).status_code == 302
    )


def test_an_owner_cannot_reset_the_way_into_another_team(visit, owner, outsider, project, newcomer):
    owner.post(f"projects/{project}/members/", username="outsider", role="viewer")
    assert link_from(visit(owner), project, "outsider") is None
    outsider.post(f"projects/{outsider.project()}/members/", username="newcomer", role="viewer")
    assert link_from(visit(owner), project, "newcomer") is None


@pytest.mark.parametrize("change", ["the owner steps down", "they join another team"])
def test_a_link_ends_with_the_right_to_make_it(visit, owner, outsider, project, newcomer, change):
    link = link_from(visit(owner), project, "newcomer")
    if change == "they join another team":
        outsider.post(f"projects/{outsider.project()}/members/", username="newcomer", role="viewer")
    else:
        owner.post(f"projects/{project}/members/", username="outsider", role="owner")
        outsider.post(f"projects/{project}/members/", username="owner", role="viewer")
    assert "has expired" in visit().get(link, follow=True).text


def test_ten_wrong_passwords_lock_the_account_for_a_while(visit, newcomer):
    wrong = NEWCOMER | {"password": "a guess"}
    answers = [visit().post("/sign-in/", wrong, REMOTE_ADDR=f"10.0.0.{n}") for n in range(10)]
    assert [each.status_code for each in answers] == [200] * 9 + [429]
    assert visit().post("/sign-in/", NEWCOMER).status_code == 429
    assert "a guess" not in str(list(AccessAttempt.objects.values()))
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert visit().post("/sign-in/", NEWCOMER).status_code == 302


def test_one_address_cannot_try_many_accounts(visit, owner):
    # Over twice the limit, since a new minute may begin on the way.
    tries = (visit().post("/sign-in/", {"username": n, "password": "x"}) for n in range(122))
    assert 429 in (each.status_code for each in tries)


def test_a_deactivated_account_is_shut_out_and_its_work_stays(visit, annotator, sheet):
    sheet.as_seen_by(annotator).edit({"example": "ex-00001", "comment": "Mine"})
    browser, before = visit(annotator), sheet.rows()
    with pytest.raises(SystemExit, match="only staff"):
        call_command("account", "owner", "--deactivate")
    User.objects.filter(username="owner").update(is_staff=True)
    call_command("account", "annotator", "--deactivate")
    assert sheet.rows() == before
    call_command("account", "annotator", "--activate")
    assert annotator.http.get(sheet.path).status_code == 401
    assert browser.get("/account/").status_code == 302
    assert visit(annotator).get("/account/").status_code == 200


def test_a_project_is_handed_over(visit, owner, annotator, project):
    def roles():
        return [each["role"] for each in owner.get(f"projects/{project}/members/")["results"]]

    invitation = owner.post(f"projects/{project}/invitations/", role="owner")["url"]
    visit(owner).post(
        f"/projects/{project}/team/member/", {"username": "annotator", "hand_over": ""}
    )
    assert (roles(), visit().get(invitation).status_code) == (["annotator", "owner"], 404)
    call_command("account", "annotator", "--hand-over-to", "owner")
    assert roles() == ["owner", "annotator"]
