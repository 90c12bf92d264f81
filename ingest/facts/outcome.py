"""How a thread ended: as a duplicate, fixed, or neither."""

from collections.abc import Sequence

from ingest.facts import wording
from ingest.facts.sentences import ReadPost
from ingest.facts.wording import phrases

_DUPLICATE = phrases(r"""
    (?:duplicate|dupe?|duped|duplicated) (?:of|to|with|against|by):? §|^/?(?:duplicates?|dupe?):? §
    (?:closing|closed|close) <gap>in favou?r of §|(?:this|it) duplicates §
""")
_SAME = phrases(r"same (?:\w+ ){0,2}as §|(?:tracked|covered|reported) (?:in|by|as) §")
_RETRACTED = phrases(r"not (?:actually |really )?an? (?:exact )?(?:duplicate|dupe?)")
_GONE = phrases(r"""
    (?:is|was|been|now|seems|appears|looks|be|got|already) <gap>(?:fixed|resolved|solved)|^(?:fixed|resolved|solved)
    no longer <gap>(?:crash\w*|repro\w*|happen\w*|occur\w*|assert\w*|ices?|hangs?)|works now|(?:it|this) <fixes> (?:it|this|the)
    not <gap>(?:crash|repro\w*|happen|occur) <gap>any ?more|(?:the|a|this) fix <gap><landed>
""")


def duplicate_of(posts: Sequence[ReadPost], *, is_marked: bool) -> str | None:
    """`is_marked`: the tracker calls it a duplicate, so even a likeness names the original."""
    original = None
    for post in posts[1:]:
        gists = " ".join(sentence.gist for sentence in post.sentences)
        is_decided = is_marked or ("closing" in gists and "dup" in gists)
        doubts = (
            wording.CONDITION,
            wording.NEGATION,
            *(() if is_decided else (wording.GUESS, wording.BELIEF)),
        )
        for clause in (each for sentence in post.sentences for each in sentence.clauses):
            gist = clause.gist
            said = clause.slots and (_DUPLICATE.search(gist) or (is_decided and _SAME.search(gist)))
            if "dup" in gist and _RETRACTED.search(gist):
                original = None
            elif said and not clause.is_question and not any(doubt.search(gist) for doubt in doubts):
                # In "#5 is a duplicate of #3", this issue is neither.
                is_about_us = "§" not in gist[: said.start()]
                if is_about_us and not clause.slots[0][0].is_commit:
                    original = clause.slots[0][0].value
    return original


def says_fixed(posts: Sequence[ReadPost]) -> bool:
    """Whether the last word on it is that the bug is gone."""
    is_fixed = was_asked = False
    for post in posts[1:]:
        answers, was_asked = was_asked, False
        for clause in (each for sentence in post.sentences for each in sentence.clauses):
            gist, gone = clause.gist, _GONE.search(clause.gist)
            doubts = (wording.GUESS, wording.CONDITION, wording.FUTURE, wording.ELSEWHERE)
            if clause.is_question:
                was_asked = was_asked or "fixed" in gist or "resolved" in gist
            elif answers and gist.startswith(("yes", "yep", "yeah")):
                is_fixed = True
            elif gone and not any(doubt.search(gist) for doubt in doubts):
                is_fixed = not wording.NEGATION.search(gist[: gone.end()]) or gone[0].startswith("no")
            elif is_fixed and "still" in gist and wording.NO_HELP.search(gist) and not clause.slots:
                is_fixed = bool(wording.ELSEWHERE.search(gist))
    return is_fixed
