import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.support import files
from tests.support.pages import SheetPage


def choose(page, field, name, buffer):
    page.set_input_files(
        f"[name={field}]", {"name": name, "mimeType": "text/plain", "buffer": buffer}
    )


def test_the_preview_asks_for_what_it_cannot_tell_and_the_next_run_remembers(signed_in):
    page = signed_in("/")
    page.get_by_label("Name").fill("Zoo")
    page.get_by_role("button", name="Create project").click()
    page.wait_for_url("**/import/")
    importing = page.url
    content = files.predictions(image=lambda n: f"{n}.png").replace(b"prediction", b"answer")
    choose(page, "file", "v1.csv", content)
    expect(page.locator("#outcome")).to_contain_text("No prediction column")
    expect(page.locator("#first-rows")).to_contain_text("ex-00005")
    expect(page.get_by_role("button", name="Import")).to_be_disabled()

    page.locator("[name=prediction]").select_option("answer")
    expect(page.locator("#summary h2")).to_have_text("dev: 30 examples, 10 errors · 3 classes")
    expect(page.locator("#first-rows th", has_text="answer")).to_contain_text("prediction")
    choose(
        page, "media", "images.zip", files.zipped({f"{n}.png": files.image() for n in range(30)})
    )
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Open the sheet").click()
    expect(SheetPage(page).page.locator("img.thumbnail").first).to_have_js_property(
        "naturalWidth", 28
    )
    expect(page.locator("#example img")).to_have_css("image-rendering", "pixelated")

    page.goto(importing)
    choose(page, "file", "v2.csv", content.replace(b"cat,dog", b"cat,cat"))
    expect(page.locator("#summary")).to_contain_text("6 errors")
    expect(page.locator("#summary")).to_contain_text(
        "Reused from the project's last import: prediction answer"
    )


def test_an_edited_export_is_previewed_applied_and_undone(sheet, open_sheet):
    rows = files.from_csv(sheet.export())
    rows[1] |= {"Blurry": "x", "comments": "From Excel"}
    grid = open_sheet(sheet)
    grid.page.get_by_text("Export", exact=True).click()
    grid.page.get_by_role("button", name="Bring an edited export back…").click()
    choose(grid.page, "file", "edited.csv", files.to_csv(rows))
    expect(grid.page.locator("#differences tbody tr")).to_have_text(
        ["2Blurryyes", "2commentsFrom Excel"]
    )
    grid.page.get_by_role("button", name="Apply").click()
    expect(grid.cell(1, "comments")).to_have_text("From Excel")
    grid.closed()
    grid.press("Control+z")
    expect(grid.box(1, sheet.blurry)).to_have_text("")


def test_each_task_shows_its_own_kind_of_error(admin, open_sheet):
    lists = open_sheet(
        admin.sheet(b'{"id": 1, "label": ["cat", "sofa"], "prediction": ["sofa", "dog"]}')
    )
    expect(lists.page.locator("#example :is(del, ins)")).to_have_text(["−cat", "+dog"])
    expect(lists.cell(0, "prediction")).to_have_text("+dogsofa")
    numbers = open_sheet(admin.sheet(b"label,prediction\n10,7.5\n3,3\n", tolerance="1"))
    expect(numbers.page.locator("#example")).to_contain_text("Off by−2.5")


def test_the_browser_loads_a_url_only_once_an_owner_allows_its_host(admin, open_sheet):
    asked = []

    class Pictures(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.headers["User-Agent"])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(files.image())

    with ThreadingHTTPServer(("127.0.0.1", 0), Pictures) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{host.server_port}/a.png?size=2"
        sheet = admin.sheet(files.predictions(3, 1, image=lambda n: url))
        grid = open_sheet(sheet)
        expect(grid.page.locator("#example")).to_contain_text("No image")
        assert asked == []
        grid.page.get_by_role("button", name="Allow").click()
        expect(grid.page.locator("#example img")).to_have_js_property("naturalWidth", 28)
        sheet.export("xlsx")
        host.shutdown()
    assert all("Chrome" in agent for agent in asked)


def test_a_taken_name_is_caught_and_media_is_added_on_the_runs_page(admin, signed_in):
    content = files.predictions(image=lambda n: f"{n}.png")
    run = admin.run(content, name="v1")
    page = signed_in(f"/projects/{run['project']}/import/?run=v1")
    choose(page, "file", "v2.csv", content)
    expect(page.locator("#outcome")).to_contain_text("“v1” already has a dev split")
    expect(page.get_by_role("button", name="Import")).to_be_disabled()
    page.get_by_label("Run name").fill("v2")
    expect(page.locator("#outcome")).to_be_hidden()
    page.get_by_role("button", name="Import").click()

    expect(page.locator("h1")).to_have_text("v2")
    choose(page, "media", "photos.zip", files.zipped({"other.png": files.image()}))
    page.get_by_role("button", name="Add media").click()
    expect(page.locator("main")).to_contain_text("The zip has none of the files")
    choose(
        page, "media", "photos.zip", files.zipped({f"{n}.png": files.image() for n in range(30)})
    )
    page.get_by_role("button", name="Add media").dblclick()
    expect(page.locator("main")).not_to_contain_text("No files came")
    expect(page.locator("main")).not_to_contain_text("was not added")
    page.get_by_role("link", name="Open the sheet").click()
    expect(page.locator("img.thumbnail").first).to_have_js_property("naturalWidth", 28)
