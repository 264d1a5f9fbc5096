import pytest
from playwright.sync_api import expect

from tests.support import files


@pytest.fixture
def labels_page(admin, signed_in):
    sheet = admin.sheet(
        files.predictions(
            20, 10, split=lambda n: "blackbox" if n > 16 else "eyeball", age=lambda n: f"{n} years"
        )
    )
    page = signed_in(f"/sheets/{sheet.id}/labels/")
    page.on("dialog", lambda question: question.accept())
    page.sheet = sheet
    return page


def open_audit(page):
    page.get_by_role("button", name="Open").click()
    expect(page.locator("fieldset").first).to_be_focused()


def other_class(page, number):
    label = page.locator("fieldset b").nth(number).inner_text()
    return next(name for name in files.CLASSES if name != label)


def test_an_owner_approves_a_correction_and_confirms_a_new_class(labels_page):
    page = labels_page
    page.sheet.judge(["ex-00000", "ex-00003"], "mislabeled", corrected_label="dog")
    page.sheet.judge(["ex-00006"], "mislabeled", corrected_label="dgo")
    page.reload()
    page.get_by_role("button", name="Approve these 2").click()
    dev = page.locator("#metrics tbody tr").first
    expect(dev.locator("td")).to_contain_text(["50.0%", "40.0%"])
    page.get_by_role("button", name="Approve as a new class").click()
    expect(page.get_by_text("Approved by admin")).to_have_count(3)
    page.get_by_role("link", name="ex-00006").click()
    expect(page.get_by_role("gridcell", name="A photo from the zoo")).to_have_text(
        "A photo from the zoo, number 00006"
    )


def test_an_audit_shows_ticked_columns_and_asks_about_a_new_class(labels_page):
    page = labels_page
    page.get_by_text("Columns to show").click()
    page.get_by_label("age", exact=True).check()
    open_audit(page)
    expect(page.locator("fieldset").first).to_contain_text("years")
    page.keyboard.type("12wolf\n1")
    page.get_by_role("button", name="Add it as a new class").click()
    expect(page.locator("#wrong-share")).to_contain_text("33% of the labels are wrong")
    page.get_by_role("button", name="Apply the corrections").click()
    expect(page.get_by_text("Corrections in force: 1.")).to_be_visible()


def test_a_lost_answer_is_sent_again_before_the_audit_is_applied(labels_page):
    page = labels_page
    open_audit(page)
    page.keyboard.type("111")
    expect(page.locator("#answered")).to_have_text("3")
    page.route("**/items/", lambda route: route.fulfill(status=404, body="No such backend"))
    page.locator("fieldset").first.focus()
    page.keyboard.type(f"2{other_class(page, 0)}\n")
    page.get_by_role("button", name="Apply the corrections").click()
    expect(page.locator("#unfinished")).to_contain_text("Not saved yet: example 1.")
    page.unroute("**/items/")
    expect(page.locator("fieldset .error").first).to_be_hidden()
    page.get_by_role("button", name="Apply the corrections").click()
    expect(page.get_by_text("Corrections in force: 1.")).to_be_visible()


def test_a_label_that_is_still_being_typed_is_applied(labels_page):
    page = labels_page
    open_audit(page)
    page.keyboard.type("112")
    expect(page.locator("#answered")).to_have_text("3")
    page.get_by_role("button", name="Apply the corrections").click()
    expect(page.get_by_role("alert").filter(has_text="no right label: example 3")).to_be_visible()
    page.get_by_label("Right label").nth(2).fill(other_class(page, 2))
    page.get_by_role("button", name="Apply the corrections").click()
    expect(page.get_by_text("Corrections in force: 1.")).to_be_visible()
