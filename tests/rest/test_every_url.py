"""Every URL in every role: who gets in, and that no answer holds a sealed example."""

import re
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from annotations.actions.accounts.users import create_sign_in_link
from annotations.models import Correction, Job, User
from annotations.pages.accounts.admin import site
from annotations.queries.accounts.users import reset_path
from tests.support import files
from tests.support.urls import AUDIT_ROWS, RANKS, URLS


def routes(resolver, prefix=""):
    for pattern in resolver.url_patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern, f"{pattern.namespace}:" if pattern.namespace else prefix)
        else:
            yield f"{prefix}{pattern.name}"


@pytest.fixture
def world(owner, annotator, viewer, outsider, project):
    """Every id, text, class and file name of a blackbox or test example says SEALED."""
    rows = [
        {
            "id": f"{word}-{n}",
            "split": split,
            "text": f"The {word} text of example {n}",
            "image": f"{word}-{n}.png",
            "label": f"{word} cat",
            "prediction": f"{word} dog" if n % 2 == 0 else f"{word} CAT",
        }
        for split, word in (("eyeball", "open"), ("blackbox", "SEALED-b"), ("test", "SEALED-t"))
        for n in range(6)
    ]
    media = files.zipped({row["image"]: files.image() for row in rows if row["id"] != "open-5"})
    errors_only = owner.run(files.predictions(3, 3), project)
    # Every kind of change between two runs, on both sides of the seal.
    before = [dict(row) for row in rows]
    for first in (0, 6):
        before[first + 1] |= {"label": f"{before[first]['label']} once"}
        before[first + 2] |= {"prediction": before[first]["label"]}
        before[first + 3] |= {"id": f"{before[first]['id']}-gone"}
        before[first + 4] |= {"text": "Other", "image": "other.png"}
    earlier = owner.run(files.to_csv(before), project, name="earlier")
    trained_on = [row | {"split": "train", "id": f"train-{n}"} for n, row in enumerate(rows[:2])]
    sheet = owner.sheet(files.to_csv(rows + trained_on), project, media=media)
    hashed = owner.run(eyeball="0.5")
    for name, role in (("annotator", "annotator"), ("viewer", "viewer")):
        owner.post(f"projects/{hashed['project']}/members/", username=name, role=role)
    owner.post(f"projects/{project}/objective/", optimise=[{"metric": "macro_f1"}], reason="Rare")
    sheet.tag(["open-0"], category := sheet.category("Blurry"))
    sheet.review(sheet.ids())
    sheet.judge(["open-0", "open-2"], "mislabeled", corrected_label="lynx")
    decided, waiting = (
        each["proposal"] for each in owner.get(f"projects/{project}/corrections/")["results"]
    )
    owner.post(f"projects/{project}/corrections/", proposals=[decided], approved=True)
    audits = [owner.audit(sheet.run, "blackbox", size=2) for _ in range(2)]
    for position in range(2):
        owner.post(
            f"audits/{audits[0]}/items/",
            position=position,
            verdict="mislabeled",
            corrected_label="lynx",
            new_class=True,
        )
    owner.post(f"audits/{audits[0]}/", applied=True)
    # Earlier audits hold the whole blackbox, so the last has nothing to draw.
    owner.audit(sheet.run, "blackbox", size=1000)
    failed_audit = owner.post(f"runs/{sheet.run}/audits/", part="blackbox")["id"]
    sheet.report()
    invitation = owner.post(f"projects/{project}/invitations/", role="viewer")
    trial = owner.post(f"runs/{sheet.run}/trials/")["id"]
    pictured = next(
        each for each in owner.get(f"trials/{trial}/items/")["results"] if each["image"]
    )
    owner.http.delete(f"runs/{owner.run(files.predictions(3, 3), project, name='old')['id']}/")
    User.objects.filter(username="viewer").update(invited_to=project)
    arguments = {
        "deleted": [owner.get("deleted/")["results"][0]["id"]],
        "reset": reset_path(outsider.user).split("/")[2:4],
        "trial": [trial],
        None: [],
        "project": [project],
        "run": [sheet.run],
        "two_runs": [earlier["id"], sheet.run],
        "hashed_run": [hashed["id"]],
        "hashed_project": [hashed["project"]],
        "errors_only": [errors_only["id"]],
        "sheet": [sheet.id],
        "category": [category],
        "job": [Job.objects.get(run=sheet.run).id],
        "failed_import": [owner.upload(project, b"no table").json()["job"]],
        "run_file": [sheet.run, "csv"],
        "sheet_file": [sheet.id, "jsonl"],
        "sheet_page": [sheet.id, "html"],
        "project_file": [project, "csv"],
        "correction": [Correction.objects.get(audit=None).id],
        "audit": [audits[0]],
        "open_audit": [audits[1]],
        "failed_audit": [failed_audit],
        "audit_file": [audits[0], "csv"],
        "link": [create_sign_in_link(outsider.user)],
        "invitation": [invitation["url"].split("/")[-2]],
        "invitation_id": [invitation["id"]],
    }
    people = {
        "anyone": None,
        "account": outsider,
        "viewer": viewer,
        "annotator": annotator,
        "owner": owner,
    }
    bodies = {
        "pictured": {"position": pictured["position"]},
        "approve": {"approve": waiting},
        "ruling": {"proposals": [waiting], "approved": False},
        "merge": {"into": sheet.category("Dark"), "sheet": sheet.id},
        "split": {"name": "Smeared", "sheet": sheet.id, "examples": ["open-0"]},
    }
    sheet.report()
    owner.computed(f"runs/{sheet.run}/diagnosis/")
    owner.computed(f"runs/{sheet.run}/slices/")
    owner.compare(earlier["id"], sheet.run)
    owner.computed(f"projects/{project}/leaderboard/")
    owner.computed(f"runs/{sheet.run}/dev-set/")
    return SimpleNamespace(sheet=sheet, arguments=arguments, people=people, bodies=bodies)


def ask(person, method, url, body):
    """The status and all that was answered. Whatever the request wrote is rolled back."""
    client = Client(headers={"Host": "localhost"})
    options = {"content_type": "application/json"} if "/api/" in url and method != "GET" else {}
    if body in ("upload", "edited"):
        content = files.predictions() if body == "upload" else b"id,Blurry\nopen-0,0\n"
        body, options = {"file": SimpleUploadedFile("new.csv", content)}, {}
    if body == "media":
        body, options = {"media": SimpleUploadedFile("media.zip", files.zipped({}))}, {}
    with transaction.atomic():
        if person:
            client.force_login(person.user)
        response = getattr(client, method.lower())(url, body, **options)
        answer = f"{response.headers}{response.getvalue().decode(errors='replace')}"
        transaction.set_rollback(True)
    to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
    return 401 if to_sign_in else response.status_code, answer


def test_the_table_knows_every_url():
    ours = [name for name in routes(get_resolver()) if not name.startswith("admin:")]
    assert sorted(ours) == sorted(URLS)


def test_the_admin_is_for_staff_and_shows_no_example(world, person):
    staff = person("staff")
    User.objects.filter(username="staff").update(is_staff=True, is_superuser=True)
    world.people["owner"].refusal(b"id,label,prediction\nSEALED-b-0,a,b\nSEALED-b-0,a,a\n")
    pages = ["/staff/"]
    for model in site._registry:
        listing = reverse(f"admin:annotations_{model._meta.model_name}_changelist")
        pages += [listing, *(f"{listing}{each.pk}/change/" for each in model.objects.all())]
        if model is not User:
            assert ask(staff, "GET", f"{listing}add/", {})[0] == 403
        for each in model.objects.all()[:1]:
            assert ask(staff, "POST", f"{listing}{each.pk}/delete/", {"post": "yes"})[0] == 403
            assert model is User or ask(staff, "POST", pages[-1], {"name": "New"})[0] == 403
    for url in pages:
        status, answer = ask(staff, "GET", url, {})
        assert (status, re.search(r"SEALED-|open-\d", answer)) == (200, None), url
        for outside in (None, world.people["owner"]):
            assert re.search(
                "'Location': '/(staff/login|sign-in)/", ask(outside, "GET", url, {})[1]
            )
    assert ask(staff, "GET", f"/sheets/{world.sheet.id}/", {})[0] == 404


def test_every_url_in_every_role(world, ready_workers):
    saw_open_rows = set()
    for name, (target, methods) in URLS.items():
        url = reverse(name, args=world.arguments[target])
        for method, rule in methods.items():
            least, body = rule if isinstance(rule, tuple) else (rule, {})
            body = world.bodies.get(body, body) if isinstance(body, str) else body
            for rank, person in world.people.items():
                status, answer = ask(person, method, url, body)
                if RANKS.index(rank) >= RANKS.index(least):
                    assert "Working out the figures" not in answer, name
                    assert status < 400, (name, method, rank, answer)
                else:
                    unseen = rank == "account" or target == "deleted"
                    refusal = 401 if rank == "anyone" else 404 if unseen else 403
                    assert status == refusal, (name, method, rank)
                audited = name in AUDIT_ROWS and (method, rank) == ("GET", "owner")
                assert ("sealed-" in answer.lower()) == audited, (name, method, rank)
                assert not re.search(r"SEALED-\w dog|SEALED-t", answer), (name, method, rank)
                if re.search(r"open-\d", answer):
                    assert RANKS.index(rank) >= RANKS.index("viewer"), (name, method, rank)
                    saw_open_rows.add(name)
    assert {"api:rows", "api:export", "api:run-export", "findings", "run"} <= saw_open_rows
    assert {"compare", "api:compare", "dev-set", "api:dev-set"} <= saw_open_rows


def test_a_method_that_the_table_lacks_is_not_served(world):
    for name, (target, methods) in URLS.items():
        url = reverse(name, args=world.arguments[target])
        # Django's sign-in view takes PUT for POST.
        for method in {"GET", "POST", "PUT", "PATCH", "DELETE"} - {
            *methods,
            name == "sign-in" and "PUT",
        }:
            assert ask(world.people["owner"], method, url, {})[0] == 405, (name, method)


def test_a_sealed_id_is_answered_as_an_unknown_one(world):
    for sheet in (world.sheet, world.sheet.controls()):

        def answers(example, sheet=sheet):
            asked = [
                sheet.send({"example": example, "reviewed": True}),
                sheet.rest.http.get(f"{sheet.path}media/", params={"example": example}),
                sheet.rest.http.get(f"{sheet.path}history/", params={"example": example}),
                sheet.rest.http.get(
                    f"{sheet.path}rows/", params={"scope": "all", "search": example}
                ),
            ]
            return [(each.status_code, each.text.replace(example, "")) for each in asked]

        assert (
            answers("SEALED-b-0")
            == answers("SEALED-b-1")
            == answers("SEALED-t-0")
            == answers("nobody")
        )
        assert [status for status, _ in answers("nobody")] == [400, 404, 404, 200]
        assert sheet.rest.get(f"{sheet.path}references/", label="SEALED-b cat")["count"] == 0
        assert "SEALED" not in sheet.export(scope="all").decode()
