"""Which commits and pull requests fixed the bug, caused it, or were tried in vain."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ingest.facts import wording
from ingest.facts.mentions import SLOT, Mention, commit
from ingest.facts.sentences import Clause, ReadPost, Sentence
from ingest.facts.wording import phrases
from ingest.reading import Claim

Role = Literal["fixes", "proposed", "culprits", "ruled_out", "related"]

_FIX = phrases(r"""
    (?:fix|patch) (?:is |was |has been )?<landed>:? §
    <fixed> (?:(?!test)[^ §¤]+ ){0,5}?(?:by|in|with|via|as of|as part of|through|at|since|after|here):? §
    (?:fixed|resolved):? §|(?:^|the |a |my |possible |proposed )fix(?:es)?:? §  # Fixed: §
    §(?! and\b| (?:is|was|gets|got|has been|being) (?:\w+ )?(?:fixed|resolved|solved|addressed)),? (?:which |that |this )?<gap><fixes>(?! (?:in|by|a|an|some|one)\b)  # § should fix this
    § (?:is|was|contains|has|includes) <gap>(?:the|a) (?:\w+ )?fix|§ is what <fixes>|§ <gap>gets? past
    (?:fix|patch) <words>(?:is|was|in|as|at|here|<landed>):? §  # The actual fix is §
    first (?:good|fixed|working)(?: commit| revision)?(?: is| was)?:? §|(?:second attempt|take two|reland)(?: is)?:? §
    ^§ (?:has been|was|is now|is|got|has) <landed>
    /cherry-?pick §|(?:re-?landed|re-?applied|re-?committed|reworked|redone) <gap>(?:as|in|within|with|by) §
    ^(?:(?:this|it|now|was|is|has been) )*<landed> (?:as|in|with|at) §
    (?:no longer|not) <gap>(?:crash\w*|repro\w*|happen\w*|occur\w*|assert\w*|fail\w*) <gap>(?:after|since|as of) §
    <gone> (?:after|since|with|as of) §|(?:works|working|fine) <gap>(?:after|since) §
""")
_PROPOSAL = phrases(r"""
    (?:opened|sent|posted|submitted|created|filed|put up|proposed|candidate|draft|wip|pending|up for review|patch up|superseded by|replaced by|trying)
""")
_CULPRIT = phrases(r"""
    (?:caused|introduced|broken?|regressed|triggered|exposed|uncovered) <gap>(?:by|in|with|since|at|after|from):? §
    (?:bisect\w*|narrowed|tracked|traced) <words>(?:to|at|is|was|found|finds|shows|says|blames|gives|identified|suggests):? §
    bisect\w*:? §|bisect\w* <words>[^ ]*: §|first (?:bad|failing|broken)(?: commit| revision)?(?: is)?:? §
    (?:regression|fallout|consequences?|result|side effect) <gap>(?:from|since|in|after|of|with|by):? §
    (?:start\w*|began|begins|appeared|appears|showed up) <words>(?:with|after|at|since|from|in):? §
    (?:crash\w*|fail\w*|assert\w*|happen\w*|occur\w*|hang\w*|seen|seeing|<bug>) <words>(?:since|after):? §
    ^(?:since|after) §,? <words>(?:crash\w*|fail\w*|assert\w*|hang\w*|<bug>)
    (?:culprit|offending|guilty|responsible|suspect\w*|blame\w*|cause|problematic|points? (?:to|at)) ?<gap>(?:is|was)?:? ?§
    § <gap>(?:caused|causes|causing|introduced|introduces|broke|breaks|regressed|triggers|triggered|exposed|exposes)
    § <gap>(?:is|was|be|as) <gap>(?:culprit|cause|to blame|responsible|first bad|at fault|suspect|guilty)|due to §
    revert\w* (?:of )?§ <gap>(?:<fixes>|helps?|makes?|avoids?)|<gone> <gap>revert\w* §|§ (?:is |was )?reverted,? <words>(?:<gone>|works|fine)
""")
_TEST_ONLY = phrases(r"(?:test ?cases?|tests?|coverage|reproducer|pre-?commit\w*|debug check)")
_REVERTED = phrases(r"(?:reverted|backed out|rolled back) §|§ <gap>(?:reverted|backed out|rolled back)")
_REVERTED_IT = phrases(
    r"(?:reverted|backed out|rolled back) (?:it|that|this|the <change>|in|by)|<change> <gap>reverted|^reopening"
)
_REVERT_COMMIT = phrases(r"(?:reverted|revert|backed out) <words>(?:¤ )?(?:in|as|with|by) §")
_DROPPED = phrases(r"""
    (?:closed|abandoned|dropped|withdrew|withdrawn) §|§ <gap>(?:abandoned|rejected|withdrawn|superseded)
    § <gap>(?:never|not) (?:been )?(?:<landed>|land)(?! yet)|§ (?:was|got|has been) closed(?! (?:as fixed|this|it))
""")
_DROPPED_IT = phrases(r"""
    (?:closed|abandoned|dropped|withdrew) (?:that|the|my) (?:pr|pull request|patch)
    (?:that|the|this) (?:pr|patch|commit|change) (?:only|just|is unrelated|was closed|was abandoned)
""")
_MERGED_IT = phrases(r"(?:<change>|§|it|that|this) <gap><landed>|^<landed>|<landed> (?:it|the <change>|§)")
_CONFIRMS = phrases(r"""
    (?:that|this|it|the <change>) <gap>(?:<fixes>|works|worked|did it|did the trick)|^confirm\w*|can confirm
""")
_SWAPPED = re.compile(
    r"(?:looking for|find|bisect\w* for|bisected) the (?:fix|commit that (?:fixed|made it go))|labels are swapped|reverse bisect"
)
# 4d8a21f is the first bad commit        # first bad commit: [bf789b1] ...
_FIRST_BAD = re.compile(
    r"\b([0-9a-f]{7,40}) is the first (?:bad|new) commit|first (?:bad|new) commit: \[([0-9a-f]{7,40})\]"
)


@dataclass(slots=True)
class Finding:
    role: Role
    mention: Mention
    sentence: Sentence
    weight: float


class Changes:
    """What the thread holds of each change so far. Later words overrule earlier ones."""

    def __init__(self) -> None:
        self.findings: dict[str, Finding] = {}
        #: What "it" or "that PR" would mean.
        self.topic: Finding | None = None

    def read(self, post: ReadPost) -> None:
        self._read_bisection(post)
        for sentence in post.sentences:
            for clause in sentence.clauses:
                if clause.slots:
                    self._read_mentions(clause, sentence)
                elif not clause.is_question:
                    self._read_reply(clause, sentence)

    def _note(self, role: Role, mention: Mention, sentence: Sentence, weight: float) -> None:
        earlier = self.findings.get(mention.key)
        if earlier and (role == "related" or (role == "proposed" and earlier.role != "related")):
            return
        if earlier and role == "culprits" and earlier.role == "fixes" and weight < earlier.weight:
            return
        if earlier and len(earlier.mention.value) > len(mention.value):
            mention = earlier.mention
        self.findings[mention.key] = Finding(role, mention, sentence, weight)
        if role in ("fixes", "proposed"):
            self.topic = self.findings[mention.key]

    def _read_bisection(self, post: ReadPost) -> None:
        text = "\n".join(block.text for block in post.blocks if block.kind != "quote")
        if " commit" not in text or post.is_bot:
            return
        for found in _FIRST_BAD.finditer(text):
            role: Role = "fixes" if _SWAPPED.search(text.lower()) else "culprits"
            self._note(role, commit(found[1] or found[2], post.tracker), Sentence(found[0], post), 0.8)

    def _read_mentions(self, clause: Clause, sentence: Sentence) -> None:
        pieces = clause.gist.split(SLOT)
        for place, mentions in enumerate(clause.slots[:12]):
            gist = "¤".join(pieces[: place + 1]) + SLOT + "¤".join(pieces[place + 1 :])
            for mention in mentions:
                role, weight = self._role(gist, mention, clause, sentence)
                if role:
                    self._note(role, mention, sentence, weight)
            if _REVERTED_IT.search(gist) and self.topic and self.topic.mention not in mentions:
                self._rule_out(sentence)

    def _role(
        self, gist: str, mention: Mention, clause: Clause, sentence: Sentence
    ) -> tuple[Role | None, float]:
        earlier = self.findings.get(mention.key)
        was_hope = bool(earlier and earlier.role in ("fixes", "proposed"))
        otherwise: Role | None = None if mention.is_commit or mention.is_pull else "related"
        fix, culprit = _FIX.search(gist), _CULPRIT.search(gist)
        if (was_hope or (earlier and earlier.role == "ruled_out")) and not clause.is_question:
            if _REVERTED.search(gist) or _DROPPED.search(gist) or wording.NO_HELP.search(gist):
                return "ruled_out", 0.6
            if earlier and was_hope and _MERGED_IT.search(gist) and not _is_unsure(gist):
                return "fixes", max(0.7, earlier.weight)
        if wording.ELSEWHERE.search(gist) or re.search(r"broke the \w* ?(?:bots?|build)", gist):
            return otherwise, 0.3
        if _REVERT_COMMIT.search(gist) and not _is_unsure(gist):
            # Taking the culprit out is a fix; taking a fix out is not.
            has_culprit = any(each.role == "culprits" for each in self.findings.values())
            return ("fixes", 0.6) if has_culprit and not self.topic else (None, 0)
        if culprit and not (fix and "revert" not in gist and fix.start() >= culprit.start()):
            if wording.NEGATION.search(gist, max(0, culprit.start() - 14), culprit.start() + 8) or was_hope:
                return None, 0
            return "culprits", 0.4 if clause.is_question or wording.GUESS.search(gist) else 0.7
        if fix:
            return self._fix_role(gist, fix, mention, clause, sentence)
        if mention.is_commit and sentence.heading.startswith(("bisect", "regress", "culprit", "first bad")):
            return "culprits", 0.5
        if not mention.is_commit and "tried" in gist and wording.NO_HELP.search(gist):
            return "ruled_out", 0.4
        if (mention.is_pull or (not mention.is_commit and "patch" in gist)) and _PROPOSAL.search(gist):
            return "proposed", 0.4
        return otherwise, 0.3

    def _fix_role(
        self, gist: str, fix: re.Match[str], mention: Mention, clause: Clause, sentence: Sentence
    ) -> tuple[Role | None, float]:
        if _TEST_ONLY.search(gist[: gist.find(SLOT)]) and not re.match(r"(?:the |a )?fix(?:ed)?\b", fix[0]):
            return None, 0
        lead = gist[max(0, fix.start() - 30) : fix.end()]
        is_cure = re.match(r"no longer|not", fix[0])
        if not is_cure and wording.NEGATION.search(lead):
            return (None, 0) if clause.is_question else ("ruled_out", 0.5)
        if clause.is_question or _is_unsure(gist) or _PROPOSAL.search(gist) or "past" in fix[0]:
            return "proposed", 0.2 if clause.is_question or wording.GUESS.search(gist) else 0.5
        # "#90 fixes this" is said of open pull requests too, and "fixed by #90" seldom is.
        is_promise = fix[0].startswith(SLOT) or not re.match(r"\w+ed\b|/cherry", fix[0])
        is_landed = mention.is_commit or _MERGED_IT.search(sentence.gist)
        if (is_promise or wording.BELIEF.search(gist)) and not is_landed:
            return "proposed", 0.5
        return "fixes", 0.6 if wording.BELIEF.search(gist) else 0.85

    def _read_reply(self, clause: Clause, sentence: Sentence) -> None:
        topic, gist = self.topic, clause.gist
        if not topic or wording.ELSEWHERE.search(gist) or wording.CONDITION.search(gist):
            return
        is_near = sentence.post.index - topic.sentence.post.index == 1
        if _REVERTED_IT.search(gist) or _DROPPED_IT.search(gist) or (is_near and _did_not_help(gist, topic)):
            self._rule_out(sentence)
        elif topic.role == "proposed" and topic.weight >= 0.4 and not _is_unsure(gist):
            is_confirmed = is_near and _CONFIRMS.search(gist) and topic.mention.is_commit
            if is_confirmed or _MERGED_IT.search(gist):
                topic.role, topic.weight = "fixes", 0.6

    def _rule_out(self, sentence: Sentence) -> None:
        if self.topic:
            self.topic.role, self.topic.sentence, self.topic = "ruled_out", sentence, None

    def claims(self, *, ended_fixed: bool) -> Iterator[Claim]:
        """`ended_fixed`: the thread says that the bug is gone, so its last live proposal is what did it."""
        findings: Sequence[Finding] = list(self.findings.values())
        topic = self.topic
        if ended_fixed and topic and topic.weight >= 0.4 and all(each.role != "fixes" for each in findings):
            topic.role = "fixes"
        for each in findings:
            if each.role != "proposed":
                yield each.sentence.claim(each.role, each.mention.value, each.weight, url=each.mention.url)


def _is_unsure(gist: str) -> bool:
    doubts = (wording.GUESS, wording.CONDITION, wording.REQUEST, wording.FUTURE)
    return any(doubt.search(gist) for doubt in doubts) or bool(
        re.search(r"\bnot\b.{0,20}(?:land|merg)|\bonce\b", gist)
    )


def _did_not_help(gist: str, topic: Finding) -> bool:
    # After a fix that landed, "still crashes on 17.0" tells of a release without it.
    return bool(wording.NO_HELP.search(gist)) and (topic.role == "proposed" or not re.search(r"\d", gist))
