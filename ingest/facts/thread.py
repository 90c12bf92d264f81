"""Reads a thread from its first post to its last, and sums up what it says."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ingest.crash import Crash
from ingest.facts.causes import causes
from ingest.facts.commits import Changes
from ingest.facts.mentions import Tracker, commit, numbered
from ingest.facts.outcome import duplicate_of, says_fixed
from ingest.facts.releases import Releases
from ingest.facts.sentences import ReadPost
from ingest.facts.workarounds import Workarounds
from ingest.limits import CLAIMS_PER_KIND
from ingest.reading import Claim, Status
from ingest.submission import Event, Thread


@dataclass(frozen=True, slots=True)
class Findings:
    claims: tuple[Claim, ...]
    status: Status
    duplicate_of: str | None


def read_facts(
    thread: Thread,
    posts: Sequence[ReadPost],
    tracker: Tracker,
    crashes: Sequence[Crash],
    aliases: Sequence[str],
) -> Findings:
    changes, workarounds, releases = Changes(), Workarounds(), Releases(crashes, aliases)
    for post in posts:
        for reader in (changes, workarounds, releases):
            reader.read(post)
    events = _since_reopening(thread.events)
    original = next((event.ref for event in reversed(events) if event.kind == "duplicate_of"), None)
    if not original and thread.state != "open":
        is_marked = "duplicate" in (thread.state_reason, *map(str.lower, thread.labels))
        original = duplicate_of(posts, is_marked=is_marked)
    is_stale = (
        any("stale" in label.lower() for label in thread.labels) or thread.state_reason == "not_planned"
    )
    is_said_fixed = thread.state != "open" and says_fixed(posts)
    was_completed = thread.state == "closed" and not is_stale and not original
    claims = [*_tracker_claims(events, tracker), *changes.claims(ended_fixed=is_said_fixed or was_completed)]
    claims += releases.claims(thread.labels, has_fix=any(claim.kind == "fixes" for claim in claims))
    claims += [*workarounds.claims(), *causes(posts)]
    claims = [claim for claim in claims if not (claim.kind == "related" and claim.value == original)]
    has_fix = any(claim.kind in ("fixes", "fixed_in") for claim in claims)
    status: Status = thread.state or "open"
    if thread.state != "open" and (has_fix or (is_said_fixed and not is_stale)):
        status = "fixed"
    if original and original.startswith("#") and tracker.repository:
        original = tracker.repository + original
    return Findings(best_claims(claims), status, original)


def _since_reopening(events: Sequence[Event]) -> Sequence[Event]:
    last = max((index for index, event in enumerate(events) if event.kind == "reopened"), default=-1)
    return events[last + 1 :]


def _tracker_claims(events: Iterable[Event], tracker: Tracker) -> Iterator[Claim]:
    for event in events:
        if event.kind in ("closed_by_commit", "closed_by_pull_request"):
            repository, is_numbered, number = event.ref.rpartition("#")
            mention = numbered(number, repository, tracker) if is_numbered else commit(event.ref, tracker)
            quote = f"The tracker closed the issue with {mention.value}."
            yield Claim(
                "fixes", mention.value, quote, url=event.url or mention.url, confirmed=True, weight=0.95
            )


def best_claims(claims: Iterable[Claim]) -> tuple[Claim, ...]:
    """Each claim once, the best first."""
    distinct: dict[tuple[str, str | None, str], Claim] = {}
    counts: Counter[str] = Counter()
    for claim in sorted(claims, key=lambda claim: -claim.weight):
        key = (claim.kind, claim.component, claim.value)
        if key in distinct:
            distinct[key] = replace(distinct[key], confirmed=distinct[key].confirmed or claim.confirmed)
        elif counts[claim.kind] < CLAIMS_PER_KIND:
            distinct[key] = claim
            counts[claim.kind] += 1
    return tuple(distinct.values())
