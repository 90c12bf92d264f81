"""Which known bugs a paste matches, how sure that is, and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ingest.crash import Crash
from ingest.similarity.profiles import stack_profile
from ingest.similarity.terms import word_terms
from kb.models import Bug, Stack
from kb.search.index import IndexUnavailable, Query, current_index
from kb.search.stacks import bugs_with_same_stack, terms_of

Verdict = Literal["known", "similar", "unknown"]


@dataclass(frozen=True, slots=True)
class Match:
    bug_id: int
    #: The index of the crash that matched, or None if only words did.
    crash: int | None
    score: float
    why: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Ranking:
    verdict: Verdict
    crash_verdicts: Sequence[Verdict]
    matches: Sequence[Match]
    degraded: bool


def rank_bugs(
    crashes: Sequence[Crash],
    text: str,
    *,
    project_id: int | None = None,
    limit: int = 10,
    exact_only: bool = False,
) -> Ranking:
    terms = set(stack_profile(crashes[0]).names if crashes else word_terms(text[:5000])[:100])
    found, degraded = [], False
    if not exact_only:
        try:
            [found] = current_index().search([Query({str(term): 1 for term in terms}, project_id=project_id)])
        except IndexUnavailable:
            degraded = True
    stacks = Stack.objects.filter(**({} if project_id is None else {"bug__project_id": project_id}))
    same = stacks.filter(signature_id__in=[crash.fingerprint for crash in crashes[:20]])[:20]
    holders = bugs_with_same_stack(crashes[:1])[0] if crashes else set()
    scores: dict[int, float] = {}
    for stack in [*stacks.filter(id__in=found), *same]:
        share = len(terms & terms_of(stack.is_prose, stack.profile)) / (len(terms) + 1)
        scores[stack.bug_id] = max(scores.get(stack.bug_id, 0), (share + (stack.bug_id in holders)) / 2)
    why = {"summary": "They share frames or words.", "shares_signature": False}
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:limit]
    matches = [Match(bug_id, 0 if crashes else None, scores[bug_id], why) for bug_id in best]
    verdict: Verdict = "known" if best and holders == {best[0]} else "similar" if best else "unknown"
    verdicts: list[Verdict] = ["unknown" if index else verdict for index in range(len(crashes))]
    return Ranking(verdict, verdicts, matches, degraded)


def similar_bugs(bug: Bug, limit: int = 5) -> list[Match]:
    report = bug.reports.order_by("id").first()
    matches = rank_bugs(report.crashes, report.text, limit=limit + 1).matches if report else []
    return [match for match in matches if match.bug_id != bug.pk][:limit]


def bugs_with_words(words: str, *, project_id: int | None = None, limit: int = 1000) -> list[int]:
    required = [str(term) for term in word_terms(words)[:20]]
    [found] = current_index().search([Query(required=required, project_id=project_id, limit=limit)])
    return list(dict.fromkeys(Stack.objects.filter(id__in=found).values_list("bug_id", flat=True)))
