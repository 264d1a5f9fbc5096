"""Read and check the settings that come from environment variables."""

import hashlib
import os
import secrets
from contextlib import suppress
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

SETTINGS = (
    "EYEBALL_BROKER_URL",
    "EYEBALL_DATABASE_URL",
    "EYEBALL_DATA_DIR",
    "EYEBALL_EMAIL_URL",
    "EYEBALL_LOGS",
    "EYEBALL_PUBLIC_URL",
    "EYEBALL_SECRET_KEY",
    "EYEBALL_STORAGE_URL",
)
# The scripts in the manual read it, often in the shell that also runs the commands.
FOR_SCRIPTS = ("EYEBALL_TOKEN",)


def refuse_unknown_variables() -> None:
    """A mistyped name would silently give the default, such as another database."""
    for name in sorted(os.environ.keys() - {*SETTINGS, *FOR_SCRIPTS}):
        if name.startswith("EYEBALL_"):
            similar = get_close_matches(name, SETTINGS, n=1, cutoff=0.8)
            unset = f"Unset it. The settings are {', '.join(SETTINGS)}."
            advice = f"Did you mean {similar[0]}?" if similar else unset
            raise ImproperlyConfigured(f"{name} is not a setting of Eyeball. {advice}")


def data_folder() -> Path:
    path = os.environ.get("EYEBALL_DATA_DIR") or platformdirs.user_data_dir("eyeball", False)
    folder = Path(path).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise ImproperlyConfigured(
                f"The data folder {folder} is read-only, and every command needs to write there, "
                "even a backup. Make a writable copy of it, and set EYEBALL_DATA_DIR to that."
            )
        (folder / "tmp").mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be made ({error.strerror}). Set EYEBALL_DATA_DIR."
        ) from None
    return folder


def secret_key(folder: Path, storage: dict[str, Any]) -> str:
    """The key is stored with the files, so that all machines that share them use the same key."""
    if key := os.environ.get("EYEBALL_SECRET_KEY"):
        return key
    if "bucket_name" in storage["OPTIONS"]:
        return _key_in_bucket(storage["OPTIONS"])
    file = folder / "secret-key"
    try:
        with FileLock(folder / "secret-key.lock"):
            if not file.exists() or not file.stat().st_size:
                file.touch(mode=0o600)
                file.write_text(secrets.token_urlsafe(50))
            return file.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Eyeball must be able to read and write the files in its data folder: {error}"
        ) from None


def _key_in_bucket(options: dict[str, Any]) -> str:
    import boto3
    from botocore.exceptions import BotoCoreError, ClientError

    client = boto3.client(
        "s3",
        endpoint_url=options["endpoint_url"],
        region_name=options["region_name"],
        aws_access_key_id=options["access_key"],
        aws_secret_access_key=options["secret_key"],
        config=options["client_config"],
    )
    key = f"{options['location']}/secret-key".lstrip("/")
    location = {"Bucket": options["bucket_name"], "Key": key}
    try:
        with suppress(client.exceptions.NoSuchKey):
            return str(client.get_object(**location)["Body"].read().decode())
        try:
            client.put_object(**location, Body=secrets.token_urlsafe(50), IfNoneMatch="*")
        except ClientError as error:
            # Of two machines that start together, the second is refused, and reads the first's key.
            if error.response["ResponseMetadata"]["HTTPStatusCode"] not in (409, 412):
                raise
        return str(client.get_object(**location)["Body"].read().decode())
    except (BotoCoreError, ClientError) as error:
        raise ImproperlyConfigured(
            f"The bucket of EYEBALL_STORAGE_URL cannot be used: {error}"
        ) from None


def storage(url: str, folder: Path) -> dict[str, Any]:
    if not url:
        options = {"location": folder / "files", "allow_overwrite": True}
        return {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": options}
    parts = _parse_url("EYEBALL_STORAGE_URL", url)
    query = dict(parse_qsl(parts.query))
    unknown = query.keys() - {"endpoint_url", "region_name"}
    is_http = query.get("endpoint_url", "https://").startswith(("http://", "https://"))
    if parts.scheme != "s3" or not parts.hostname or unknown or not is_http:
        raise ImproperlyConfigured(
            "EYEBALL_STORAGE_URL must look like s3://KEY:SECRET@bucket/prefix?endpoint_url=https://…"
        )
    if find_spec("storages") is None:
        raise ImproperlyConfigured(
            'An object store needs the server extra: pip install ".[server]"'
        )
    from botocore.config import Config

    return {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": parts.hostname,
            "location": parts.path.strip("/"),
            "access_key": parts.username and unquote(parts.username),
            "secret_key": parts.password and unquote(parts.password),
            "endpoint_url": query.get("endpoint_url"),
            "region_name": query.get("region_name"),
            # Many S3-compatible stores reject the checksum headers that boto3 sends by default.
            "client_config": Config(
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
        },
    }


def _parse_url(variable: str, url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        raise ImproperlyConfigured(
            f"{variable} is not a valid URL. Check its port, and write / ? # @ in a password as "
            "%2F %3F %23 %40."
        ) from None
    return parts


def public_url() -> SplitResult:
    parts = _parse_url("EYEBALL_PUBLIC_URL", os.environ.get("EYEBALL_PUBLIC_URL", "").rstrip("/"))
    if any(parts) and not (parts.scheme in ("http", "https") and parts.hostname):
        raise ImproperlyConfigured("EYEBALL_PUBLIC_URL must look like https://example.com/eyeball")
    return parts


def mail(url: str, public: SplitResult) -> dict[str, Any]:
    """Links in a mail come from the public URL, never from a request's Host header."""
    if not url:
        return {}
    if not public.hostname or not url.startswith(("smtp://", "smtp+tls://", "smtp+ssl://")):
        raise ImproperlyConfigured(
            "EYEBALL_EMAIL_URL must look like smtp+tls://USER:PASSWORD@host:587?from=ADDRESS, and "
            "needs EYEBALL_PUBLIC_URL"
        )
    query = dict(parse_qsl(_parse_url("EYEBALL_EMAIL_URL", url).query))
    sender = query.get("from", f"eyeball@{public.hostname}")
    config: dict[str, Any] = environ.Env.email_url_config(url.partition("?")[0])
    return config | {"DEFAULT_FROM_EMAIL": sender, "EMAIL_TIMEOUT": 20}


def database(url: str | None, folder: Path) -> dict[str, Any]:
    if url and not url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured(
            "EYEBALL_DATABASE_URL must start with postgresql:// or sqlite://"
        )
    _parse_url("EYEBALL_DATABASE_URL", url or "")
    default = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "eyeball.sqlite3"}
    config: dict[str, Any] = environ.Env.db_url_config(url) if url else default
    if config["ENGINE"].endswith("sqlite3"):
        config["OPTIONS"] = {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        }
    else:
        config["OPTIONS"] = {"connect_timeout": 5} | config.get("OPTIONS", {})
    return config | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def content_version(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("*.*")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:10]
