"""Versions as people write them, their order, and whether a bug affects one."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

Affects = Literal["regression", "yes", "no", "unknown"]

_LONGEST_VERSION = 200
_STAGES = {
    **dict.fromkeys(("dev", "git", "svn", "init", "nightly", "snapshot", "trunk"), 0),
    **dict.fromkeys(("alpha", "a"), 1),
    **dict.fromkeys(("beta", "b"), 2),
    **dict.fromkeys(("preview", "pre", "rc"), 3),
}
_RELEASE = (4, 0)

# 1:14.0.6-12    igc-1.0.11702.1    5.3.x    18.1.0-rc1    19.0.0git    2.1.0a0+git1f2e3d4
_VERSION = re.compile(
    rf"""
    (?<!\d) (?P<numbers> \d{{1,10}} (?: \.\d{{1,10}} )* ) (?!\d)
    (?: (?P<wildcard> \.[x*] ) (?![a-z])
      | [-._~ ]? (?P<stage> {"|".join(word for word in _STAGES if len(word) > 1)} | [ab](?=\d{{1,2}}\b) )
        (?![a-z]) (?: [-.]? (?P<step> \d{{1,10}} ) )?
    )?
    """,
    re.VERBOSE,
)
_EPOCH = re.compile(r"(?<![\w.])\d{1,2}:(?=\d)")
# The 1_2_3 of curl-8_5_0 and OpenSSL_1_1_1, but not the 86_64 of x86_64.
_UNDERSCORED = re.compile(r"(?:^|(?<=[-_v]))\d+(?:_\d+)+")
_HASH = re.compile(r"(?=\d*[a-f])[0-9a-f]{7,}")
_BOUND = re.compile(r"\s*([<>=]=?)?(.*)", re.DOTALL)
_SIGNS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True, slots=True, order=True)
class Version:
    """`9` equals `9.0.0`, and a development build or candidate comes before its release."""

    _significant: tuple[int, ...] = field(repr=False)
    _stage: tuple[int, int] = field(repr=False)
    #: As written: `(5, 3)` for `5.3.x`.
    numbers: tuple[int, ...] = field(compare=False)
    #: Without prefix, epoch or a distribution's revision.
    text: str = field(compare=False)
    is_wildcard: bool = field(compare=False, default=False)

    def __str__(self) -> str:
        return self.text

    @property
    def is_prerelease(self) -> bool:
        return self._stage != _RELEASE

    @property
    def line(self) -> tuple[int, ...]:
        """The release line: `(14, 0)` for 14.0.6, and `(1, 0, 11702)` for 1.0.11702.1."""
        return self.numbers[:3] if len(self.numbers) > 3 else self._first(2)

    def _first(self, count: int) -> tuple[int, ...]:
        return (self.numbers + (0,) * count)[:count]

    def against(self, bound: "Version") -> int:
        """-1, 0 or 1. A short bound such as `19` or `5.3.x` stands for every version that starts with it."""
        if not bound.is_prerelease and (bound.is_wildcard or len(bound.numbers) < 3):
            start = self._first(len(bound.numbers))
            return (start > bound.numbers) - (start < bound.numbers)
        return (self > bound) - (self < bound)


def parse_version(text: str) -> Version | None:
    """The version in a tag, a package's version string or a few words; None if there is none."""
    text = _EPOCH.sub("", text.strip()[:_LONGEST_VERSION].lower())
    if _HASH.fullmatch(text):
        return None
    if "." not in text:
        text = _UNDERSCORED.sub(lambda found: found[0].replace("_", "."), text)
    matches = list(_VERSION.finditer(text))
    if not matches:
        return None
    # A name may hold digits of its own, as in `libxml2-2.9.14`, `python3.11-3.11.2` or `z3-4`.
    free = [m for m in matches if not re.search(r"[a-z]v$|[a-uw-z]$", text[: m.start()])]
    dotted = [m for m in free + matches if "." in m["numbers"]]
    match = (dotted or free or matches)[0]
    numbers = tuple(map(int, match["numbers"].split(".")))
    significant = list(numbers)
    while significant and significant[-1] == 0:
        significant.pop()
    stage = (_STAGES[match["stage"]], int(match["step"] or 0)) if match["stage"] else _RELEASE
    return Version(tuple(significant), stage, numbers, match[0], bool(match["wildcard"]))


def _bounds(value: str) -> Iterator[tuple[str, Version]]:
    for part in value.split(","):
        if (match := _BOUND.match(part)) and (bound := parse_version(match[2])):
            yield match[1] or "=", bound


def covers(value: str, version: Version | str) -> bool:
    """Whether a fact's version or range (`8.0.1`, `5.3.x`, `>=1.3, <1.5`) takes in `version`."""
    given = parse_version(version) if isinstance(version, str) else version
    bounds = list(_bounds(value))
    if given is None or not bounds:
        return False
    return all(_SIGNS[sign](given.against(bound), 0) for sign, bound in bounds)


def _starts(values: Sequence[str]) -> list[Version]:
    return [bound for value in values for sign, bound in _bounds(value) if not sign.startswith("<")]


def _holds_fix(version: Version, fixes: Sequence[Version]) -> bool:
    if on_line := [fix for fix in fixes if fix.line == version.line]:
        return version >= min(on_line)
    # A backport to 17.0.6 says nothing of 18 when the fix proper came in 19. A fix that opened
    # its line, as 12.4.0 does, is in the later lines of that major version.
    return version > max(fixes) or any(
        version > fix and version.numbers[0] == fix.numbers[0] and not any(fix.numbers[2:]) for fix in fixes
    )


def affects(
    version: Version | str | None,
    *,
    affected: Sequence[str] = (),
    unaffected: Sequence[str] = (),
    fixed_in: Sequence[str] = (),
    first_affected: Sequence[str] = (),
    is_open: bool = False,
) -> Affects:
    """Compare one component's version with a bug's. `first_affected` are the culprit's first releases."""
    given = parse_version(version) if isinstance(version, str) else version
    if given is None:
        return "unknown"
    fixes, firsts = _starts(fixed_in), _starts(first_affected)
    if fixes and _holds_fix(given, fixes):
        return "regression"
    if given.is_wildcard and any(fix.against(given) == 0 for fix in fixes):
        return "unknown"  # 5.3.x may be on either side of a fix in 5.3.2.
    if any(covers(value, given) for value in affected):
        return "yes"
    if any(covers(value, given) for value in unaffected):
        return "no"
    if firsts and given < min(firsts):
        # 19.0.0git names every build on the way to 19.1.0, those with the culprit among them.
        on_the_way = given.is_prerelease and given.numbers[0] == min(firsts).numbers[0]
        unsure = on_the_way and (given.line == min(firsts).line or not any(given.numbers[1:]))
        return "unknown" if unsure else "no"
    if any(given < fix for fix in fixes):
        return "yes"
    if is_open and any(given > bound for value in affected for _, bound in _bounds(value)):
        return "yes"
    return "unknown"
