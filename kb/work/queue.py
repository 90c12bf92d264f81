"""Work is written with the change that needs it, so a lost message only delays it."""

import threading
from collections.abc import Iterable

from django.db import transaction

from kb.models import Work

#: Set when there is new work. The server's background thread waits on it.
wake = threading.Event()


def enqueue(kind: str, keys: Iterable[int] = (0,)) -> None:
    Work.objects.bulk_create(Work(kind=kind, key=key) for key in keys)
    transaction.on_commit(wake.set)


def enqueue_once(kind: str, key: int = 0) -> None:
    """Unless the same is waiting already."""
    if not Work.objects.filter(kind=kind, key=key, is_running=False).exists():
        enqueue(kind, [key])
