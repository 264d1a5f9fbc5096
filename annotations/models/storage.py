import secrets

from django.db import models


def new_identity() -> str:
    return secrets.token_hex(16)


class DatabaseIdentity(models.Model):
    """One row, which no backup holds. The storage has a copy: see `queries.storage_identity`."""

    value = models.CharField(max_length=32, primary_key=True, default=new_identity)
