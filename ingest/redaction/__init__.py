"""Removes secrets and personal details before anything is stored."""

from ingest.redaction.submissions import redact_submission
from ingest.redaction.text import Secret, find_secrets, redact

__all__ = ["Secret", "find_secrets", "redact", "redact_submission"]
