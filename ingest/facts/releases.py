"""Which versions a thread calls affected, unaffected or fixed."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ingest.crash import Crash
from ingest.facts import wording
from ingest.facts.banners import ENVIRONMENT, VERSION, banners, component_of, path_versions
from ingest.facts.sentences import Clause, ReadPost, Sentence
from ingest.facts.wording import phrases
from ingest.reading import Claim, FactKind
from ingest.versions import covers, parse_version

# llvm 14.0.6    rocm version 5.6.0    clang-17    v1.2
_MENTION = re.compile(
    rf"""
    (?<![\w./=$:%\#-]) (?: (?P<name> [a-z][a-z0-9+_-]{{0,39}}? ) (?:\ version|\ release)? (?: :?\ v? | [-/]v? | (?<=[a-z]{{3}}) (?=\d+\.) ) | v? )
    (?P<version> {VERSION} | \d{{1,2}} ) (?P<plus> \+ )?
    (?! [\w%/]|\.\w|-[a-z]|,\d|:\d|\ (?:[kmg]i?b|m?s|sec\w*|min\w*|hours?|days?|times|x|ghz|bytes?|bits?|cores?|gpus?|years?)\b )
    """,
    re.VERBOSE,
)
_NOT_A_NAME = frozenset(
    [
        "a",
        "after",
        "against",
        "also",
        "an",
        "and",
        "are",
        "as",
        "at",
        "be",
        "before",
        "between",
        "both",
        "broken",
        "but",
        "by",
        "downgrade",
        "downgrading",
        "even",
        "fine",
        "for",
        "from",
        "get",
        "have",
        "in",
        "into",
        "is",
        "it",
        "its",
        "just",
        "latest",
        "like",
        "new",
        "now",
        "of",
        "old",
        "on",
        "only",
        "or",
        "out",
        "over",
        "release",
        "released",
        "releases",
        "run",
        "running",
        "since",
        "so",
        "still",
        "than",
        "that",
        "the",
        "then",
        "this",
        "though",
        "through",
        "till",
        "to",
        "too",
        "tried",
        "try",
        "under",
        "until",
        "up",
        "upgrade",
        "use",
        "used",
        "using",
        "version",
        "versions",
        "vs",
        "was",
        "we",
        "when",
        "while",
        "with",
        "works",
        "i",
        "later",
        "earlier",
        "stable",
        "tag",
        "branch",
        "current",
        "tested",
    ]
)
_NUMBERED_THING = frozenset(
    [
        "section",
        "line",
        "figure",
        "table",
        "step",
        "item",
        "chapter",
        "c++",
        "std",
        "opencl",
        "spir-v",
        "dwarf",
        "sm",
        "level",
    ]
)
_FIXED_IN = phrases(r"""
    (?:fixed|resolved|solved|addressed) <gap>(?:in|with|by|as of|since|for|from) <gap>¶
    (?:fix|it|this|§|patch) <words>(?:ships|shipped|released|included|landed|backported) (?:in|with|to) <gap>¶
    ^(?:and |now |it is |it was |that is )?(?:shipped|released|available|included|out|in) (?:in |since |with |as of )?¶\W*$
    (?:fix|§|patch|it|this) <words>will be (?:in|part of|included in|released in) <gap>¶|¶ (?:and \S+ )?(?:both )?(?:contains?|includes?) it
    (?:fix|§|patch) <gap>(?:available in|part of|out in|is in) <gap>¶
    ¶,? <words>(?:contains|includes|has|have|carries|ships|with) (?:the|this|a|that) fix|¶ <gap>(?:fixes|fixed|resolves|solves) (?:it|this|the)
""")
_SINCE = re.compile(
    r"(?:since|starting (?:with|from|in|at)|as of|(?:introduced|regressed|started|began) (?:in|with)|(?:goes|go|going|dates?|way) back to) (?:\w+ )?$"
)
_UP_TO = re.compile(r"(?:up to|through|until|till) $")
_BEFORE = re.compile(r"(?:before|prior to|older than|earlier than|pre-) ?$")
_ONWARDS = re.compile(r" (?:(?:and|or) (?:later|newer|above|up|higher)|onwards?)")
_BACKWARDS = re.compile(r" (?:and|or) (?:earlier|older|below|before)")
_NO_STATEMENT = phrases(
    r"requir\w+|[<>]=? ?\S*¶|support\w*|milestone|backport\w*|cherry-pick\w*|refuse|(?:upgrad|updat|mov|switch|bump)\w+ (?:\w+ )?from (?:\w+ )?¶|¶ through|between|compared (?:to|with)|(?<!i )(?<!we )try(?:ing)?(?! (?:to|it))|make sure|mentioned|install\w* fail\w*"
)
_PARTS = re.compile(
    r",? and (?=(?:has|is|was|it|now|then|works|crashes|fails|does not)\b)|, (?=(?:not|works|crashes|fails|fine)\b)"
)
_LABEL = re.compile(r"regression[:/ -]+(\d+(?:\.\d+)*)")
_LISTED = re.compile(
    rf"^[\s*|-]{{0,8}}([A-Za-z][\w+-]{{1,40}})(?: [Vv]ersion)?[\s:=|]{{1,12}}v?({VERSION})", re.MULTILINE
)
_NEAR = re.compile(r"(?:(?<!\S)\S{1,80} ){0,8}\S{0,20}¶\S*(?: \S+){0,8}")
_DOTTED = re.compile(r"\.[\dx]")
_WORD = re.compile(r"[a-z][a-z0-9+-]+")


class _Found(NamedTuple):
    component: str | None
    version: str
    #: The clause, with ¶ in place of this version.
    gist: str


class Releases:
    def __init__(self, crashes: Sequence[Crash], aliases: Sequence[str]) -> None:
        self.crashes, self.aliases = crashes, aliases
        self.components: dict[str, str] = {}
        self.last_component: str | None = None
        self.stated: dict[tuple[str | None, str], Claim] = {}
        self.listed: list[Claim] = []
        #: Releases that are to hold the fix.
        self.promised: list[Claim] = []

    @cached_property
    def involved(self) -> set[str]:
        """The components that the crash is about."""
        frames = [frame for crash in self.crashes[:3] for frame in crash.frames[:100] if not frame.skipped]
        places = " ".join(f"{frame.function} {frame.file} {frame.module}"[:600] for frame in frames).lower()
        words = {*_WORD.findall(places), *re.findall("[a-z]{3,}", places)} - ENVIRONMENT - _NOT_A_NAME
        return {component_of(word, self.aliases) for word in words} | set(self.aliases)

    def read(self, post: ReadPost) -> None:
        for sentence in post.sentences:
            if any(map(str.isdigit, sentence.text)):
                self._read_sentence(sentence)
        if post.index == 0 and any(_DOTTED.search(block.text) for block in post.blocks):
            self._read_listings(post)

    def _is_involved(self, name: str) -> bool:
        return component_of(name, self.aliases) in self.involved

    def _versions(self, gist: str) -> Iterator[_Found]:
        for found in list(_MENTION.finditer(gist))[:12]:
            name, version = found["name"], found["version"]
            start = found.start("version") if name in _NOT_A_NAME else found.start()
            is_named = name and name not in _NOT_A_NAME
            if self._is_ours(name, version) if is_named else self._may_be_ours(version, gist[:start]):
                if is_named:
                    self.last_component = self.components[version] = component_of(name, self.aliases)
                component = (
                    self.components.get(version) or self.last_component or next(iter(self.aliases), None)
                )
                yield _Found(
                    component, version, f"{gist[:start].removesuffix('v')}¶{gist[found.end('version') :]}"
                )

    def _is_ours(self, name: str, version: str) -> bool:
        if name in _NUMBERED_THING or (name in ENVIRONMENT and name not in self.aliases):
            return False
        is_known = self._is_involved(name) or component_of(name, self.aliases) in self.components.values()
        if "." not in version:
            return is_known and component_of(name) in ("llvm", "rocm", *self.aliases)
        # Where nothing names the project, the first component that the reporter names is taken for it.
        return is_known or not (self.components or self.listed or self.stated)

    def _may_be_ours(self, version: str, before: str) -> bool:
        """A number with no name must be near a version that had one, and not follow another component."""
        if version in self.components:
            return True
        if "." not in version or ENVIRONMENT.intersection(_WORD.findall(before)).difference(self.aliases):
            return False
        named = [*self.components, *(claim.value for claim in self.listed)]
        majors = [int(each.partition(".")[0]) for each in named[:50]]
        major = int(version.partition(".")[0])
        return any(abs(major - each) <= 1 for each in majors) if majors else major < 30

    def _read_sentence(self, sentence: Sentence) -> None:
        last: wording.Outcome | None = None
        for clause in sentence.clauses:
            for part in _PARTS.split(clause.gist):
                outcome = wording.outcome(part)
                if last and wording.denies_the_last(part):
                    outcome = "works" if last == "fails" else "fails"
                last = outcome or last
                for found in self._versions(part):
                    # In a long clause, words far from the version are about something else.
                    near = _NEAR.search(found.gist)
                    is_far = outcome and part.count(" ") > 14 and near and wording.outcome(near[0]) != outcome
                    if not is_far:
                        self._judge(found, outcome, clause, sentence)

    def _judge(
        self, found: _Found, outcome: wording.Outcome | None, clause: Clause, sentence: Sentence
    ) -> None:
        gist = found.gist
        doubts = (wording.GUESS, wording.REQUEST, wording.FUTURE, wording.ELSEWHERE, _NO_STATEMENT)
        fixed = _FIXED_IN.search(gist)
        lead = gist[: fixed.end()] if fixed else gist
        if clause.is_question or re.search(r"\b(?:whether|unless)\b|^if you", lead):
            return
        if fixed and re.search(r"\bwill be\b", lead) and not wording.GUESS.search(lead):
            self.promised.append(sentence.claim("fixed_in", found.version, 0.4, found.component))
            return
        kind: FactKind
        if fixed and not wording.NEGATION.search(lead) and not any(each.search(lead) for each in doubts[:4]):
            # A release that one goes back to is from before the bug.
            kind = "unaffected" if re.search(r"downgrad|revert|\bback to", lead) else "fixed_in"
            value = found.version
        elif any(doubt.search(gist) for doubt in doubts):
            return
        elif outcome:
            kind, value = "affected" if outcome == "fails" else "unaffected", _range(found)
            if (
                kind == "unaffected"
                and re.search(r"(?:upgrad|updat)\w+ to (?:\w+ )?¶", gist)
                and "fix" in gist
            ):
                kind = "fixed_in"
        else:
            is_named = found.version in self.components or bool(re.search(r"version:? ¶", gist))
            is_first = not self.listed and not self.stated and is_named
            is_involved = found.component in self.involved and is_named
            if sentence.post.index == 0 and (is_first or is_involved):
                self.listed.append(sentence.claim("affected", found.version, 0.5, found.component))
            return
        earlier = self.stated.get((found.component, value))
        if not (earlier and earlier.kind == "fixed_in" and kind == "unaffected"):
            self.stated[found.component, value] = sentence.claim(kind, value, 0.7, found.component)

    def _read_listings(self, post: ReadPost) -> None:
        text = "\n".join(block.text for block in post.blocks if block.kind != "quote")
        listings = [(found[1], found[2], found[0].strip()) for found in _LISTED.finditer(text, 0, 200_000)]
        for name, version, words in [*banners(text), *listings]:
            if self._is_involved(name) and (name.lower() not in ENVIRONMENT or name.lower() in self.aliases):
                self.listed.append(
                    Sentence(words, post).claim("affected", version, 0.55, component_of(name, self.aliases))
                )
        for name, version, path in path_versions(self.crashes):
            self.listed.append(
                Sentence(path, post).claim("affected", version, 0.45, component_of(name, self.aliases))
            )

    def claims(self, labels: Sequence[str], *, has_fix: bool) -> Iterator[Claim]:
        yield from self.promised if has_fix else ()
        yield from self.stated.values()
        good = [each for each in self.stated.values() if each.kind != "affected"]
        for claim in self.listed:
            # What a reporter merely lists gives way to what anyone states.
            if not any(
                each.component == claim.component and covers(each.value, claim.value) for each in good
            ):
                yield claim
        for label in labels:
            if (since := _LABEL.fullmatch(label.lower())) and parse_version(since[1]):
                component = next(iter(self.aliases), self.last_component)
                yield Claim(
                    "affected", f">={since[1]}", f"Label: {label}", component, confirmed=True, weight=0.8
                )


def _range(found: _Found) -> str:
    before, _, after = found.gist.partition("¶")
    if _SINCE.search(before) or _ONWARDS.match(after) or after.startswith("+"):
        return f">={found.version}"
    if start := re.search(rf"({VERSION}) through $", before):
        return f">={start[1]}, <={found.version}"
    if _BEFORE.search(before):
        return f"<{found.version}"
    return f"<={found.version}" if _UP_TO.search(before) or _BACKWARDS.match(after) else found.version
