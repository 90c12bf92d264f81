"""The sentences that explain a bug."""

import re
from collections.abc import Iterator, Sequence

from ingest.facts import wording
from ingest.facts.sentences import ReadPost, Sentence, shorten
from ingest.facts.wording import phrases
from ingest.reading import Claim

_MOST_CAUSES = 4
_CUES = (
    (0.9, phrases(r"""
        (?:root|underlying|real|actual) (?:cause|problem|issue|reason|culprit)s?(?::| <words>(?:is|was|lies|are|seems|appears))(?! §)
    """)),
    (0.75, phrases(r"""
        (?:the|this) (?:problem|issue|bug|cause|reason|trouble) (?:here |for this |with this )?(?:is|was|seems to be|appears to be),? (?:that|because|we|when|in|with|the)
        (?:<bug>|this|it) <gap>(?:is|was|be|being) <gap>(?:caused by|due to|a result of) (?!§)\S+|(?:this|that|it) (?:is|was) because
        (?:happens|happening|occurs|crashes|fails|arises|asserts|hangs|fires|triggers) (?:\w+ ){0,4}?because
        what (?:happens|is happening|is going on|goes wrong)(?: here)? is|turns out|turned out|stems from|boils down to
        (?:introduced|caused) by §: \w+|^(?:why|cause|reason|diagnosis|explanation|found it|got it|figured it out|the bug)[:,]
        <bug> (?:comes|came|arises|results) from|(?:the )?culprit (?:is|was) (?!§)\w+
    """)),
    (0.5, phrases(r"""
        (?:sounds|looks|seems|appears) (?:like|that|as if) (?:we|you|the|it|there|\S+ (?:is|does))
        (?:we|it|code|pass|function|\w+\(\)|\w+::\w+) (?:\w+ly )?(?:do not|does not|never|fails? to|forgets? to|forgot to) (?:check|handle|account|update|expect|initiali[sz]e|clear|consider)
        (?:incorrectly|wrongly|mistakenly|erroneously) \w+|(?:is|are) missing an? (?:\w+ )?check|assumes that|my conclusion is
        <bug> (?:happens|occurs) when|off-by-one|dangl\w+|use-after-free|without (?:checking|holding|taking|locking)|(?:is|are) freed|frees the|never (?:initiali[sz]ed|reset|cleared)
    """)),
)  # fmt: skip
_NO_EXPLANATION = phrases(r"""
    (?:goes|dates) back|started in|regression(?! (?:was|is))|work(?:s|ing) (?:fine|now|for me)|whatever|not a \w+ issue$
    duplicate of|dupe?|closing|same (?:issue|bug|problem|root)|(?:is|was|been|be) (?:\w+ )?fixed|my guess|no idea|not know|unknown
    (?:determine|find|investigate|learn|identify) <words>root cause|can (?:not )?repro\w*|thanks?|sorry|still (?:there|present)
""")
_MECHANISM = re.compile(
    r"`\w|\w::\w|\w\(\)|[a-z][A-Z]\w|[a-z]_[a-z]|\b(?:pointer|null|free[sd]|race|mutat|overflow|uninitiali|bounds|element|list|iterator|lock|buffer|index|dangl|check|initiali)"
)
_CARRIES_ON = re.compile(r"(?:So|This|That|Then|Thus|Hence|Therefore|As a result|When|Because|However|But)\b")


def causes(posts: Sequence[ReadPost]) -> Iterator[Claim]:
    found = []
    for post in posts:
        for sentence, following in zip(post.sentences, [*post.sentences[1:], None], strict=False):
            if weight := _weight(sentence):
                is_continued = following and len(sentence.text) < 250 and _CARRIES_ON.match(following.text)
                text = f"{sentence.text} {following.text}" if following and is_continued else sentence.text
                # Later posts know more.
                found.append(
                    sentence.claim("root_cause", shorten(text), weight + 0.04 * post.index / len(posts))
                )
    yield from sorted(found, key=lambda claim: -claim.weight)[:_MOST_CAUSES]


def _weight(sentence: Sentence) -> float:
    gist = sentence.gist
    if gist.count(" ") < 6 or sentence.clauses[-1].is_question:
        return 0
    is_under_heading = sentence.heading in ("root cause", "cause", "root cause analysis", "analysis")
    weight = 0.85 if is_under_heading else next((weight for weight, cue in _CUES if cue.search(gist)), 0)
    if not weight or _NO_EXPLANATION.search(gist) or wording.ELSEWHERE.match(gist):
        return 0
    # An impression explains something only if it names code, or says what goes wrong.
    if (weight <= 0.5 and not _MECHANISM.search(sentence.text)) or sentence.text.endswith(":"):
        return 0
    weight -= 0.2 if wording.GUESS.search(gist) or wording.CONDITION.match(gist) else 0
    weight -= 0.1 if sentence.post.index == 0 and not is_under_heading else 0
    return weight if weight >= 0.45 else 0
