"""Keeps the `Stack` rows, the term counts and the index in step with the reports."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import Count

from ingest.crash import Crash
from ingest.similarity.profiles import (
    ProseProfile,
    StackProfile,
    is_specific,
    prose_profile,
    stack_digest,
    stack_profile,
)
from kb.models import Bug, Report, Signature, Stack
from kb.models.packing import pack_crash
from kb.search.counts import change_counts
from kb.search.index import Document, current_index

__all__ = ["add_stacks", "bugs_with_same_stack", "documents", "rebuild_stacks", "stack_digest"]

T = TypeVar("T")
PROSE_PER_BUG = 8


def batches(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def add_stacks(filed: Sequence[tuple[Report, Sequence[Crash]]]) -> None:
    """Call it in the transaction that saved the reports, with the write lock held."""
    from ingest.signatures import ALGORITHM
    from ingest.traces import strip_traces

    bug_ids = {report.bug_id for report, _ in filed}
    prose = Stack.objects.filter(bug_id__in=bug_ids, is_prose=True)
    prose_count = Counter(dict(prose.values_list("bug_id").annotate(Count("id"))))
    rows: dict[tuple[str, int], Stack] = {}
    signatures = {}
    for report, crashes in filed:
        for crash in crashes:
            digest = stack_digest(crash)
            if crash.fingerprint:
                signatures[crash.fingerprint] = Signature(crash.fingerprint, crash.signature, ALGORITHM)
            rows[digest, report.bug_id] = Stack(
                bug_id=report.bug_id,
                digest=digest,
                signature_id=crash.fingerprint,
                profile=list(stack_profile(crash)),
                packed_crash=pack_crash(replace(crash, frames=crash.frames[:100])),
            )
        if prose_count[report.bug_id] < PROSE_PER_BUG:
            profile = prose_profile(report.title, strip_traces(report.text))
            digest = blake2b(repr(profile).encode(), digest_size=16).hexdigest()
            rows[digest, report.bug_id] = Stack(
                bug_id=report.bug_id, digest=digest, is_prose=True, profile=list(profile)
            )
            prose_count[report.bug_id] += 1
    for batch in batches({digest for digest, _ in rows}):
        for key in Stack.objects.filter(digest__in=batch).values_list("digest", "bug_id"):
            rows.pop(key, None)
    Signature.objects.bulk_create(signatures.values(), ignore_conflicts=True)
    stacks = Stack.objects.bulk_create(rows.values())
    change_counts(Counter(term for stack in stacks for term in terms_of(stack.is_prose, stack.profile)))
    stack_ids = [stack.pk for stack in stacks]
    if settings.ELASTICSEARCH_URL:
        import_module("kb.work").enqueue("index", stack_ids)
    else:
        current_index().put(documents(stack_ids))


@transaction.atomic
def rebuild_stacks(bug_ids: Iterable[int]) -> None:
    """Make these bugs' stacks agree with their reports."""
    for bug in Bug.objects.filter(id__in=list(bug_ids)):
        old = list(bug.stacks.all())
        held = Counter(term for stack in old for term in terms_of(stack.is_prose, stack.profile))
        change_counts({term: -count for term, count in held.items()})
        if settings.ELASTICSEARCH_URL:
            import_module("kb.work").enqueue("index", [stack.pk for stack in old])
        else:
            current_index().remove([stack.pk for stack in old])
        bug.stacks.all().delete()
        for reports in batches(bug.reports.order_by("id").iterator(100), 100):
            add_stacks([(report, report.crashes) for report in reports])


def terms_of(is_prose: bool, profile: list[Any]) -> set[int]:
    return (ProseProfile if is_prose else StackProfile)(*profile).terms()


def documents(stack_ids: Iterable[int]) -> list[Document]:
    """The documents of those stacks that still exist."""
    columns = ("id", "bug__project_id", "is_prose", "profile")
    return [
        Document(stack_id, project_id, [str(term) for term in terms_of(is_prose, profile)])
        for batch in batches(stack_ids)
        for stack_id, project_id, is_prose, profile in Stack.objects.filter(id__in=batch).values_list(
            *columns
        )
    ]


def bugs_with_same_stack(crashes: Sequence[Crash]) -> list[set[int]]:
    """For each crash, the bugs that hold that very stack. Empty if the stack is too general to tell."""
    digests = [stack_digest(crash) if is_specific(crash) else "" for crash in crashes]
    holders = defaultdict(set)
    for batch in batches(set(digests) - {""}, 10_000):
        for digest, bug_id in Stack.objects.filter(digest__in=batch).values_list("digest", "bug_id"):
            holders[digest].add(bug_id)
    return [set(holders[digest]) for digest in digests]
