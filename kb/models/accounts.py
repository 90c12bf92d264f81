from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from kb.models.fields import SafeTextField


class User(AbstractUser):
    """A reporter. Triagers are listed by their projects; staff administer the whole site."""

    triages_all = models.BooleanField("triages every project", default=False)


class Token(models.Model):
    """An API token. Only its digest is kept, so a copy of the database opens no account."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = SafeTextField()
    digest = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
