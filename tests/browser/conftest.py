import pytest

from tests.support import files, services
from tests.support.pages import SheetPage
from tests.support.server import Installation


@pytest.fixture(scope="package")
def chromium():
    """Not for the whole session: Django refuses queries while Playwright's event loop runs."""
    with services.chromium(headless_shell=True) as browser:
        yield browser


@pytest.fixture
def browse(chromium):
    """Opens a URL with no cookies. A script error or a request to another host fails the test."""
    contexts, faults = [], []

    def open_page(url=None, **options):
        contexts.append(
            chromium.new_context(**{"viewport": {"width": 1440, "height": 900}} | options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        complaints = ("Content Security Policy", "AG Grid")
        page.on(
            "console",
            lambda log: any(text in log.text for text in complaints) and faults.append(log.text),
        )
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        if url:
            page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="package")
def shared_server(tmp_path_factory, chromium):
    """One server for the browser tests, each of which makes a project of its own."""
    with Installation(tmp_path_factory.mktemp("server")) as installation:
        installation.serve()
        installation.people = {"admin": installation.rest()}
        installation.sessions = {}
        yield installation


@pytest.fixture
def server(shared_server):
    """The shared server. A traceback in its log fails the test during which it was written."""
    log = shared_server.server.log
    start = len(log.read_text())
    yield shared_server
    assert "Traceback" not in log.read_text()[start:]


@pytest.fixture
def admin(server):
    return server.people["admin"]


@pytest.fixture
def sheet(admin):
    """30 errors, with the categories Blurry and Dark."""
    sheet = admin.sheet(files.predictions(90, 30))
    sheet.blurry, sheet.dark = sheet.category("Blurry"), sheet.category("Dark")
    return sheet


@pytest.fixture
def signed_in(server, browse):
    def open_as(path, username="admin", **options):
        if username not in server.sessions:
            server.sessions[username] = browse(
                server.sign_in_link(username)
            ).context.storage_state()
        return browse(server.address + path, storage_state=server.sessions[username], **options)

    return open_as


@pytest.fixture
def open_sheet(server, admin, signed_in):
    def open_as(sheet, username="admin", query="", role="annotator", **options):
        if username not in server.people:
            server.people[username] = server.rest(username)
        if username != "admin":
            admin.post(f"projects/{sheet.project}/members/", username=username, role=role)
        return SheetPage(signed_in(f"/sheets/{sheet.id}/{query}", username, **options))

    return open_as
