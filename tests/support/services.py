"""Real PostgreSQL, Redis, S3, nginx and Chromium, each started for the tests alone."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import boto3
import psycopg
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.support.rest import wait_for

MANUAL = Path(__file__).parents[2] / "docs/server.md"
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate cert.pem; ssl_certificate_key key.pem;
        {location}
    }}
}}
"""


def need(found, what):
    """Return `found`. If it is missing, skip the test, or fail it in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed")
    return found


def _candidate_ports():
    """Each pytest worker starts 500 ports after the last, so that two never pick the same one."""
    worker = os.environ.get("PYTEST_XDIST_WORKER")
    block = os.getppid() + int(worker.removeprefix("gw")) if worker else os.getpid()
    return iter(range(20_000 + block % 24 * 500, 32_768))


_ports = _candidate_ports()


def free_port():
    """Return a port below the ephemeral range, so that no client takes it during a restart."""
    for port in _ports:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("No port is free")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Service:
    """A server process, which is stopped without a clean shutdown, as in a crash."""

    def __init__(self, command, ready, url=None, crash=signal.SIGKILL, **options):
        self.command, self.ready, self.url = list(map(str, command)), ready, url
        self.crash, self.options = crash, options

    def __enter__(self):
        self.process = subprocess.Popen(
            self.command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **self.options
        )
        try:
            wait_for(self.ready, 90)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *failure):
        self.process.send_signal(self.crash)
        self.process.wait()

    def restart(self):
        self.__exit__()
        self.__enter__()


def redis(port=None):
    program, port = need(shutil.which("redis-server"), "Redis"), port or free_port()
    command = [program, "--port", port, "--bind", "127.0.0.1", "--save", ""]
    return Service(command, lambda: is_listening(port), f"redis://127.0.0.1:{port}/0")


@contextmanager
def postgres(password=None):
    """Start PostgreSQL. The server's `new_database()` creates a database and returns its URL."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs = Path(need(debian[-1] if debian else shutil.which("initdb"), "PostgreSQL")).parent
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    port, databases = free_port(), []
    url = f"postgresql://eyeball@127.0.0.1:{port}"
    address = ["-h", "127.0.0.1", "-p", str(port)]

    def ready():
        return not subprocess.call([programs / "pg_isready", "-q", *address])

    def new_database():
        databases.append(f"eyeball_{len(databases)}")
        with psycopg.connect(f"{url}/postgres", password=password, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {databases[-1]}")
        return f"{url}/{databases[-1]}"

    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(password or "unused")
        method = "scram-sha-256" if password else "trust"
        flags = f"-D data -U eyeball -A {method} --pwfile password -E UTF8 -N".split()
        place = {"user": user, "cwd": folder}
        subprocess.run([programs / "initdb", *flags], check=True, capture_output=True, **place)
        # -F turns off fsync. Commits still survive a crash of PostgreSQL, if not of the machine.
        command = [programs / "postgres", "-D", "data", "-F", *address, "-k", folder]
        with Service(command, ready, url, signal.SIGQUIT, **place) as server:
            server.new_database = new_database
            yield server


@contextmanager
def object_store():
    """Start SeaweedFS with one bucket. The server's `keys()` lists the bucket's objects."""
    program = need(shutil.which("weed"), "SeaweedFS")
    parts = ("master", "volume", "filer", "s3")
    ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    client = boto3.client(
        "s3",
        endpoint_url=endpoint,
        region_name="us-east-1",
        aws_access_key_id="key",
        aws_secret_access_key="se/cret",
        config=Config(retries={"total_max_attempts": 1}, proxies={}),
    )

    def ready():
        try:
            client.list_buckets()["Buckets"] or client.create_bucket(Bucket="team")
            return client.put_object(Bucket="team", Key="ready", Body=b"yes")
        except (BotoCoreError, ClientError):
            return False

    def keys():
        return [item["Key"] for item in client.list_objects_v2(Bucket="team")["Contents"]]

    with tempfile.TemporaryDirectory() as folder:
        credentials = [{"accessKey": "key", "secretKey": "se/cret"}]
        identity = {"name": "team", "credentials": credentials, "actions": ["Admin"]}
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        flags = (
            "-dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -s3 -s3.config=s3.json"
            " -s3.port.iceberg=0 -master.volumeSizeLimitMB=64 -volume.max=50 -volume.minFreeSpace=0"
        )
        command = [program, "server", *flags.split(), *(f"-{k}={v}" for k, v in ports.items())]
        url = f"s3://key:se%2Fcret@team/eyeball?endpoint_url={endpoint}&region_name=us-east-1"
        with Service(command, ready, url, cwd=folder) as store:
            store.keys, store.client = keys, client
            yield store


@contextmanager
def nginx(port, upstream):
    """Start nginx with the manual's configuration and a self-signed certificate."""
    location = re.search("```nginx(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)[1]
    location = location.replace("8765", str(upstream))
    program = need(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")
    with tempfile.TemporaryDirectory() as folder:
        request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
        subprocess.run(["openssl", *request.split()], cwd=folder, check=True, capture_output=True)
        Path(folder, "nginx.conf").write_text(NGINX.format(port=port, location=location))
        command = [program, "-e", "stderr", "-p", folder, "-c", "nginx.conf"]
        with Service(command, lambda: is_listening(port)):
            yield


@contextmanager
def chromium(headless_shell=False):
    """Start Chromium, or its headless shell if that is asked for and installed.

    The shell has the same engine without the browser's own interface, and opens a page with a third
    of the CPU time. TEST_CHROMIUM names the program to use in any case.
    """
    from playwright.sync_api import sync_playwright

    names = ["chromium", "chromium-browser", "google-chrome"]
    flags = ["--disable-quic"]
    if "TEST_CHROMIUM" in os.environ:
        names = [os.environ["TEST_CHROMIUM"]]
    elif headless_shell:
        names.insert(0, "chromium-headless-shell")
        flags.append("--disable-gpu")
    program = need(next(filter(None, map(shutil.which, names)), None), "Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()
