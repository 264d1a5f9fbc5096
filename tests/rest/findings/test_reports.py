import msgspec
import pytest

from annotations.actions.findings.reports import save_report
from annotations.models import Job, Sheet
from annotations.results.findings import ReportContent
from annotations.tasks.workers import run_queued_jobs
from tests.support import files
from tests.support.worked_example import check_worked_example


def test_the_worked_example(owner):
    check_worked_example(owner)


def test_a_report_waits_for_a_worker_and_says_when_it_is_stale(owner, project):
    accepted = owner.upload(project, files.predictions()).json()
    assert owner.get(f"jobs/{accepted['job']}/")["no_worker"]
    owner.finished(accepted["job"])
    sheet = owner.sheet(project=project)
    for example in sheet.ids():
        sheet.review([example])
    report = owner.get(f"{sheet.path}report/")
    assert (report["stale"], report["no_worker"], report["reviewed"]) == (True, True, 0)
    assert Job.objects.filter(state="queued").count() == 1
    assert sheet.report()["reviewed"] == 10
    first = owner.http.get(f"{sheet.controls().path}report/")
    assert (first.status_code, owner.finished(first.json()["job"])["state"]) == (202, "done")


def test_a_report_is_stale_until_it_has_its_metric(owner, sheet):
    owner.computed(f"runs/{sheet.run}/diagnosis/")
    objective = {"optimise": [{"metric": "macro_f1"}], "reason": "Rare classes"}
    owner.post(f"projects/{sheet.project}/objective/", **objective)
    owner.get(f"{sheet.path}report/")
    assert run_queued_jobs("reports")
    report = owner.get(f"{sheet.path}report/")
    assert (report["stale"], report["metric"]) == (True, None)
    assert owner.http.get(f"{sheet.path}report.md").status_code == 202
    assert sheet.report()["metric"]["name"] == "macro F1"
    assert "Ceiling in macro F1" in owner.when_ready(f"{sheet.path}report.md").text


def test_an_older_result_never_replaces_a_newer_one(sheet):
    old = sheet.report()
    sheet.review(sheet.ids())
    new = sheet.report()
    save_report(Sheet.objects.get(id=sheet.id), old["basis"], msgspec.convert(old, ReportContent))
    assert sheet.rest.get(f"{sheet.path}report/") == new


def test_ticks_on_unreviewed_rows_are_a_count_only(sheet):
    sheet.tag(sheet.ids()[:3], blurry := sheet.category("Blurry"))
    figures = sheet.figures(blurry)
    assert [figures[name] for name in ("count", "checked", "share", "ceiling")] == [
        3,
        0,
        None,
        None,
    ]


def test_rows_outside_the_sample_count_once_the_draw_reaches_them(owner):
    sheet = owner.sheet(files.predictions(400, 150))
    blurry, everything = sheet.category("Blurry"), sheet.ids(scope="all")
    sheet.tag(everything[:10], blurry)
    sheet.review(everything[:100])
    before = sheet.report()
    sheet.tag(everything[100:], blurry)
    sheet.judge(everything[100:], "mislabeled")
    sheet.review(everything[100:])
    after = sheet.report()
    assert after == before | {name: after[name] for name in ("revision", "basis")}
    owner.post(f"{sheet.path}draw/", size=150)
    assert sheet.figures(blurry)["share"]["value"] == 0.4


def test_rows_reviewed_before_a_category_join_all_together(sheet):
    early, later = sheet.ids()[:6], sheet.ids()[6:]
    sheet.review(early)
    late = sheet.category("Late")
    sheet.tag([*early[:3], later[0]], late)
    sheet.edit({"example": early[0], "reviewed": False})
    sheet.review(early + later)
    figures = sheet.figures(late)
    assert [figures[name] for name in ("count", "tagged", "checked", "unknown")] == [4, 1, 4, 3]
    assert (sheet.report()["provisional"], sheet.report()["lead"]) == (True, None)
    sheet.tag(early[3:], late, value=False)
    assert (sheet.figures(late)["share"]["value"], sheet.report()["provisional"]) == (0.4, False)


def test_a_review_covers_only_the_categories_in_view(sheet):
    seen, unseen = sheet.category("Seen"), sheet.category("Unseen")
    sheet.review(sheet.ids(), covers=[seen])
    assert (sheet.figures(seen)["checked"], sheet.figures(unseen)["checked"]) == (10, 0)


def test_confirmed_waits_for_every_right_label(sheet):
    rows = sheet.rows()
    sheet.review(sheet.ids())
    sheet.judge([rows[0]["example"]], "mislabeled", corrected_label=rows[0]["prediction"])
    sheet.judge([rows[1]["example"]], "mislabeled")
    sheet.judge([rows[2]["example"]], "no_class_fits")
    sheet.judge([rows[3]["example"]], "ambiguous")
    found = sheet.report()["mislabels"]
    assert (found["count"], found["confirmed"], found["ambiguous"]["value"]) == (3, None, 0.1)
    sheet.judge([rows[1]["example"]], "mislabeled", corrected_label="wolf")
    assert sheet.report()["mislabels"]["confirmed"]["value"] == pytest.approx(1 / 30)
    assert sheet.report()["reasons_to_clean"] == ["large_share"]


def test_with_two_classes_the_right_label_is_implied(owner):
    sheet = owner.sheet(b"label,prediction\nyes,no\nno,yes\nno,no\nno,no\n")
    sheet.judge(["1"], "mislabeled")
    sheet.review(["1", "2"])
    assert sheet.report()["mislabels"]["confirmed"]["value"] == 0.25


def test_controls_give_the_gain_and_the_corrected_error(sheet):
    blurry, controls = sheet.category("Blurry"), sheet.controls()
    sheet.tag(sheet.ids()[:6], blurry)
    sheet.review(sheet.ids())
    assert sheet.figures(blurry)["gain"] is None
    controls.tag(controls.ids()[:4], blurry)
    controls.judge(controls.ids()[:2], "no_class_fits")
    controls.review(controls.ids())
    assert sheet.rest.get(f"{sheet.path}report/")["stale"]
    # Outside the category, 4 of 20 examples are errors.
    assert sheet.figures(blurry)["gain"]["value"] == pytest.approx(10 / 30 - 4 / 20)
    found = sheet.report()["mislabels"]
    assert found["hidden"]["value"] == pytest.approx(2 / 30)
    assert found["corrected_error_rate"]["value"] == pytest.approx(12 / 30)
    assert (controls.figures(blurry)["share"]["value"], controls.figures(blurry)["ceiling"]) == (
        0.2,
        None,
    )


def test_ceilings_use_blackbox_once_eyeball_is_overfitted(owner, project):
    rows = files.examples(1000, 400, split=lambda n: ["eyeball", "blackbox"][n % 2])
    assert owner.sheet(files.to_csv(rows), project).report()["overfitting"] is None
    for row in rows[:300:2]:
        row["prediction"] = row["label"]
    report = owner.sheet(files.to_csv(rows), project).report()
    assert (report["error_rate_of"], report["error_rate"]["value"]) == ("blackbox", 0.4)


def test_tagging_50_rows_found_by_search_changes_no_estimate(owner):
    sheet = owner.sheet(files.predictions(2000, 900), eyeball="all")
    blurry = sheet.category("Blurry")
    sheet.tag(sheet.ids()[:15], blurry)
    sheet.review(sheet.ids())
    before = sheet.report()
    found = [
        row["example"]
        for row in sheet.rows(scope="all", search="number 001")
        if not row["in_sample"]
    ][:50]
    sheet.tag(found, blurry)
    sheet.review(found)
    after = sheet.report()
    assert len(found) == 50
    assert after == before | {"revision": before["revision"] + 2, "basis": before["basis"] + 2}


def test_several_categories_count_each_row_once(sheet, owner):
    ids = sheet.ids()
    big, inside, apart = (sheet.category(name) for name in ("Big", "Inside", "Apart"))
    for category, rows in ((big, ids[:5]), (inside, ids[1:5]), (apart, ids[5:7])):
        sheet.tag(rows, category)
    sheet.judge(ids[6:8], "no_class_fits")
    sheet.review(ids)
    report = sheet.report()
    both = owner.get(f"{sheet.path}what-if/", category=[big, inside])
    assert (both["tagged"], both["overlap"], both["ceiling"]) == (
        5,
        4,
        sheet.figures(big)["ceiling"],
    )
    assert both["naive_sum"] == pytest.approx(0.3)
    assert [(step["id"], step["adds"]) for step in report["plan"]] == [(big, 5), (apart, 2), (0, 1)]
    assert report["plan"][-1]["so_far"] == owner.get(
        f"{sheet.path}what-if/", category=[big, apart, 0]
    )
    assert report["overlaps"] == [{"ids": [big, inside], "rows": 4}, {"ids": [apart, 0], "rows": 1}]
    assert report["uncategorised"]["tagged"] == 2

    for category, days in ((big, 10), (apart, 0.5)):
        owner.patch(f"categories/{category}/", effort_days=days)
    assert sheet.report()["by_effort"] == [apart, big, inside]
    assert sheet.figures(apart)["per_day"] == pytest.approx(2 / 30 / 0.5)


def test_labels_are_worth_cleaning_when_they_could_hide_the_best_run(owner, project):
    sheet = owner.sheet(files.predictions(1000, 100), project)
    sheet.tag(sheet.ids()[:40], sheet.category("Blurry"))
    sheet.judge(sheet.ids()[-6:], "mislabeled")
    sheet.review(sheet.ids())
    owner.run(files.predictions(1000, 90), project)
    assert sheet.report()["reasons_to_clean"] == []
    close = owner.run(files.predictions(1000, 92), project)
    assert sheet.report()["reasons_to_clean"] == ["exceeds_gap"]
    owner.http.delete(f"runs/{close['id']}/")
    assert sheet.report()["reasons_to_clean"] == []


@pytest.fixture
def with_rules(owner):
    """A sample of 100 from 900 errors, with a rule for each of two nearly equal sources."""
    sources = ["web"] * 13 + ["app"] * 10 + ["shop"] * 7
    sheet = owner.sheet(
        files.predictions(2000, 900, source=lambda n: sources[n % 30]), eyeball="all"
    )
    sheet.web, sheet.app = (
        sheet.category(name, conditions=[{"column": "source", "op": "=", "value": name}])
        for name in ("web", "app")
    )
    sheet.blurry = sheet.category("Blurry")
    sheet.tag(sheet.ids()[:15], sheet.blurry)
    sheet.review(sheet.ids())
    return sheet


def test_a_rule_has_one_ceiling_in_the_table_the_box_and_the_plan(owner, with_rules):
    sheet = with_rules

    def joint(*categories):
        return owner.get(f"{sheet.path}what-if/", category=categories)

    ceilings = {each["id"]: each["ceiling"] for each in sheet.report()["categories"]}
    assert {each: joint(each)["ceiling"] for each in ceilings} == ceilings
    both = joint(sheet.web, sheet.app)
    assert (both["tagged"], both["checked"], both["by_rule"]) == (690, 900, True)
    first, second, third = (step["so_far"] for step in sheet.report()["plan"])
    assert (first["ceiling"], second) == (ceilings[sheet.web], both)
    assert third == joint(*ceilings)
    assert third["naive_sum"] == pytest.approx(sum(each["value"] for each in ceilings.values()))
    assert both["ceiling"]["value"] <= third["ceiling"]["value"] <= third["naive_sum"]


def test_rules_lead_by_all_their_rows_and_not_by_the_sample(with_rules):
    lead = with_rules.report()["lead"]
    assert (lead["contenders"], lead["confidence"] > 0.99) == ([with_rules.web], True)


@pytest.mark.parametrize("right_label", ["given", "implied"])
def test_a_rejected_correction_is_not_confirmed(owner, right_label):
    sheet = owner.sheet(b"label,prediction\nyes,no\nyes,no\nno,no\nno,no\n")
    sheet.judge(["1", "2"], "mislabeled", corrected_label="no" if right_label == "given" else None)
    sheet.review(["1", "2"])

    def counted():
        found = sheet.report()["mislabels"]
        return found["confirmed"]["value"], len(sheet.ids(confirmed="true")), found.get("rejected")

    path = f"projects/{sheet.project}/corrections/"
    assert counted()[:2] == (0.5, 2)
    owner.post(path, proposals=[owner.get(path)["results"][0]["proposal"]], approved=False)
    assert counted() == (0.25, 1, 1)

    owner.post(f"{sheet.path}sign-off/", note="Done")
    rejection = next(each["id"] for each in owner.get(path)["results"] if each["id"])
    owner.http.delete(f"corrections/{rejection}/").raise_for_status()
    assert counted() == (0.25, 1, 1)
    owner.http.delete(f"{sheet.path}sign-off/")
    assert counted() == (0.5, 2, 0)
