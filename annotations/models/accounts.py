import hashlib

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    # The project whose invitation created the account. Its owners may reset the password.
    invited_to = models.ForeignKey(
        "Project", models.SET_NULL, null=True, blank=True, related_name="+"
    )

    def has_perm(self, perm: str, obj: object = None) -> bool:
        """Staff may do all that the staff pages offer. There are no finer permissions."""
        return self.is_active and self.is_staff

    def has_module_perms(self, app_label: str) -> bool:
        return self.has_perm(app_label)


class SecretLink(models.Model):
    """A link that works once. Only a hash of its secret is stored."""

    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    class Meta:
        abstract = True

    @staticmethod
    def digest_of(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()


class SignInLink(SecretLink):
    user = models.ForeignKey(User, models.CASCADE)
