"""A repository's commits and releases, read in one pass."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ingest.git import messages
from ingest.git.commands import git, patch_ids
from ingest.references import SHORTEST_HASH
from ingest.versions import Version, parse_version

# v0.7.0    llvmorg-17.0.6    curl-8_5_0, but not v0.8.dev0, llvmorg-19-init or nightly-20240101
_RELEASE_TAG = re.compile(
    r"(?P<prefix>(?:[A-Za-z][\w./+-]*?)??)[-_/]?[vV]?\d{1,4}(?:[._]\d{1,8}){1,3}(?:\.Final|-release)?"
)
_ROLLING = re.compile(r"nightly|snapshot|daily|weekly|build|ci\b|test|dev|rc", re.IGNORECASE)
_MAIN = 1


@dataclass(slots=True)
class Commit:
    hash: str
    date: str
    subject: str
    #: Bit 0 is set if the main branch holds it, and bit n+1 if release n does.
    held_by: int


class History:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        tags = _release_tags(folder)
        self.releases: list[Version] = sorted(tags)
        #: The tags' prefixes, which name the project's component too.
        self.prefixes = [
            name for name, _ in Counter(prefix for _, prefix in tags.values()).most_common(3) if name
        ]
        self.commits: dict[str, Commit] = {}
        self.closing: dict[str, list[tuple[Commit, str]]] = defaultdict(list)
        self.pulls: dict[str, Commit] = {}
        self._by_prefix: dict[str, list[Commit]] = defaultdict(list)
        self._by_subject: dict[str, list[Commit]] = defaultdict(list)
        self._picks: dict[str, list[Commit]] = defaultdict(list)
        self._reverts: dict[str, list[Commit]] = defaultdict(list)
        self._patch_of: dict[str, str] = {}
        self._by_patch: dict[str, list[Commit]] = defaultdict(list)
        held: dict[str, int] = defaultdict(int, {git(folder, "rev-parse", "HEAD").decode().strip(): _MAIN})
        for place, version in enumerate(self.releases):
            held[tags[version][0]] |= 2 << place
        self._read_commits(held)

    def _read_commits(self, held: dict[str, int]) -> None:
        options = ("log", "--stdin", "--topo-order", "-z", "--format=%H %cs %P%n%B")
        log = git(self.folder, *options, feed="\n".join(held).encode() + b"\n").decode(errors="replace")
        # Children come before their parents, so each commit hands on all the releases that hold it.
        for entry in filter(None, log.split("\0")):
            head, _, message = entry.partition("\n")
            digits, date, *parents = head.split()
            commit = self.commits[digits] = Commit(
                digits, date, message.partition("\n")[0][:300], held.pop(digits)
            )
            for parent in parents:
                held[parent] |= commit.held_by
            self._by_prefix[digits[:SHORTEST_HASH]].append(commit)
            self._by_subject[messages.plain_subject(commit.subject)].append(commit)
            for original in messages.PICKED_FROM.findall(message):
                self._picks[original[:SHORTEST_HASH]].append(commit)
            for original in messages.REVERTS.findall(message):
                self._reverts[original[:SHORTEST_HASH]].append(commit)
            # A revert quotes the subject of what it takes out.
            for issue, words in messages.closed_issues(
                message.partition("\n")[2] if _is_revert(commit) else message
            ):
                self.closing[issue].append((commit, words))
            if (pull := messages.pull_request(commit.subject)) and (
                commit.held_by & _MAIN or pull not in self.pulls
            ):
                self.pulls[pull] = commit

    def find(self, ref: str) -> Commit | None:
        """The commit of a hash, short or long, or of a merged pull request's `#n`."""
        fitting = [each for each in self._by_prefix.get(ref[:SHORTEST_HASH], ()) if each.hash.startswith(ref)]
        return self.pulls.get(ref) or (fitting[0] if len(fitting) == 1 else None)

    def compare_patches(self, commits: Iterable[Commit]) -> None:
        """Lets `held_by` find the backports of these commits by their patches."""
        if hashes := {commit.hash for commit in commits}:
            off_main = [each.hash for each in self.commits.values() if not each.held_by & _MAIN]
            self._patch_of = patch_ids(self.folder, [*hashes.union(off_main)]) if off_main else {}
            for digits, patch in self._patch_of.items():
                self._by_patch[patch].append(self.commits[digits])

    def held_by(self, commit: Commit) -> int:
        """Where the change is in force: itself, a backport or a relanding, and not reverted."""
        copies = [commit, *self._picks.get(commit.hash[:SHORTEST_HASH], ())]
        copies += self._by_patch.get(self._patch_of.get(commit.hash, ""), ())
        subject = messages.plain_subject(commit.subject)
        namesakes = self._by_subject[subject]
        # A subject that the main branch has twice, unreverted, names no one change.
        if subject.count(" ") > 1 and sum(bool(self._in_force(each) & _MAIN) for each in namesakes[:20]) < 2:
            copies += namesakes[:20]
        held = 0
        for copy in copies:
            held |= self._in_force(copy)
        return held

    def _in_force(self, commit: Commit, depth: int = 0) -> int:
        held = commit.held_by
        for revert in self.reverts_of(commit) if depth < 10 else ():
            held &= ~self._in_force(revert, depth + 1)
        return held

    def reverts_of(self, commit: Commit) -> list[Commit]:
        return self._reverts.get(commit.hash[:SHORTEST_HASH], [])

    def is_on_main(self, commit: Commit) -> bool:
        return bool(commit.held_by & _MAIN)

    def first_releases(self, commit: Commit) -> list[Version]:
        """The first of each release line, up to the one that has the commit itself and hands it on."""
        firsts, held_by = [], self.held_by(commit)
        everything = (2 << len(self.releases)) - 1
        holding = (pair for pair in enumerate(self.releases) if held_by & (2 << pair[0]))
        for _, line in groupby(holding, lambda pair: pair[1].line):
            place, version = next(line)
            firsts.append(version)
            if commit.held_by & (2 << place) and held_by >> (place + 1) == everything >> (place + 1):
                break
        return firsts[:20]


def _is_revert(commit: Commit) -> bool:
    return commit.subject.startswith("Revert ")


def _release_tags(folder: Path) -> dict[Version, tuple[str, str]]:
    """Each release's commit, and its tag's prefix."""
    columns = "--format=%(refname:strip=2) %(objecttype) %(objectname) %(*objecttype) %(*objectname)"
    releases = {}
    for line in git(folder, "for-each-ref", columns, "refs/tags").decode(errors="replace").splitlines():
        name, *target = line.split()
        tag, version = _RELEASE_TAG.fullmatch(name[:200]), parse_version(name)
        if tag and version and target[-2] == "commit" and not _ROLLING.match(tag["prefix"]):
            releases[version] = (target[-1], tag["prefix"].lower().strip("-_/").removesuffix("-v"))
    return releases
