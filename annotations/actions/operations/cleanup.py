"""Delete expired and orphaned data. Workers run this every hour."""

import shutil
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from annotations.actions.locks import writing
from annotations.actions.projects.trash import purge
from annotations.errors import NotFound
from annotations.models import Project
from annotations.models.projects import TRASH_RETENTION
from annotations.queries.operations.storage_identity import check_storage
from annotations.queries.operations.stored_files import stored_folders
from annotations.store import file_names, files

# Longer than any import, whose files are stored before the database knows of them.
ORPHAN_AGE = timedelta(days=1)


def clean_up() -> None:
    # Another database may have taken the storage over since this worker started.
    identity = check_storage()
    now = timezone.now()
    for deleted in Project.objects.filter(deleted_at__lt=now - TRASH_RETENTION):
        with suppress(NotFound):
            purge(deleted)
    with writing():
        Session.objects.filter(expire_date__lt=now).delete()
    for path in Path(settings.FILE_UPLOAD_TEMP_DIR).iterdir():
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < (now - ORPHAN_AGE).timestamp():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    if identity:
        _delete_orphans(set(identity.foreign_folders))


def _delete_orphans(foreign_folders: set[str]) -> None:
    """Delete the files of killed imports, and the tables of analyses that were recomputed."""
    used, cutoff = stored_folders(), timezone.now() - ORPHAN_AGE
    for folder in files.all_folders() - {stored.folder for stored in used} - foreign_folders:
        if all(files.modified_at(key) < cutoff for key in files.keys_in(folder)):
            files.delete_folder(folder)
    for stored in used:
        for key in files.keys_in(f"{stored.folder}/{file_names.DERIVED}"):
            if key not in stored.derived and files.modified_at(key) < cutoff:
                files.delete(key)
