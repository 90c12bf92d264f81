"""Fetches the stacks and words that are worth comparing with a paste."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import orjson

from ingest.crash import Crash
from ingest.similarity import profiles
from ingest.similarity.profiles import ProseProfile, StackProfile
from ingest.similarity.terms import ALL_PROSE, ALL_STACKS, Counts, in_a_stack
from kb.database import placeholders, rows, rows_for_each
from kb.search.counts import read_counts
from kb.search.index import IndexUnavailable, Query, current_index

#: A query takes the rarest terms until their documents number this many, which bounds its time.
POSTINGS = 8000
MOST_TERMS = 40
BY_STACK, BY_WORDS, BY_SIGNATURE = 50, 20, 20
#: Among more stacks than this, a stack that was seen before is answered without the index.
MANY_STACKS = 5000
_COLUMNS = "s.id, s.bug_id, s.digest, s.signature_id, s.is_prose, s.profile"


@dataclass(frozen=True, slots=True)
class Asked:
    """A crash of the paste."""

    crash: Crash
    profile: StackProfile
    digest: str

    @classmethod
    def of(cls, crash: Crash) -> "Asked":
        return cls(crash, profiles.stack_profile(crash), profiles.stack_digest(crash))


@dataclass(frozen=True, slots=True)
class StoredStack:
    id: int
    digest: str
    fingerprint: str | None
    profile: StackProfile


@dataclass(slots=True)
class Candidate:
    stacks: list[StoredStack] = field(default_factory=list)
    prose: list[ProseProfile] = field(default_factory=list)
    #: How many reports were filed since its last, as a share of all.
    quiet: float = 1


@dataclass(frozen=True, slots=True)
class Candidates:
    #: By the bug's id.
    bugs: dict[int, Candidate]
    counts: Counts
    degraded: bool


def fetch_candidates(
    asked: Asked | None,
    words: Sequence[int],
    project_id: int | None,
    *,
    exact_only: bool,
    without: int | None = None,
) -> Candidates:
    terms = [*words, *(asked.profile.terms() if asked else map(in_a_stack, words))]
    counts = read_counts(terms)
    found = [row for row in _exact(asked, project_id) if row[1] != without] if asked else []
    is_seen = asked and profiles.is_specific(asked.crash) and any(row[2] == asked.digest for row in found)
    degraded = False
    stack_ids: list[int] = []
    if not exact_only and not (is_seen and counts.get(ALL_STACKS, 0) > MANY_STACKS):
        try:
            results = current_index().search(_queries(asked, words, Counts(counts), project_id))
            stack_ids = [stack_id for result in results for stack_id in result]
        except IndexUnavailable:
            degraded = True
        found += rows(f"SELECT {_COLUMNS} FROM kb_stack s WHERE id IN ({placeholders(stack_ids)})", stack_ids)
    found = [row for row in found if row[1] != without]
    bug_ids = list({row[1] for row in found})
    leading = (
        f"SELECT {_COLUMNS} FROM kb_stack s WHERE bug_id IN ({placeholders(bug_ids)}) AND is_leading = %s"
    )
    bugs: dict[int, Candidate] = {}
    distinct = {row[0]: row for row in (*found, *rows(leading, [*bug_ids, True]))}
    for stack_id, bug_id, digest, fingerprint, is_prose, packed in sorted(distinct.values()):
        candidate = bugs.setdefault(bug_id, Candidate())
        if is_prose:
            candidate.prose.append(ProseProfile(*orjson.loads(packed)))
        else:
            candidate.stacks.append(
                StoredStack(stack_id, digest, fingerprint, StackProfile(*orjson.loads(packed)))
            )
    last_reports = f"SELECT id, last_report, (SELECT max(id) FROM kb_report) FROM kb_bug WHERE id IN ({placeholders(bug_ids)})"
    for bug_id, last, newest in rows(last_reports, bug_ids):
        bugs[bug_id].quiet = (newest - last + 10) / (newest + 10)
    names = {name for each in bugs.values() for stack in each.stacks for name in stack.profile.names}
    if asked and (unread := names - counts.keys()):
        counts |= read_counts(unread)
    return Candidates(bugs, Counts(counts), degraded)


def _exact(asked: Asked, project_id: int | None) -> list[tuple[int, int, str, str | None, bool, str]]:
    """From the database, so a report is found by its fingerprint as soon as it is filed."""
    scope = (
        "" if project_id is None else f"JOIN kb_bug b ON b.id = s.bug_id AND b.project_id = {project_id:d}"
    )
    select = (
        f"SELECT {_COLUMNS} FROM kb_stack s {scope} WHERE s.{{}} = %s ORDER BY s.bug_id LIMIT {BY_SIGNATURE}"
    )
    same_stack = rows_for_each(select.format("digest"), [asked.digest])
    fingerprints = [asked.crash.fingerprint] if asked.crash.fingerprint else []
    return [*same_stack, *rows_for_each(select.format("signature_id"), fingerprints)]


def _queries(
    asked: Asked | None, words: Sequence[int], counts: Counts, project_id: int | None
) -> list[Query]:
    in_prose = {word: counts.rarity(word, ALL_PROSE) ** 2 for word in words}
    if asked:
        profile = asked.profile
        in_stacks = {name: counts.rarity(name) / (place + 2) for place, name in enumerate(profile.names[:20])}
        in_stacks |= {
            term: counts.rarity(term) / 4 for term in profile.frame_terms() if term not in in_stacks
        }
        in_stacks |= {word: counts.rarity(word) / 8 for word in map(in_a_stack, profile.message)}
    else:
        in_stacks = {word: counts.rarity(word) for word in map(in_a_stack, words)}
    return [
        Query(_rarest(in_stacks, counts), project_id=project_id, limit=BY_STACK),
        Query(_rarest(in_prose, counts), project_id=project_id, limit=BY_WORDS),
    ]


def _rarest(weights: Mapping[int, float], counts: Counts) -> dict[str, int]:
    held: Iterable[int] = sorted((term for term in weights if term in counts.of), key=counts.of.__getitem__)
    chosen: dict[str, int] = {}
    postings = 0
    for term in held:
        postings += counts.of[term]
        if chosen and (postings > POSTINGS or len(chosen) == MOST_TERMS):
            break
        chosen[str(term)] = max(1, round(100 * weights[term]))
    return chosen
