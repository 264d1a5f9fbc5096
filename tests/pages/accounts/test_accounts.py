import re

import pytest
from django.utils import timezone

from annotations.actions.accounts.users import create_sign_in_link
from annotations.models import Invitation, SignInLink, User

NEWCOMER = {"username": "newcomer", "password": "a long passphrase"}


@pytest.fixture
def invitation(owner, project):
    return owner.post(f"projects/{project}/invitations/", role="annotator")["url"]


def test_a_sign_in_link_works_once_and_leads_nowhere_else(visit, owner):
    link = f"/sign-in/{create_sign_in_link(owner.user)}/?next=//example.com/"
    browser = visit()
    assert browser.post(link).url == "/"
    assert browser.get("/account/").status_code == 200
    assert visit().get(link).status_code == 404


def test_links_expire(visit, owner, invitation):
    link = f"/sign-in/{create_sign_in_link(owner.user)}/"
    for model in (SignInLink, Invitation):
        model.objects.update(expires_at=timezone.now())
    assert [visit().get(url).status_code for url in (link, invitation)] == [404, 404]


def test_an_invitation_lets_one_person_in(visit, owner, project, invitation):
    assert visit(owner).post(invitation).status_code == 302
    assert visit().post(invitation, NEWCOMER).status_code == 302
    assert visit().post(invitation, NEWCOMER | {"username": "second"}).status_code == 404
    members = owner.get(f"projects/{project}/members/")["results"]
    assert members == [
        {"username": "owner", "role": "owner"},
        {"username": "newcomer", "role": "annotator"},
    ]
    assert visit().post("/sign-in/", NEWCOMER).status_code == 302


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"username": "OWNER"}, "is taken"),
        ({"username": "a b"}, "letters"),
        ({"password": "password"}, "too common"),
    ],
)
def test_a_refused_sign_up_keeps_the_invitation(visit, invitation, bad, message):
    assert message in visit().post(invitation, NEWCOMER | bad).text
    assert (User.objects.count(), visit().get(invitation).status_code) == (1, 200)


def test_an_account_without_a_password_cannot_be_signed_into(visit, owner):
    for password in ("", "owner", owner.user.password):
        assert (
            visit().post("/sign-in/", {"username": "owner", "password": password}).status_code
            == 200
        )


def test_changing_a_password_takes_the_old_one(visit, owner):
    browser = visit(owner)
    assert browser.post("/account/password/", {"password": "first passphrase"}).status_code == 302
    assert browser.post("/account/password/", {"password": "second passphrase"}).status_code == 400
    assert User.objects.get().check_password("first passphrase")


def test_a_token_works_until_it_is_revoked(visit, owner):
    page = visit(owner).post("/account/tokens/", follow=True).text
    headers = {"Authorization": f"Token {re.search('id=.secret. value=.([0-9a-f]+)', page)[1]}"}
    assert owner.http.get("projects/", headers=headers).status_code == 200
    visit(owner).post(re.findall(r"/account/tokens/\w+/revoke/", page)[-1])
    assert owner.http.get("projects/", headers=headers).status_code == 401


def test_the_last_owner_stays(visit, owner, project):
    for change in ({"remove": ""}, {"role": "viewer"}):
        answer = visit(owner).post(
            f"/projects/{project}/team/member/", {"username": "owner"} | change
        )
        assert "needs an owner" in answer.text
    assert owner.get(f"projects/{project}/members/")["results"][0]["role"] == "owner"


def test_a_session_cannot_write_without_the_csrf_token(visit, owner):
    browser = visit(owner, enforce_csrf_checks=True)
    for url in ("/projects/", "/api/v1/projects/"):
        assert browser.post(url, {"name": "Forged"}).status_code == 403


def test_another_host_name_is_refused(visit):
    assert visit().get("/healthz", headers={"Host": "example.com"}).status_code == 400
