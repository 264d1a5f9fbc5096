"""Make the storage this database's. `queries.storage_identity` says when that is safe."""

import logging

from annotations.models import DatabaseIdentity
from annotations.queries.operations.stored_files import NAMED_AT_MOST, stored_folders
from annotations.store import files, identity

logger = logging.getLogger(__name__)


def claim_storage() -> None:
    ours = DatabaseIdentity.objects.first() or DatabaseIdentity.objects.create()
    foreign = sorted(files.all_folders() - {each.folder for each in stored_folders()})
    identity.write(identity.StorageIdentity(ours.value, foreign))
    if foreign:
        logger.warning(
            "%s holds folders that this database does not know, such as %s. They may be another "
            "database's, so Eyeball will never delete them. %s lists them all.",
            identity.location(),
            ", ".join(foreign[:NAMED_AT_MOST]),
            identity.KEY,
        )
