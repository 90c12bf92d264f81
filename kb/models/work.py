from django.db import models
from django.utils import timezone

from kb.models.fields import SafeTextField


class Work(models.Model):
    """Something still to do. It is written with the change that needs it, and deleted when it is done."""

    kind = models.CharField(max_length=20)
    #: The id of what it is about.
    key = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    #: Moved on while someone works on it and after a failure.
    due_at = models.DateTimeField(default=timezone.now)
    is_running = models.BooleanField(default=False)
    attempts = models.PositiveIntegerField(default=0)
    error = SafeTextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["kind", "due_at"], name="work_by_time")]

    def __str__(self) -> str:
        return f"{self.kind} {self.key}"
