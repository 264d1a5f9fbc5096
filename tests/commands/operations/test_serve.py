import signal
import socket
import stat

import httpx
import psutil
import pytest

from tests.support import files
from tests.support.rest import Sheet, wait_for
from tests.support.server import submit
from tests.support.worked_example import check_worked_example


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_worked_example_on_sqlite_with_the_built_in_worker(eyeball):
    check_worked_example(eyeball.serve().rest())
    assert "Traceback" not in eyeball.server.log.read_text()


@pytest.mark.first_start
def test_a_first_start_is_private_and_opens_the_file(eyeball):
    (eyeball.cwd / "predictions.csv").write_bytes(files.predictions())
    (eyeball.cwd / "annotations").mkdir()
    (eyeball.cwd / "annotations/__init__.py").write_text("raise SystemExit('the user’s own')")
    eyeball.serve("predictions.csv")
    assert "10 errors in 30 examples" in eyeball.server.log.read_text()
    sockets = psutil.Process(eyeball.server.pid).net_connections()
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert stat.S_IMODE(eyeball.data.stat().st_mode) == 0o700
    with httpx.Client(follow_redirects=True, trust_env=False) as browser:
        assert browser.get(f"{eyeball.address}/sheets/1/").url.path == "/sign-in/"
        assert submit(browser, eyeball.link).url.path == "/sheets/1/"
    assert Sheet(eyeball.rest(), 1).report()["sample"] == 10


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_is_left_behind(eyeball, stop):
    family = eyeball.family(eyeball.serve().server)
    assert len(family) == 2
    eyeball.server.send_signal(stop)
    assert eyeball.server.wait(15) == (-stop if stop == signal.SIGKILL else 0)
    wait_for(lambda: all(map(is_gone, family)))
    assert "Traceback" not in eyeball.server.log.read_text()


def test_a_killed_worker_is_replaced(eyeball):
    sheet = eyeball.serve().rest().sheet()
    eyeball.family(eyeball.server)[1].kill()
    sheet.review(sheet.ids())
    assert sheet.report()["reviewed"] == 10


def test_a_busy_port_gets_one_clear_line(eyeball):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        finished = eyeball.run("serve", "--port", port, "--no-browser")
    assert finished.returncode == 1
    assert finished.stderr.startswith(f"Error: Port {port} is in use")
    assert finished.stderr.count("\n") == 1


@pytest.mark.parametrize("proxied", [False, True])
def test_an_export_that_is_cut_off_does_not_pass_as_whole(eyeball, request, proxied):
    port = request.getfixturevalue("behind_nginx") if proxied else 0
    # Larger than every buffer between the server and us.
    content = files.predictions(61, 60, text=lambda n: "word " * 200_000)
    sheet = eyeball.serve(port=port).rest().sheet(content)
    with sheet.rest.http.stream("GET", f"{sheet.path}export.csv") as download:
        eyeball.server.kill()
        with pytest.raises(httpx.TransportError):
            download.read()
