from datetime import timedelta

from django.utils import timezone
from django.utils.html import strip_tags

from annotations.actions.projects.projects import remove_member
from annotations.models import Job, Project, Row, User
from tests.support import files


def text(response):
    return " ".join(strip_tags(response.text).split())


def test_the_dashboard_shows_each_members_work(visit, sheet, owner, annotator):
    theirs = sheet.as_seen_by(annotator)
    theirs.judge(["ex-00000"], "mislabeled", corrected_label="dog")
    theirs.review(sheet.ids()[:8])
    for n, row in enumerate(Row.objects.filter(reviewed=True)):
        lunch = timedelta(hours=n > 3)
        Row.objects.filter(id=row.id).update(
            reviewed_at=timezone.now() - timedelta(seconds=12 * n) - lunch
        )
    sheet.report()
    page = text(visit(owner).get(f"/sheets/{sheet.id}/review/"))
    for expected in (
        "Reviewed8 of 10",
        "Corrections to approve1",
        "annotator 8 0 8 12.0",
        "Not running",
    ):
        assert expected in page
    assert "annotator reviewed 8 rows, judged the label of 1 row" in page


def test_the_home_page_shows_every_project_at_a_glance(
    visit, sheet, owner, django_assert_max_num_queries
):
    sheet.tag(sheet.ids()[:6], sheet.category("Blurry"))
    sheet.judge(sheet.ids()[:3], "mislabeled")
    sheet.review(sheet.ids())
    for _ in range(5):
        owner.run()
    browser = visit(owner)
    with django_assert_max_num_queries(10):
        page = text(browser.get("/"))
    assert "33.3% 19.2–51.2 Blurry 10 of 10 Labels worth cleaning" in page


def test_staff_can_deactivate_an_account_and_run_a_failed_job_again(
    visit, sheet, person, annotator
):
    staff = person("staff")
    User.objects.filter(username="staff").update(is_staff=True, is_superuser=True)
    visit(staff).post(
        f"/staff/annotations/user/{annotator.user.id}/change/", {"username": "annotator"}
    )
    assert annotator.http.get("projects/").status_code == 401

    Job.objects.update(state="failed")
    chosen = {"action": "retry", "_selected_action": [job.id for job in Job.objects.all()]}
    visit(staff).post("/staff/annotations/job/", chosen)
    assert set(Job.objects.values_list("kind", "state")) == {
        ("import", "failed"),
        ("report", "queued"),
    }


def test_the_dashboard_counts_all_of_each_persons_work(visit, owner, annotator, project):
    sheet = owner.sheet(files.predictions(400, 100), project)
    theirs, ids = sheet.as_seen_by(annotator), sheet.ids()
    categories = [sheet.category(name) for name in ("Blurry", "Dark", "Small")]
    for who, rows in ((sheet, ids[:30]), (theirs, ids[30:])):
        who.review(rows)
        for category in categories:
            who.tag(rows, category)
    sheet.edit(*({"example": each, "reviewed": False} for each in ids[:5]))
    sheet.tag(ids[:2], categories[0], value=False)
    controls = theirs.controls()
    controls.review(controls.ids()[:7])

    def page():
        sheet.report()
        return text(visit(owner).get(f"/sheets/{sheet.id}/review/"))

    assert (
        "owner reviewed 30 rows, took back the review of 5 rows, tagged 30 rows, "
        "removed a tag from 2 rows"
    ) in page()
    assert "annotator reviewed 70 rows, tagged 70 rows" in page()
    assert "annotator reviewed 7 rows among the correct examples" in page()
    assert "7 of 100 correct examples" in page()


def test_a_removed_members_work_stays_in_people(visit, sheet, owner, annotator, project):
    theirs = sheet.as_seen_by(annotator)
    theirs.review(sheet.ids()[:8])
    theirs.controls().review(theirs.controls().ids()[:3])
    remove_member(Project.objects.get(id=project), owner.user, annotator.user)
    page = text(visit(owner).get(f"/sheets/{sheet.id}/review/"))
    assert "annotator No longer a member 8 3 11" in page


def test_changes_to_categories_are_in_the_activity(visit, sheet, owner):
    blurry, dark, small = (sheet.category(name) for name in ("Blurry", "Dark", "Small"))
    sheet.tag(sheet.ids()[:2], blurry)
    owner.post(f"categories/{blurry}/merge/", into=dark)
    owner.patch(f"categories/{small}/", name="Tiny")
    owner.patch(f"categories/{small}/", archived=True)
    page = text(visit(owner).get(f"/sheets/{sheet.id}/review/"))
    assert "owner merged the category “Blurry” into “Dark”" in page
    assert "owner renamed the category “Small” to “Tiny”" in page
    assert "owner archived the category “Tiny”" in page
