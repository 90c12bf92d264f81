"""Addresses of repositories, issues and commits, and the short names that we give them."""

import re

SHORTEST_HASH = 7

# https://github.com/llvm/llvm-project/issues/51838#issuecomment-1
# https://api.github.com/repos/rust-lang/rust/issues/7    https://gitlab.com/mesa/mesa/-/issues/9
_ISSUE = re.compile(
    r"""
    (?: (?: https?:// [^/\s]+ | (?:www\.)? github\.com ) (?: /api/v3 )? (?: /repos )? / )
    (?P<repository> [\w.-]+ (?: /[\w.-]+ ){1,5}? ) (?: /- )?
    / (?: issues | pulls? | merge_requests ) / (?P<number> \d{1,12} ) (?: [/?\#] \S* )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SHORT_ISSUE = re.compile(r"(?P<repository>[\w.-]+/[\w.-]+)#(?P<number>\d{1,12})")
# https://github.com/apache/tvm    git@github.com:apache/tvm.git
_REPOSITORY = re.compile(
    r"""
    (?: https?:// | ssh://git@ | git@ )? (?:www\.)? (?: github\.com | gitlab\.com | codeberg\.org ) [/:]
    (?P<repository> [\w.-]+ / [\w.-]+? ) (?: \.git )? (?: [/?\#] \S* )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_HASH = re.compile(rf"[0-9a-f]{{{SHORTEST_HASH},64}}", re.IGNORECASE)


def _issue(source: str) -> re.Match[str] | None:
    return _ISSUE.fullmatch(source.strip()) or _SHORT_ISSUE.fullmatch(source.strip())


def issue_ref(source: str) -> str | None:
    """`owner/repo#n`, in lower case, for the address of an issue or pull request."""
    match = _issue(source)
    return f"{match['repository'].lower()}#{int(match['number'])}" if match else None


def repository_of(source: str) -> str | None:
    """`owner/repo`, in lower case, for the address of a repository or of something in it."""
    match = _issue(source) or _REPOSITORY.fullmatch(source.strip())
    return match["repository"].lower() if match else None


def same_commit(a: str, b: str) -> bool:
    """Whether both are commit hashes, and one is the start of the other."""
    if not (_HASH.fullmatch(a) and _HASH.fullmatch(b)):
        return False
    shared = min(len(a), len(b))
    return a[:shared].lower() == b[:shared].lower()
