"""A thread as the sentences that people wrote in it, each cut into clauses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ingest.facts.layout import Block, split_blocks
from ingest.facts.mentions import SLOT, Mention, Tracker, mark_mentions
from ingest.limits import QUOTE_CHARACTERS
from ingest.reading import Claim, FactKind
from ingest.submission import Post

_BOT = re.compile(r"(?:.*(?:\[bot\]|[-_]bot|bot$)|github-actions|stale|bors|codecov.*|rust-highfive)$", re.I)
_WORD = re.compile(r"[a-z]+")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)(?<!\.\.)[.!?]+[)\"*]{0,2}(?= +\S)")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,2}[.)]) +(?:\[[ xX]\] )?")
# ## Workaround    **Root cause:**    Workaround:
_HEADING = re.compile(r"#{1,6} +(.{1,80})|\*\*([^*]{1,60})\*\*:?|([A-Z][\w /-]{1,24}):")
_DROPPED = re.compile(
    r"~~[^~]{1,600}~~|</?(?:details|summary|img|br|p|b|code|pre|sub)\b[^<>]{0,600}>|!\[\w*\]\(\S{1,300}\)"
)
_LEADS_ON = re.compile(r"(?::|\b(?:by|in|to|of|with|is|as|at|commit))$")
_NAMES_A_CHANGE = re.compile(r"(?:commit )?([0-9a-f]{7,40}\b|https?://\S+/(?:commit|pull)/\S+|#\d+$)")
_CLAUSE_BREAK = re.compile(
    r"""
      ;\s | \s(?:--?|[—\u2013])\s | —
    | ,?\s(?=(?:but|however|whereas|although|though|unlike|except)\b) | ,\s(?=(?:so|while|yet)\b)
    | ,\s(?=(?:@\S+\s)?(?:can\ (?:you|we|someone)|could\ (?:you|we)|would\ you|please|any\ |let\ me|feel\ free))
    | ,\s(?:and\s)?(?=(?:I|we)(?:\ will|'ll)\b|will\b)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ASKS = re.compile(
    r"(?:@\S+ )*(?:(?:is|are|was|does|did|has|could|would|should|can|will|may) (?:not )?"
    r"(?:this|it|that|you|we|the|there|anyone|someone|§)(?!\w)|(?:what|how) about|have you|do you|any chance)"
)
_SPELLED_OUT = {"can't": "can not", "cant": "can not", "cannot": "can not", "won't": "will not"}
_CONTRACTION = re.compile(
    r"\b(?:can'?t|cannot|won't)\b|n't\b|(?<=\bdoes)nt\b|(?<=\bdid)nt\b|(?<=\bis)nt\b|'(?:ve|ll|m|re|d)\b"
    r"|(?:(?<=\bit)|(?<=\bthat)|(?<=here)|(?<=\bwhat))'s\b"
)
_ENDINGS = {
    "n't": " not",
    "nt": " not",
    "'ve": " have",
    "'ll": " will",
    "'m": " am",
    "'re": " are",
    "'d": " would",
    "'s": " is",
}
_NOUN_BEFORE_SLOT = re.compile(
    r"\b(?:(?:the|this|my|a) )?(?:(?:upstream|following|recent) )?"
    r"(?:commits?|prs?|pull requests?|revision|rev|sha|mr|changeset|issue(?<!this issue)(?<!the issue)):? \(?(?=§)"
)
# "A and B" is a list, unless B starts a statement of its own.
_LIST_JOINT = re.compile(
    r"§\)?(?: ?[/+&] ?| \(| |(?:,? and |, )(?=§(?! (?:[a-z]+(?:s|ed)|did|will|only|just|then|should)\b)))(?=§)"
)
_SUBJECT_LINE = re.compile(r"(?<=§)\)? \(?\"[^\"§]{1,200}(?:§\)?)?\"\)?")


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    #: In lower case, without markup or contractions, and with a slot for each list of mentions.
    gist: str
    slots: tuple[tuple[Mention, ...], ...]
    is_question: bool


@dataclass
class Sentence:
    text: str
    post: "ReadPost"
    #: The heading that the sentence stands under, in lower case, if it is among the first there.
    heading: str = ""
    #: The code or output that the sentence introduces.
    shown: str = ""

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(_WORD.findall(self.text.lower()))

    @cached_property
    def clauses(self) -> list[Clause]:
        parts = [part for part in _CLAUSE_BREAK.split(self.text) if part.strip()]
        read = [_gist(part, self.post.tracker) for part in parts]
        has_mark = self.text.rstrip(" )!*").endswith("?")
        asks = bool(read and _ASKS.match(read[0][0])) and (has_mark or not self.text.endswith((".", "!")))
        return [
            Clause(part.strip(), gist, slots, asks or (has_mark and number == len(parts)))
            for number, (part, (gist, slots)) in enumerate(zip(parts, read, strict=True), 1)
        ]

    @cached_property
    def gist(self) -> str:
        return "; ".join(clause.gist for clause in self.clauses)

    def claim(
        self, kind: FactKind, value: str, weight: float, component: str | None = None, url: str | None = None
    ) -> Claim:
        return Claim(kind, value, shorten(self.text), component, url, self.post.url, weight=round(weight, 3))


@dataclass
class ReadPost:
    #: 0 for the opening post.
    index: int
    author: str | None
    url: str | None
    blocks: list[Block]
    tracker: Tracker
    #: The lines of earlier posts. A scraped page repeats them, unmarked, where they were quoted.
    repeated: frozenset[str] = frozenset()

    @property
    def is_bot(self) -> bool:
        return self.index > 0 and is_bot(self.author)

    @cached_property
    def quoted(self) -> str:
        """What the post answers."""
        marked = [block.text for block in self.blocks if block.kind == "quote"]
        return "\n".join([*marked, *sorted(self.repeated)])[: 4 * QUOTE_CHARACTERS]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [] if self.is_bot else list(_sentences(self))


def is_bot(author: str | None) -> bool:
    return bool(author and _BOT.match(author[:100]))


def shorten(text: str) -> str:
    if len(text) <= QUOTE_CHARACTERS:
        return text
    return (text[: QUOTE_CHARACTERS - 1].rpartition(" ")[0] or text[: QUOTE_CHARACTERS - 1]) + "…"


def read_posts(posts: Sequence[Post], tracker: Tracker) -> list[ReadPost]:
    read, seen = [], set[str]()
    for index, post in enumerate(posts):
        blocks = split_blocks(post.text)
        lines = {
            line.strip()
            for block in blocks
            if block.kind == "prose"
            for line in block.lines
            if len(line) > 50
        }
        read.append(ReadPost(index, post.author, post.url, blocks, tracker, frozenset(lines & seen)))
        seen |= lines
    return read


def _gist(text: str, tracker: Tracker) -> tuple[str, tuple[tuple[Mention, ...], ...]]:
    marked, mentions = mark_mentions(text, tracker)
    gist = marked.lower().replace("`", "").replace("**", "").replace("\u2019", "'").replace("¤", " ")
    gist = _CONTRACTION.sub(lambda found: _SPELLED_OUT.get(found[0]) or _ENDINGS[found[0]], gist)
    gist = " ".join(re.sub(r"(?<![\w.])[*_]([a-z ]{1,30})[*_](?!\w)", r"\1", gist).split())
    if not mentions:
        return gist, ()
    for noun in _NOUN_BEFORE_SLOT.finditer(gist):
        place = gist.count(SLOT, 0, noun.end())
        if re.search(r"\b(?:pr|pull|mr)", noun[0]):
            mentions[place] = replace(mentions[place], is_pull=True)
    gist = _NOUN_BEFORE_SLOT.sub("", gist)
    # A commit's subject is not the writer's opinion of it.
    gist = _SUBJECT_LINE.sub(lambda subject: f" {SLOT}" * subject[0].count(SLOT), gist)
    joined = {joint.start() for joint in _LIST_JOINT.finditer(gist)}
    slots: list[list[Mention]] = [[]]
    for slot, mention in zip(re.finditer(SLOT, gist), mentions, strict=True):
        slots[-1].append(mention)
        if slot.start() not in joined:
            slots.append([])
    gist = re.sub(r"\(?§\)?", SLOT, _LIST_JOINT.sub("", gist))
    return gist, tuple(tuple(slot) for slot in slots if slot)


def _paragraphs(block: Block, repeated: frozenset[str]) -> list[str]:
    """The lines, with those joined that a mail program or an editor wrapped."""
    paragraphs: list[list[str]] = []
    last, after_blank = "", False
    for raw in block.lines:
        line = raw.strip()
        if not line or line in repeated:
            after_blank = True
            continue
        if "<" in line or "~~" in line or "![" in line:
            line = _DROPPED.sub("", line).strip()
        is_wrapped = not after_blank and len(last) > 40 and line[:1].islower() and last[-1] not in ".!?:"
        if is_wrapped or (_NAMES_A_CHANGE.match(line) and _LEADS_ON.search(last[-10:])):
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
        last, after_blank = line, False
    return [" ".join(" ".join(lines).split()) for lines in paragraphs]


def _split(paragraph: str) -> Iterator[str]:
    start = bullet.end() if (bullet := _BULLET.match(paragraph)) else 0
    for end in _SENTENCE_END.finditer(paragraph, start):
        yield paragraph[start : min(end.end(), start + 2 * QUOTE_CHARACTERS)].strip()
        start = end.end()
    yield paragraph[start : start + 2 * QUOTE_CHARACTERS].strip()


def _sentences(post: ReadPost) -> Iterator[Sentence]:
    heading, under_heading = "", 0
    for block, following in zip(post.blocks, [*post.blocks[1:], None], strict=False):
        if block.kind != "prose":
            continue
        sentences = []
        for paragraph in _paragraphs(block, post.repeated):
            if title := _HEADING.fullmatch(paragraph):
                heading, under_heading = (title[1] or title[2] or title[3]).lower().strip("*: "), 0
                sentences.append(Sentence(paragraph.lstrip("# "), post))
                continue
            for text in filter(None, _split(paragraph)):
                sentences.append(Sentence(text, post, heading if under_heading < 2 else ""))
                under_heading += 1
        if (
            sentences
            and following
            and following.kind != "quote"
            and not sentences[-1].text.endswith((".", "?"))
        ):
            last, shown = sentences[-1], following.text.strip()
            last.shown = shown[: 2 * QUOTE_CHARACTERS]
            if (change := _NAMES_A_CHANGE.match(last.shown)) and _LEADS_ON.search(last.text[-10:]):
                last.text += f" {change[1]}"
        yield from sentences
