"""What a commit message, or a pull request's description, says that it does."""

import re

from ingest.references import issue_ref

_ISSUE = r"(?:https?://\S+?/issues/\d{1,12}|(?:[\w.-]{1,40}/[\w.-]{1,100})?#\d{1,12})"
# Fixes #12, #13 and https://github.com/a/b/issues/14
_CLOSES = re.compile(
    rf"(?<!not )(?<!n't )(?<!ially )\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):?\s+(?:issue |bug )?"
    rf"(?P<issues>{_ISSUE}(?:(?:,? and |, ?){_ISSUE})*)",
    re.IGNORECASE,
)
# Guard the queue (#411)        Merge pull request #411 from a/b
_PULL = re.compile(r"\(#(\d{1,12})\)$|^Merge pull request #(\d{1,12})")
PICKED_FROM = re.compile(r"cherry[ -]picked from commit ([0-9a-f]{7,64})")
REVERTS = re.compile(r"This reverts commit ([0-9a-f]{7,64})")
_DECORATION = re.compile(
    r"^(?:\[(?:backport|release|cherry|v?\d)[^\]]*\]|release/\S+:|backport:?|re-?(?:land|apply|commit):?)\s*"
    r"|(?:\s*\(#\d+\))+\"?(?:\s*\(#\d+\))*$",
    re.IGNORECASE,
)


def closed_issues(message: str) -> list[tuple[str, str]]:
    """Each issue as `#n` or `owner/repo#n`, with the words that close it."""
    found = (each for each in _CLOSES.finditer(message[:20_000]))
    return [(issue_ref(ref) or ref, each[0]) for each in found for ref in re.findall(_ISSUE, each["issues"])]


def pull_request(subject: str) -> str | None:
    found = _PULL.search(subject)
    return found and f"#{found[1] or found[2]}"


def plain_subject(subject: str) -> str:
    """The same for a commit, its backports and its relanding."""
    return _DECORATION.sub("", subject[:300]).strip('" ').lower()
