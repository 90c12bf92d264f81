"""What gets around the bug, and what was tried in vain."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ingest.facts import wording
from ingest.facts.sentences import Clause, ReadPost, Sentence, shorten
from ingest.facts.wording import phrases
from ingest.reading import Claim

# -fno-loop-peel    --no-graph-capture    MARLIN_P2P=0    amdgpu.noretry=0
_SWITCH = re.compile(
    r"(?<=[\s`'\"(])--?[a-zA-Z][\w=+.-]*\w|\b[A-Z][A-Z0-9]*_[A-Z0-9_]+(?:=\S*\w)?|\b[a-z][\w.]+=[\w.-]*\w"
)
_MEASURE = phrases(r"""
    (?:down|up)grad\w+|(?:roll\w*|go|going|went|switch\w*|mov\w+) back|pin(?:ning|ned)?|disabl\w+|enabl\w+|turn\w* <gap>o(?:ff|n)
    switch\w* to|sett?(?:ing)?|export\w*|unset\w*|pass(?:ing)?(?= -)|add(?:ing)?|remov\w+|delet\w+|clear\w+|replac\w+|renam\w+|comment\w* out
    chang(?:e|ing)|(?:build|built|compil\w+|run|running) (?:it )?with(?:out)?|using|use|instead|rebuild\w*|reinstall\w*
""")
_BY_DOING = phrases(r"""
    ^(?:\w+,? ){0,3}?(?:\w+ing|(?:when|if|after) (?:i|we|you))|by \w+ing|(?:down|up)grad\w+|to avoid|you can
""")
_NAMED = phrases(
    r"work(?:ed|s|ing)?[ -]?around|mitigat\w+|stopgap|temporary (?:fix|solution)|what (?:worked|helped) for (?:me|us)"
)
_NOT_YET = phrases(r"""
    (?:no|any|coming|prepared|implement\w*|need|needs|find|found no|without a|looking for) <gap>work[ -]?arounds?
    work[ -]?around <gap>(?:could|would|will|implemented)|thanks? <words>work[ -]?around
""")
_TRY = phrases(r"try|trying|can you (?:run|set|pass|use)|what happens (?:if|with)")
_IT_WORKED = phrases(r"""
    (?:that|this|it|workaround|flag) <gap>(?:works|worked|helps|helped|<fixes>|did the trick|did it|avoids)|^works
""")


@dataclass(slots=True)
class Measure:
    state: Literal["workarounds", "suggested", "ruled_out"]
    text: str
    switches: frozenset[str]
    sentence: Sentence
    weight: float


class Workarounds:
    def __init__(self) -> None:
        self.measures: list[Measure] = []

    def read(self, post: ReadPost) -> None:
        for sentence in post.sentences:
            outcomes = [wording.outcome(clause.gist) for clause in sentence.clauses]
            for clause, outcome in zip(sentence.clauses, outcomes, strict=True):
                # "A did nothing, but B works" must not offer A.
                is_mixed = any(
                    wording.NO_HELP.search(each.gist) for each in sentence.clauses if each is not clause
                )
                is_alone = is_mixed or (len(outcomes) > 1 and bool(wording.NO_HELP.search(clause.gist)))
                self._read_clause(clause, outcome, sentence, clause.text if is_alone else sentence.text)

    def _read_clause(
        self, clause: Clause, outcome: wording.Outcome | None, sentence: Sentence, text: str
    ) -> None:
        gist = clause.gist
        if clause.slots and "revert" not in gist:
            return
        is_named = bool(_NAMED.search(gist) or (_NAMED.search(sentence.heading) and not _TRY.search(gist)))
        shown = sentence.shown if len(sentence.shown) < 300 and (is_named or _TRY.search(gist)) else ""
        switches = frozenset(_SWITCH.findall(f"{clause.text} {shown}"))
        has_measure = bool(switches or _MEASURE.search(gist))
        text = shorten(f"{text} {shown}".strip())
        if not clause.is_question and wording.NO_HELP.search(gist):
            is_measure = len(gist) < 200 and bool(switches or (has_measure and _BY_DOING.search(gist)))
            self._rule_out(switches, sentence, text if is_measure else "")
        elif is_named and (has_measure or shown) and not clause.is_question and not _NOT_YET.search(gist):
            self._add(Measure("workarounds", text, switches, sentence, 0.75))
        elif (has_measure and _TRY.search(gist) and outcome != "works") or (clause.is_question and switches):
            self._add(Measure("suggested", text, switches, sentence, 0.6))
        elif outcome == "works" and not clause.is_question and not _is_idle_talk(gist):
            is_cure = wording.tells_of_a_cure(gist) or gist.startswith(("downgrading", "upgrading", "using"))
            if len(gist) < 220 and (switches or (has_measure and is_cure and _BY_DOING.search(gist))):
                self._add(Measure("workarounds", text, switches, sentence, 0.65 if switches else 0.5))
            elif _IT_WORKED.search(gist) and (last := self._answered(sentence)):
                last.state, last.weight = "workarounds", last.weight + 0.1

    def _add(self, measure: Measure) -> None:
        for earlier in self.measures[-50:]:
            if earlier.text == measure.text or (measure.switches and earlier.switches == measure.switches):
                if measure.state == "workarounds" and earlier.state != "workarounds":
                    self.measures.remove(earlier)
                    break
                return
        self.measures.append(measure)

    def _answered(self, sentence: Sentence) -> Measure | None:
        """The measure that "that" means: the one quoted, or else the last of the post before."""
        post = sentence.post
        earlier = [
            each
            for each in self.measures[-50:]
            if each.sentence.post is not post and each.state != "ruled_out"
        ]
        quoted = [each for each in earlier if each.sentence.text[:60] in post.quoted]
        # Advice with no flag or variable in it is too vague for "that" to point to.
        definite = [each for each in earlier if each.switches or each.state == "workarounds"]
        recent = [each for each in definite if post.index - each.sentence.post.index == 1]
        return next(reversed(quoted or recent), None)

    def _rule_out(self, switches: frozenset[str], sentence: Sentence, text: str) -> None:
        named = [each for each in self.measures[-50:] if each.switches & switches]
        answered = None if switches else self._answered(sentence)
        if (
            answered
            and answered.state == "workarounds"
            and answered.weight < 0.75
            and not sentence.post.quoted
        ):
            answered = None  # It worked for someone, and this may be about something else.
        for measure in named or filter(None, [answered]):
            measure.state, measure.sentence = "ruled_out", sentence
        if text and not named and not answered:
            self._add(Measure("ruled_out", text, switches, sentence, 0.4))

    def claims(self) -> Iterator[Claim]:
        for each in self.measures:
            if each.state != "suggested":
                yield each.sentence.claim(each.state, each.text, each.weight)


def _is_idle_talk(gist: str) -> bool:
    doubts = (wording.GUESS, wording.FUTURE, wording.ELSEWHERE, wording.REQUEST)
    return any(doubt.search(gist) for doubt in doubts) or bool(
        re.search(r"\b(?:should|patch|pr|test)\b|reproduce|try setting", gist)
    )
