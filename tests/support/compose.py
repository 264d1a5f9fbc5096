"""The services of docker-compose.yml, each run as a plain process with the same command."""

import shlex
from pathlib import Path

import yaml

from tests.support import services
from tests.support.rest import wait_for
from tests.support.server import SCRIPT

COMPOSE_FILE = Path(__file__).parents[2] / "docker-compose.yml"
SERVICES = yaml.safe_load(COMPOSE_FILE.read_text())["services"]


def start_service(installation, name, port=None):
    command = SERVICES[name]["command"].replace("0.0.0.0:8765", f"127.0.0.1:{port}")
    program, *arguments = shlex.split(command)
    arguments = [installation.cwd if word == "/secrets" else word for word in arguments]
    return installation.start(*arguments, program=Path(SCRIPT).with_name(program))


def start_web(installation, port=None):
    installation.port = port or services.free_port()
    installation.server = start_service(installation, "web", installation.port)
    installation.address = f"http://127.0.0.1:{installation.port}"
    wait_for(lambda: services.is_listening(installation.port), 60)
    return installation
