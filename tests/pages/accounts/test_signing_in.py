"""Sign-in links, usernames in any case, expired sessions and the staff pages."""

import pytest

from annotations.actions.accounts import users
from annotations.models import User

PASSWORD = "a long passphrase"


def test_a_preview_of_a_link_neither_spends_it_nor_signs_in(visit, owner):
    link, chat, browser = f"/sign-in/{users.create_sign_in_link(owner.user)}/", visit(), visit()
    assert chat.get(link).status_code == 200
    assert chat.get("/account/").status_code == 302
    assert browser.post(f"{link}?next=/account/", follow=True).request["PATH_INFO"] == "/account/"
    assert 'href="/sign-in/"' in chat.get(link).text


@pytest.mark.parametrize(("stored", "typed"), [("Dana", "dANA"), ("Émile", "émile")])
def test_a_username_is_the_same_in_any_case(visit, owner, project, stored, typed):
    users.create_account(stored, PASSWORD)
    User.objects.filter(username=stored).update(is_staff=True)
    for page in ("/sign-in/", "/staff/login/"):
        assert visit().post(page, {"username": typed, "password": PASSWORD}).status_code == 302
    added = owner.post(f"projects/{project}/members/", username=typed, role="viewer")
    assert added["username"] == stored
    assert "is taken" in visit(owner).post("/account/name/", {"username": typed}).text


def test_changing_the_case_of_a_name_gives_no_more_guesses(visit, owner):
    users.create_account("dana", PASSWORD)
    for name in ["dana", "Dana", "DANA", "danA", "dAna"] * 2:
        visit().post("/sign-in/", {"username": name, "password": "a guess"})
    assert visit().post("/sign-in/", {"username": "DAna", "password": PASSWORD}).status_code == 429


def test_a_form_sent_after_the_session_ended_leads_back_to_its_page(visit, owner, project):
    page = f"/projects/{project}/team/"
    headers = {"Referer": f"http://localhost{page}"}
    answer = visit().post(f"{page}invite/", {"role": "viewer"}, headers=headers)
    assert answer.url == f"/sign-in/?next={page}"
    without_cookies = visit(enforce_csrf_checks=True).post(f"{page}invite/", headers=headers)
    assert f'href="/sign-in/?next={page}"' in without_cookies.text


def test_staff_status_is_enough_to_manage_accounts_and_jobs(visit, owner, outsider):
    User.objects.filter(username="owner").update(is_staff=True)
    staff = visit(owner)
    assert staff.get("/staff/annotations/job/").status_code == 200
    page = f"/staff/annotations/user/{outsider.user.id}/change/"
    assert staff.post(page, {"username": "outsider"}).status_code == 302
    assert staff.post(page, {"username": "outsider", "is_active": "on"}).status_code == 302
    # Locking someone out there ends their tokens, as the command does.
    assert outsider.http.get("projects/").status_code == 401
    assert "is taken" in staff.post(page, {"username": "OWNER", "is_active": "on"}).text


@pytest.mark.parametrize("kept", ["is_active", "is_staff"])
def test_the_last_staff_account_cannot_lock_everyone_out(visit, owner, kept):
    User.objects.update(is_staff=True, is_superuser=True)
    page = f"/staff/annotations/user/{owner.user.id}/change/"
    assert "only staff account" in visit(owner).post(page, {"username": "owner", kept: "on"}).text
    assert User.objects.filter(is_active=True, is_staff=True).count() == 1
