"""The commits, pull requests and issues that a sentence names."""

import re
from dataclasses import dataclass, replace

from ingest.references import SHORTEST_HASH, issue_ref, repository_of

#: Stands for a mention, or for a list of them, in a clause's gist.
SLOT = "§"

_MENTION = re.compile(
    r"""
      (?: \[ (?P<label> [^\[\]]{0,200} ) \]\( | < )? (?P<url> https?://[^\s<>()\[\]`"]+ ) (?(label)\)|>?)
    | (?<![\w/&.-]) (?P<repository> [\w.-]{1,40}/[\w.-]{1,100} )
      (?: \#(?P<foreign_number> \d{1,9} ) | @(?P<foreign_hash> [0-9a-f]{7,40} ) ) \b
    | (?: (?<![\w&/])\# | \b(?:PR|MR|GH|[Pp]ull\ [Rr]equest)[ -]?[#!]? ) (?P<number> [1-9]\d{0,8} ) \b (?![.-]\d)
    | (?: \S{1,60}-\d+-g`? | (?<![\w/=.:\#@+~-]) ) (?P<hash> [0-9a-f]{7,40} ) (?![\w/=-]|\.\.?\w)
    """,
    re.VERBOSE,
)
_MAY_MENTION = re.compile(r"[#:]|\d")
# /llvm/llvm-project/commit/5c7c1f6    /a/b/pull/97/commits/909fa3d    /rG5c7c1f6    /commit/?id=5c7c1f6
_COMMIT_URL = re.compile(r"(?:/commits?/(?:\?id=)?|/rG|/\+/|;a=commit;h=)([0-9a-f]{7,40})\b")
_PATH_REPOSITORY = re.compile(r"/([\w.-]{1,40}/[\w.-]{1,100})(?:/-)?/(?:commit|pull|issues|merge_requests)\b")
_TRUSTED_HOST = re.compile(
    r"https?://(?:www\.)?(?:github\.com|gitlab\.com|codeberg\.org|reviews\.llvm\.org)/"
)
_DIGITS_ARE_A_HASH = re.compile(r"(?:commit|fixed (?:in|by)|bisect\w* to|landed as|cherry-pick) `?$", re.I)
_NOT_A_HASH = re.compile(
    r"(?:address|offset|checksum|build[ -]id|pointer|value|md5|sha\d+)(?: is)?:? `?$", re.I
)
_NOT_AN_ISSUE = re.compile(r"(?:frame|thread|step|line|case|gpu|cpu|option|item|comment|attempt) $", re.I)
_LABEL_IS_THE_NAME = re.compile(r"[0-9a-f]{7}|\d{2}|^http")


@dataclass(frozen=True, slots=True)
class Tracker:
    """Where the thread itself lives, as far as that is known."""

    repository: str | None = None
    number: int | None = None
    #: The repository's address, if the thread's own address gives it.
    url: str | None = None

    @classmethod
    def of(cls, source: str) -> "Tracker":
        repository = repository_of(source)
        ref = source if re.fullmatch(r"#\d{1,12}", source) else issue_ref(source)
        home = re.match(r"https://github\.com/[\w.-]+/[\w.-]+", source)
        return cls(repository, int(ref.rpartition("#")[2]) if ref else None, home[0] if home else None)


@dataclass(frozen=True, slots=True)
class Mention:
    #: A hash, `#n`, or `owner/repo#n` for another repository's.
    value: str
    url: str | None = None
    #: True when the address or the words say that it is a pull request, False for an issue's address.
    is_pull: bool | None = None

    @property
    def is_commit(self) -> bool:
        return "#" not in self.value

    @property
    def key(self) -> str:
        """The same for every spelling of one commit."""
        return self.value[:SHORTEST_HASH] if self.is_commit else self.value


def numbered(number: str, repository: str | None, tracker: Tracker) -> Mention:
    if repository and repository.lower() != tracker.repository:
        url = f"https://github.com/{repository}/issues/{number}" if tracker.url else None
        return Mention(f"{repository.lower()}#{number}", url)
    return Mention(f"#{number}", tracker.url and f"{tracker.url}/issues/{number}")


def commit(digits: str, tracker: Tracker) -> Mention:
    return Mention(digits, tracker.url and f"{tracker.url}/commit/{digits}")


def _linked(url: str, tracker: Tracker) -> Mention | None:
    path = _PATH_REPOSITORY.search(url)
    repository = path[1].lower() if path else None
    # A mirror's address still tells the commit or number, but we never link to it.
    trusted = bool(_TRUSTED_HOST.match(url))
    if found := _COMMIT_URL.search(url):
        if trusted:
            return Mention(found[1], url[: found.end()])
        return commit(found[1], tracker if repository == tracker.repository else Tracker())
    if not (ref := issue_ref(url)):
        return None
    number = ref.rpartition("#")[2]
    mention = numbered(number, repository or ref.rpartition("#")[0], tracker)
    is_pull = "/issues/" not in url
    if trusted:
        return Mention(
            mention.value, re.sub(r"(?<=\d)(?:/(?:files|commits|checks))?/?(?:[?#].*)?$", "", url), is_pull
        )
    return Mention(mention.value, mention.url if repository == tracker.repository else None, is_pull)


def _bare_hash(digits: str, before: str, tracker: Tracker) -> Mention | None:
    if digits.isalpha() or len(digits) in (16, 32) or _NOT_A_HASH.search(before):
        return None
    if digits.isdigit() and (
        re.match(r"20[0-3]\d[01]\d[0-3]\d", digits) or not _DIGITS_ARE_A_HASH.search(before)
    ):
        return None
    return commit(digits, tracker)


def mark_mentions(text: str, tracker: Tracker) -> tuple[str, list[Mention]]:
    """The text with a slot for each mention and a plain word for any other address, and the mentions."""
    mentions: list[Mention] = []
    text = text.replace(SLOT, " ")
    if not _MAY_MENTION.search(text):
        return text, mentions

    def mark(match: re.Match[str]) -> str:
        before = text[max(0, match.start() - 20) : match.start()]
        mention, lead, tail, otherwise = None, "", "", match[0]
        if match["url"]:
            url = match["url"].rstrip(".,;:!?*'")
            label, tail = match["label"] or "", match["url"][len(url) :]
            lead = "" if _LABEL_IS_THE_NAME.search(label) or len(label) > 20 else f"{label} "
            mention, otherwise = _linked(url, tracker), (label or "link") + tail
        elif match["foreign_number"]:
            mention = numbered(match["foreign_number"], match["repository"], tracker)
        elif digits := match["foreign_hash"]:
            mention = Mention(
                digits, tracker.url and f"https://github.com/{match['repository']}/commit/{digits}"
            )
        elif match["hash"]:
            mention = _bare_hash(match["hash"], before, tracker)
        elif not _NOT_AN_ISSUE.search(before):
            mention = numbered(match["number"], None, tracker)
            if match[0][0] in "PpM":
                mention = replace(mention, is_pull=True)
        if mention is None:
            return otherwise
        if mention.value == f"#{tracker.number}":
            return "this issue" + tail
        mentions.append(mention)
        return lead + SLOT + tail

    return _MENTION.sub(mark, text), mentions
