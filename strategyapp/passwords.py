"""Create PostgreSQL's password for docker-compose.yml, in the folder given as the argument."""

import secrets
import sys
from pathlib import Path


def write_passwords(folder: Path) -> None:
    """Write one file for the server, and one in the pgpass format that its clients read."""
    server, clients = folder / "postgres", folder / "pgpass"
    for file in (server, clients):
        file.touch(mode=0o600)
    password = server.read_text() or secrets.token_hex(24)
    server.write_text(password)
    clients.write_text(f"*:*:*:eyeball:{password}\n")


if __name__ == "__main__":
    write_passwords(Path(sys.argv[1]))
