from playwright.sync_api import expect

from tests.support import files, services
from tests.support.pages import SheetPage


def first_row(sheet):
    row = sheet.rows()[0]
    return row["tags"], [(each["author"], each["text"]) for each in row["comments"]]


def test_edits_wait_out_a_dropped_network_and_a_reload_and_are_saved_once(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.page.context.set_offline(True)
    grid.type("1cIn a tunnel\n")
    expect(grid.page.locator("#saving")).to_have_text("Offline: 3 changes waiting to be saved")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    grid.page.route("**/edits/", lose_the_answer)
    grid.page.context.set_offline(False)
    grid.reload()
    expect(grid.page.locator("#saving")).to_contain_text("3 changes waiting")
    expect(grid.cell(0, "comments")).to_have_text("In a tunnel")
    grid.page.unroute_all(behavior="wait")
    grid.saved()
    assert first_row(sheet) == ([sheet.blurry], [("admin", "In a tunnel")])
    assert sheet.rest.get(f"{sheet.path}history/", example=sheet.ids()[0])["count"] == 3


def test_leaving_with_unsent_edits_is_asked_about_and_then_shown(sheet, open_sheet):
    grid, asked = open_sheet(sheet), []
    grid.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    grid.page.route("**/edits/", lambda route: route.abort())
    grid.press("1", "Enter")
    expect(grid.page.locator("#saving")).to_contain_text("waiting")
    grid.page.get_by_role("link", name="Findings").click()
    expect(grid.page.locator("#unsent")).to_be_visible()
    assert asked == ["beforeunload"]
    grid.page.unroute_all(behavior="wait")
    grid.page.locator("#unsent a").click()
    grid.saved()
    grid.page.get_by_role("link", name="Findings").click()
    expect(grid.page.locator("#live")).to_contain_text("1 of 30")
    expect(grid.page.locator("#unsent")).to_be_hidden()


def test_stale_tabs_both_keep_their_ticks_and_comments(sheet, open_sheet):
    people = [open_sheet(sheet), open_sheet(sheet, "teammate")]
    for key, person in enumerate(people, 1):
        person.page.context.set_offline(True)
        person.press("Control+Home")
        person.type(f"{key}cNote {key}\n")
    for person in people:
        person.page.context.set_offline(False)
        person.saved()
    assert first_row(sheet) == (
        [sheet.blurry, sheet.dark],
        [("admin", "Note 1"), ("teammate", "Note 2")],
    )


def test_edits_wait_out_an_expired_login_for_their_own_author(sheet, server, open_sheet):
    open_sheet(sheet, "teammate").page.goto("about:blank")
    grid = open_sheet(sheet)
    grid.press("Control+Home")
    grid.page.context.clear_cookies()
    grid.type("1cAfter lunch\n")
    expect(grid.page.locator("#saving")).to_have_text("Signed out: 3 changes waiting to be saved")
    expect(grid.page.get_by_role("link", name="sign in again")).to_be_visible()

    grid.page.context.new_page().goto(server.sign_in_link("teammate"))
    with grid.page.expect_response("**/edits/") as attempt:
        pass
    assert attempt.value.status == 401
    grid.page.goto(server.sign_in_link("admin"))
    grid.page.goto(f"{server.address}/sheets/{sheet.id}/")
    grid.saved()
    assert first_row(sheet) == ([sheet.blurry], [("admin", "After lunch")])


def test_a_half_typed_comment_survives_a_reload(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.type("cNot fini")
    grid.reload()
    grid.press("c", "End")
    grid.type("shed\n")
    grid.saved()
    assert first_row(sheet)[1] == [("admin", "Not finished")]


def test_a_refused_edit_is_shown_with_its_text(sheet, admin, open_sheet):
    grid = open_sheet(sheet, "teammate")
    admin.post(f"projects/{sheet.project}/members/", username="teammate", role="viewer")
    grid.type("cWorth keeping\n")
    expect(grid.page.locator("#problems")).to_contain_text("“Worth keeping”")
    expect(grid.page.locator("#saving")).to_have_text("Some changes were not saved")


def test_azerty_digits_tag_and_a_japanese_enter_keeps_the_comment_open(sheet, open_sheet):
    grid = open_sheet(sheet)
    browser = grid.page.context.new_cdp_session(grid.page)
    browser.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": "é", "code": "Digit2"})
    grid.press("c")
    browser.send(
        "Input.imeSetComposition", {"text": "きり", "selectionStart": 2, "selectionEnd": 2}
    )
    browser.send(
        "Input.dispatchKeyEvent",
        {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229},
    )
    browser.send("Input.insertText", {"text": "霧"})
    expect(grid.page.locator("#comment")).to_be_focused()
    grid.press("Enter")
    grid.saved()
    assert first_row(sheet) == ([sheet.dark], [("admin", "霧")])


def test_three_people_tag_during_a_large_import(sheet, admin, open_sheet):
    people = [open_sheet(sheet, name) for name in ("admin", "teammate", "third")]
    job = admin.upload(sheet.project, files.predictions(200_000, 20_000)).json()["job"]
    for _ in range(5):
        for person in people:
            person.press("1", "Enter")
            person.saved()
    assert admin.finished(job)["state"] == "done"
    expect(people[0].total("share", f"category.{sheet.blurry}")).to_have_text("100%15 of 15")


def test_the_page_says_when_no_worker_runs_and_catches_up(eyeball, browse):
    (eyeball.cwd / "v1.csv").write_bytes(files.predictions())
    with services.redis() as broker:
        eyeball.environment["EYEBALL_BROKER_URL"] = broker.url
        grid = SheetPage(browse(eyeball.serve("v1.csv").link))
        grid.press("Enter")
        expect(grid.page.locator("#no-worker")).to_be_visible()
        eyeball.start("worker")
        expect(grid.page.locator("#reviewed")).to_have_text("1 of 10 reviewed")
        expect(grid.page.locator("#no-worker")).to_be_hidden()


def test_keys_typed_ahead_of_a_slow_server_land_where_they_were_meant(sheet, open_sheet):
    sheet.review(sheet.ids()[20:])
    grid = open_sheet(sheet)
    network = grid.page.context.new_cdp_session(grid.page)
    network.send("Network.enable")
    slow = {"offline": False, "latency": 120, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", slow)
    grid.type("tBlur typo\ncmade a mess\nnFence\n2\n/number 0000\n")
    grid.type("fclear\nfreviewed\n")
    expect(grid.page.locator("#counts")).to_have_text("12 of 30 rows")
    grid.saved()
    first, second, *_ = sheet.rows()
    assert (len(first["tags"]), first["verdict"], first["comments"][0]["text"]) == (
        1,
        None,
        "made a mess",
    )
    assert (len(second["tags"]), sheet.dark in second["tags"], second["reviewed"]) == (
        2,
        True,
        True,
    )


def test_a_category_that_could_not_be_made_is_said_so(sheet, open_sheet):
    grid = open_sheet(sheet)
    grid.page.context.set_offline(True)
    grid.type("tNegation\n")
    expect(grid.page.locator("#problems")).to_contain_text("“Negation” was not made, so row 1")
