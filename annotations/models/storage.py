import secrets

from django.db import models


def new_identity() -> str:
    return secrets.token_hex(16)


class DatabaseIdentity(models.Model):
    """One random id that ties the file storage to this database. Backups leave it out."""

    value = models.CharField(max_length=32, primary_key=True, default=new_identity)
