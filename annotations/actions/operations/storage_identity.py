"""Claim the storage for this database. `check_storage` says when that is safe."""

import logging

from annotations.models import DatabaseIdentity
from annotations.queries.operations.stored_files import MAX_LISTED, stored_folders
from annotations.store import files, identity

logger = logging.getLogger(__name__)


def claim_storage() -> None:
    ours = DatabaseIdentity.objects.first() or DatabaseIdentity.objects.create()
    foreign = sorted(files.all_folders() - {stored.folder for stored in stored_folders()})
    identity.write(identity.StorageIdentity(ours.value, foreign))
    if foreign:
        logger.warning(
            "%s holds folders that this database does not know, such as %s. They may be another "
            "database's, so Eyeball will never delete them. %s lists them all.",
            identity.location(),
            ", ".join(foreign[:MAX_LISTED]),
            identity.KEY,
        )
