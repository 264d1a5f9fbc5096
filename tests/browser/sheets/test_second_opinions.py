from playwright.sync_api import expect

from tests.support import files
from tests.support.pages import SheetPage
from tests.support.rest import wait_for

PASSWORD = "seven wet ferrets"


def join(page, username):
    page.get_by_label("Username").fill(username)
    for field in page.locator("input[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create account and join").click()


def tag_all(sheet):
    sheet.tag(sheet.ids(), sheet.blurry)
    sheet.review(sheet.ids())


def test_someone_is_invited_to_give_second_opinions(sheet, signed_in, browse):
    tag_all(sheet)
    owner = signed_in(f"/sheets/{sheet.id}/opinions/")
    owner.get_by_label("Share of the sample").select_option("100%")
    owner.get_by_role("button", name="Invite someone new").click()
    page = browse(owner.locator("input[readonly]").input_value())
    join(page, "newcomer")
    SheetPage(page)
    expect(page.locator("#task")).to_contain_text("a second opinion on 30 rows")
    expect(page.locator("#grid .box.yes")).to_have_count(0)


def test_joining_does_not_open_a_finished_sheet(sheet, admin, browse):
    tag_all(sheet)
    page = browse(admin.post(f"projects/{sheet.project}/invitations/", role="annotator")["url"])
    join(page, "latecomer")
    page.wait_for_url(f"**/projects/{sheet.project}/")
    [asked] = admin.post(f"{sheet.path}opinions/", username="latecomer", share=1)["results"]
    assert asked["asked"] == 30


def test_only_rows_that_were_on_screen_are_left_out(sheet, admin, server, open_sheet):
    tag_all(sheet)
    reader = open_sheet(sheet, "reader", viewport={"width": 1280, "height": 600})
    reported = []
    reader.page.on(
        "response",
        lambda answer: (
            answer.url.endswith("/presence/")
            and reported.extend(answer.request.post_data_json.get("shown", []))
        ),
    )
    reader.press("Control+End")
    wait_for(lambda: reader.page.wait_for_timeout(20) or 29 in reported)
    admin.post(f"{sheet.path}opinions/", username="reader", share=1)
    asked = {row["position"] for row in sheet.as_seen_by(server.people["reader"]).rows(blind=True)}
    assert asked >= set(range(12, 18))
    assert not asked & {0, 3, 26, 29}


def test_a_later_sheet_leads_to_the_owed_rows(sheet, admin, server, open_sheet):
    tag_all(sheet)
    later = admin.sheet(files.predictions(90, 32), sheet.project)
    add_second(sheet, admin, server)
    admin.post(f"{sheet.path}opinions/", username="second", share=1)
    grid = open_sheet(later, "second")
    expect(grid.page.locator("#task")).to_contain_text("second opinions on another sheet")
    expect(grid.page.locator("#grid .box.yes")).to_have_count(0)
    grid.page.get_by_role("button", name="Give them now").click()
    expect(grid.page.locator("#task")).to_contain_text("a second opinion on 30 rows")


def add_second(sheet, admin, server):
    if "second" not in server.people:
        server.people["second"] = server.rest("second")
    admin.post(f"projects/{sheet.project}/members/", username="second", role="annotator")


def test_opinions_given_offline_change_no_cell_after_a_withdrawal(sheet, admin, server, open_sheet):
    tag_all(sheet)
    add_second(sheet, admin, server)
    admin.post(f"{sheet.path}opinions/", username="second", share=1)
    grid = open_sheet(sheet, "second")
    grid.page.context.set_offline(True)
    grid.press("1", "1", "2", "Control+z", "Control+y", "Enter")
    expect(grid.page.locator("#saving")).to_contain_text("6 changes waiting")
    admin.post(f"{sheet.path}opinions/", username="second", share=0)
    grid.page.context.set_offline(False)
    expect(grid.page.locator("#saving")).not_to_contain_text("waiting")
    expect(grid.page.locator("#saving")).not_to_contain_text("Saving")
    assert [row["tags"] for row in sheet.rows()] == [[sheet.blurry]] * 30
    notice = grid.page.locator("#problems")
    expect(notice).to_contain_text("6 changes were not saved")
    expect(notice).to_contain_text("withdrawn")
    expect(grid.page.locator("#task")).to_contain_text("no second opinions left to give")


def test_tags_made_offline_do_not_become_an_opinion(sheet, admin, open_sheet):
    grid = open_sheet(sheet, "traveller")
    grid.page.context.set_offline(True)
    grid.press("2")
    expect(grid.page.locator("#saving")).to_contain_text("1 change waiting")
    tag_all(sheet)
    admin.post(f"{sheet.path}opinions/", username="traveller", share=1)
    grid.page.context.set_offline(False)
    expect(grid.page.locator("#problems")).to_contain_text("before you were asked")
    expect(grid.page.locator("#task")).to_contain_text("a second opinion on 30 rows")
    # Leaving an edited row reviews it, which here would give an empty opinion.
    grid.press("ArrowDown")
    with grid.page.expect_response("**/edits/") as first_sent:
        grid.press("1")
    assert "category" in first_sent.value.request.post_data_json["edits"][0]
    assert admin.get(f"{sheet.path}opinions/")["results"][0]["given"] == 0
