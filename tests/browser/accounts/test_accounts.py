"""Signing in and joining, with the double clicks that people make."""

from playwright.sync_api import expect


def test_a_link_that_a_chat_has_previewed_still_signs_a_browser_in(server, browse):
    link = server.sign_in_link()
    chat = browse(link, java_script_enabled=False)
    expect(chat.get_by_role("button", name="Sign in")).to_be_visible()
    expect(browse(link).get_by_role("heading", name="Projects", exact=True)).to_be_visible()


def test_a_double_click_sends_a_form_once(admin, signed_in, browse):
    def posts_of(page):
        sent = []
        page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
        return sent

    page = signed_in("/")
    sent = posts_of(page)
    page.get_by_label("Name").fill("Clicked twice")
    page.get_by_role("button", name="Create project").dblclick(delay=5)
    page.wait_for_url("**/import/")
    assert len(sent) == 1

    project = admin.get("projects/")["results"][0]["id"]
    page = browse(admin.post(f"projects/{project}/invitations/", role="annotator")["url"])
    sent = posts_of(page)
    page.get_by_label("Choose a username").fill("hasty")
    page.get_by_label("Choose a password").fill("a long passphrase")
    page.get_by_role("button", name="Create account and join").dblclick(delay=50)
    expect(page.get_by_label("Account of hasty")).to_be_visible()
    assert len(sent) == 1


def test_a_page_whose_session_has_ended_offers_to_sign_in(admin, signed_in):
    page = signed_in(f"/projects/{admin.project()}/import/")
    page.context.clear_cookies()
    file = {"name": "v1.csv", "mimeType": "text/csv", "buffer": b"label,prediction\na,b\n"}
    page.locator("input[name=file]").set_input_files(file)
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()


def test_the_second_click_does_nothing_on_a_page_that_is_still_loading(sheet, signed_in):
    sheet.judge(["ex-00000", "ex-00003"], "mislabeled", corrected_label="dog")
    page = signed_in(f"/sheets/{sheet.id}/labels/")
    box = page.get_by_role("button", name="Reject").first.bounding_box()
    held = []
    page.route("**/js/page*.js", lambda route: held.append(route))
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    expect(page.get_by_text("Rejected by admin")).to_have_count(1)
    box = page.get_by_role("button", name="Reject").bounding_box()
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.unroute_all()
    page.reload()
    assert held
    assert posts == []
    expect(page.get_by_text("Rejected by admin")).to_have_count(1)
