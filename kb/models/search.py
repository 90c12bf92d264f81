from django.db import models

from kb.models.bugs import Bug
from kb.models.fields import PackedField, SafeTextField
from kb.models.signatures import Signature


class Stack(models.Model):
    """One distinct stack of a bug, or the words of a report: one document of the index. All derived."""

    bug = models.ForeignKey(Bug, models.CASCADE, related_name="stacks")
    digest = models.CharField(max_length=32)
    signature = models.ForeignKey(Signature, models.PROTECT, null=True, related_name="stacks", db_index=False)
    packed_crash = PackedField(null=True)
    words = SafeTextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "bug"], name="stack_kept_once")]
        indexes = [models.Index(fields=["signature", "bug"], name="stack_by_signature")]

    def __str__(self) -> str:
        return self.digest
