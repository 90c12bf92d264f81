"""Notices what has fallen due with time."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from kb.models import Bug, Repository, Tracker
from kb.search.indexing import index_is_missing
from kb.work.queue import enqueue_once

PERIOD_SECONDS = 30
_REFRESH = timedelta(hours=1)


def enqueue_periodic_work() -> None:
    stale = timezone.now() - _REFRESH
    for tracker in Tracker.objects.filter(synced_at__lt=stale):
        enqueue_once("sync", tracker.pk)
    for repository in Repository.objects.filter(refreshed_at__lt=stale).only("id"):
        enqueue_once("repository", repository.pk)
    if settings.ELASTICSEARCH_URL and index_is_missing():
        enqueue_once("reindex")
    if Bug.objects.filter(awaits_suggestions=True).exists():
        enqueue_once("suggest")
