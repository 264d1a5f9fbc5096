import re
from urllib.parse import unquote

import pytest
from django.utils.html import strip_tags

from tests.support import files
from tests.support.worked_example import check_worked_example


@pytest.fixture
def findings(visit, owner):
    def text_of(sheet):
        sheet.report()
        return " ".join(strip_tags(visit(owner).get(f"/sheets/{sheet.id}/findings/").text).split())

    return text_of


def test_the_answer_comes_first(owner, findings):
    page = findings(check_worked_example(owner))
    assert (
        "“Blurry” has the largest ceiling: solving it could take error from 10.0% to 3.9%" in page
    )
    assert "61% 51–70 61 of 100 6.1 4.7–7.7" in page
    assert "10.0% error = 0.6% wrong labels + 9.4% other causes" in page


def test_a_provisional_report_recommends_nothing(sheet, findings):
    sheet.tag(sheet.ids()[:5], sheet.category("Blurry"))
    sheet.review(sheet.ids()[:5])
    assert "5 of 10 sampled errors are reviewed so far" in findings(sheet)
    assert "largest" not in findings(sheet)


def test_close_categories_are_not_ranked(sheet, findings):
    sheet.tag(sheet.ids()[:5], sheet.category("Blurry"))
    sheet.tag(sheet.ids()[6:], sheet.category("Dark"))
    sheet.review(sheet.ids())
    assert "“Blurry” and “Dark” are too close to call" in findings(sheet)


@pytest.mark.parametrize(("count", "errors"), [(5, 0), (5, 1), (1, 1), (9, 9)])
def test_no_edge_case_shows_a_made_up_figure(owner, findings, count, errors):
    sheet = owner.sheet(files.predictions(count, errors))
    pages = [findings(sheet)]
    sheet.review(sheet.ids())
    pages.append(findings(sheet))
    sheet.tag(sheet.ids(), everywhere := sheet.category("Everywhere"))
    pages.append(findings(sheet))
    assert not re.search(r"\b(nan|NaN|None|null|inf|100\.0% error)\b", " ".join(pages))
    assert (sheet.figures(everywhere)["ceiling"] is None) == (errors in (0, count))
    assert ("How large is dev?" in pages[-1]) == (errors == count)


def test_the_headline_follows_the_controls(owner, findings):
    sheet = owner.sheet(files.predictions(400, 100))
    common, telling, controls = (
        sheet.category("Common"),
        sheet.category("Telling"),
        sheet.controls(),
    )
    for each, counts in ((sheet, (80, 50)), (controls, (80, 50))):
        each.tag(each.ids()[: counts[0]], common)
        each.tag(each.ids()[: counts[1]], telling)
    sheet.review(sheet.ids())
    controls.review(controls.ids()[:99])
    assert "“Common” has the largest ceiling" in findings(sheet)
    controls.review(controls.ids())
    assert "The controls do not separate the categories" in findings(sheet)
    controls.tag(controls.ids()[5:50], telling, value=False)
    assert "“Telling” has the largest clear gain: about 10.1 points off 25.0% error" in findings(
        sheet
    )
    assert [each["name"] for each in sheet.report()["categories"]] == ["Telling", "Common"]


def test_vague_hidden_error_is_only_a_bound(owner, findings):
    sheet = owner.sheet(files.predictions(2000, 20))
    for each in (sheet, sheet.controls()):
        each.review(each.ids())
    needed = sheet.report()["mislabels"]["controls_needed"]
    # With none found, the bound is 3.84 / (n + 3.84), which falls to 1% at 380.
    assert 370 <= needed <= 410
    assert f"At most 3.7% About {needed} controls would tell" in findings(sheet)


def test_the_files_to_hand_on_stand_alone_and_keep_text_as_text(owner):
    media = files.zipped({"a.png": files.image()})
    sheet = owner.sheet(files.predictions(image=lambda n: "a.png"), media=media)
    sheet.tag(sheet.ids()[:8], sheet.category("a|b <script> @team"))
    sheet.review(sheet.ids())
    assert owner.http.get(f"{sheet.path}report.html").status_code == 202
    sheet.report()
    html, markdown = (
        owner.when_ready(f"{sheet.path}report.{each}").text for each in ("html", "md")
    )
    assert "a|b &lt;script&gt; @team" in html
    assert not re.search(r"<script|href=|url\(|<input|src=\"(?!data:)", html)
    assert html.count('src="data:image/png') == 6
    assert "| a\\|b \\<script\\> @\u2060team | 8 of 10 | 80% (" in markdown


def test_wrong_labels_take_the_headline_when_they_are_the_main_cause(sheet, findings):
    rows = sheet.rows()
    sheet.tag(sheet.ids()[-1:], sheet.category("Blurry"))
    sheet.judge(sheet.ids()[:7], "mislabeled", corrected_label="wolf")
    sheet.judge(sheet.ids()[:1], "mislabeled", corrected_label=rows[0]["prediction"])
    sheet.review(sheet.ids())
    assert "Wrong labels explain 70% of the errors" in findings(sheet)
    assert sheet.ids(confirmed="true") == sheet.ids()[:1]


def with_controls(owner, **rows):
    """100 errors and 100 controls. Each category has the errors in a slice, and some controls."""
    sheet = owner.sheet(files.predictions(400, 100))
    controls = sheet.controls()
    sheet.made = {name: sheet.category(name) for name in rows}
    for name, (errors, correct) in rows.items():
        sheet.tag(sheet.ids()[errors], sheet.made[name])
        controls.tag(controls.ids()[:correct], sheet.made[name])
    for each in (sheet, controls):
        each.review(each.ids())
    return sheet


def test_close_gains_have_contenders_and_no_leader(owner, findings, visit):
    sheet = with_controls(
        owner, Blurry=(slice(0, 45), 5), Dark=(slice(60, 100), 8), Rare=(slice(0, 3), 2)
    )
    page = findings(sheet)
    assert "largest clear gain" not in page
    assert "The gains of “Blurry” and “Dark” are too close to call" in page
    levers = sheet.report()["levers"]
    assert (levers["leader"], levers["contenders"]) == (None, list(sheet.made.values())[:2])
    assert f"about {levers['needed']} errors and as many correct examples" in page
    assert "Blurry or Dark" in visit(owner).get("/").text


def test_the_bars_show_the_figure_that_ranks_the_table(owner, visit):
    sheet = with_controls(owner, Common=(slice(0, 80), 78), Telling=(slice(0, 30), 2))
    for name, days in (("Common", 0.1), ("Telling", 10)):
        owner.patch(f"categories/{sheet.made[name]}/", effort_days=days)
    figures = {each["name"]: each for each in sheet.report()["categories"]}

    def bars(query):
        html = visit(owner).get(f"/sheets/{sheet.id}/findings/{query}").text
        return [
            float(width) for width in re.findall(r'<rect [^>]*?width="([\d.]+)" height="20"', html)
        ]

    first, second, *others = bars("")
    gains = [figures[name]["gain"]["value"] for name in ("Telling", "Common")]
    assert (first / second, others) == (pytest.approx(gains[0] / gains[1], rel=0.05), [])
    first, second = bars("?rank=effort")
    assert first > 5 * second


def test_points_per_day_names_a_leader_only_if_it_is_clear(owner, visit):
    sheet = owner.sheet(files.predictions(400, 100))
    large, small = sheet.category("Large", effort_days=3), sheet.category("Small", effort_days=1)
    sheet.tag(sheet.ids()[:60], large)
    sheet.tag(sheet.ids()[78:], small)
    sheet.review(sheet.ids())

    def page():
        sheet.report()
        return visit(owner).get(f"/sheets/{sheet.id}/findings/?rank=effort").text

    assert "In points per day, “Small” and “Large” are practically tied" in page()
    owner.patch(f"categories/{large}/", effort_days=30)
    assert "“Small” gives the most points per day" in page()


def test_wrong_labels_do_not_beat_categories_that_nobody_has_made(owner, findings):
    sheet = owner.sheet(files.predictions(400, 100))
    sheet.judge(sheet.ids()[:1], "mislabeled")
    sheet.review(sheet.ids())
    assert "Clean the labels first" not in findings(sheet)
    assert "99% of the errors have no category yet" in findings(sheet)
    assert sheet.report()["reasons_to_clean"] == []
    sheet.judge(sheet.ids()[:12], "mislabeled")
    sheet.tag(sheet.ids()[-1:], first := sheet.category("First idea"))
    sheet.tag(sheet.ids()[:-1], first, value=False)
    assert "87% of the errors have no category yet" in findings(sheet)
    assert "Add a category for each kind of error" in findings(sheet)
    assert sheet.report()["reasons_to_clean"] == []


@pytest.mark.parametrize("wrong", [42, 48])
def test_wrong_labels_close_to_a_category_are_a_contender(owner, findings, wrong):
    sheet = owner.sheet(files.predictions(400, 100))
    sheet.tag(sheet.ids()[:45], sheet.category("Blurry"))
    sheet.judge(sheet.ids()[-wrong:], "mislabeled")
    sheet.review(sheet.ids())
    assert "Wrong labels and “Blurry” are practically tied" in findings(sheet)
    assert sheet.report()["reasons_to_clean"] == ["large_share"]


def test_findings_says_how_many_corrections_were_rejected(sheet, owner, findings):
    for row in sheet.rows()[:3]:
        sheet.judge([row["example"]], "mislabeled", corrected_label=row["prediction"])
    sheet.review(sheet.ids())
    path = f"projects/{sheet.project}/corrections/"
    proposals = [each["proposal"] for each in owner.get(path)["results"]]
    assert "the model was right 10.0%" in findings(sheet)
    owner.post(path, proposals=proposals, approved=False)
    assert "the model was right 0.0%" in findings(sheet)
    assert "An owner rejected 3 corrections" in findings(sheet)
    assert "An owner rejected 3 corrections" in owner.when_ready(f"{sheet.path}report.md").text


def test_the_report_file_is_current_and_named_after_its_project_and_run(owner):
    sheet = owner.sheet(project=owner.project("Zoo/Ünï “pets”"), name="v1: a\\b")
    owner.when_ready(f"{sheet.path}report.md")
    sheet.review(sheet.ids()[:3])
    file = owner.http.get(f"{sheet.path}report.md")
    assert (file.status_code, "3 of 10 sampled errors are reviewed" in file.text) == (200, True)
    assert unquote(file.headers["Content-Disposition"]).endswith("Zoo-Ünï-pets-v1-a-b-findings.md")


def test_the_files_have_definitions_ideas_and_effort(sheet, owner):
    idea = "Sharpen | deblur. " + "Then retrain. " * 12 + "The end."
    blurry = sheet.category("Blurry", definition="Smeared\n# edges", idea=idea, effort_days=2)
    sheet.tag(sheet.ids()[:6], blurry)
    sheet.review(sheet.ids())
    markdown, html = (
        owner.when_ready(f"{sheet.path}report.{each}").text for each in ("md", "html")
    )
    assert "- **Blurry:** Smeared # edges" in markdown.replace("\\", "")
    assert "  - Fix idea: Sharpen \\| deblur" in markdown
    assert "  - Effort: 2 days, for at most 10.0 points a day" in markdown
    assert all("The end" in each for each in (markdown, html))


def test_the_markdown_has_the_figures_on_labels_and_agreement(sheet, owner, annotator):
    blurry, ids = sheet.category("Blurry"), sheet.ids()
    sheet.tag(ids[:5], blurry)
    sheet.judge(["ex-00000"], "mislabeled", corrected_label="dog")
    sheet.review(ids)
    owner.post(f"{sheet.path}opinions/", username="annotator", share=1)
    theirs = sheet.as_seen_by(annotator)
    theirs.tag(ids[3:7], blurry)
    theirs.review(ids)
    alpha = sheet.report()["categories"][0]["agreement"]["alpha"]
    markdown = owner.when_ready(f"{sheet.path}report.md").text
    assert "- Confirmed, as the model was right: 3.3%" in markdown
    assert f"The lowest alpha is {alpha:.2f}, on Blurry" in markdown
