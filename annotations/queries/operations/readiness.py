"""Check that the database, storage, broker and workers are ready."""

import logging
from collections.abc import Callable, Sequence

from django.conf import settings

from annotations.models import Project, Split
from annotations.queries.operations.jobs import worker_is_alive
from annotations.queries.operations.storage_identity import check_storage
from annotations.store import files

logger = logging.getLogger(__name__)


def readiness(lanes: Sequence[str]) -> dict[str, bool]:
    checks: dict[str, Callable[[], object]] = {
        "database": Project.objects.exists,
        "storage": _check_files,
        **({"broker": _check_broker} if settings.BROKER_URL else {}),
    }
    parts = {name: _passes(name, check) for name, check in checks.items()}
    return parts | {f"{lane} worker": parts["database"] and worker_is_alive(lane) for lane in lanes}


def _passes(name: str, check: Callable[[], object]) -> bool:
    try:
        check()
    except Exception as error:
        logger.warning("The %s is not ready: %s", name, error)
        return False
    return True


def _check_files() -> None:
    check_storage()
    for folder in Split.objects.values_list("folder", flat=True).order_by("-id")[:1]:
        if not any(files.keys_in(folder)):
            raise FileNotFoundError("It lacks the files of the newest run.")


def _check_broker() -> None:
    from strategyapp.celery import app

    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
