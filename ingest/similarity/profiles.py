"""What is compared of a crash and of a report's words. Worked out once, and stored."""

from hashlib import blake2b
from typing import NamedTuple

from ingest.crash import Crash, Frame
from ingest.similarity.terms import ALL_PROSE, ALL_STACKS, term, word_terms

FRAMES = 40


class StackProfile(NamedTuple):
    names: list[int]
    words: list[int]

    def terms(self) -> set[int]:
        return {ALL_STACKS, *self.names, *self.words}


class ProseProfile(NamedTuple):
    words: list[int]

    def terms(self) -> set[int]:
        return {ALL_PROSE, *self.words}


def counted(crash: Crash) -> list[Frame]:
    return [frame for frame in crash.frames[:500] if not frame.skipped][:FRAMES]


def stack_profile(crash: Crash) -> StackProfile:
    names = [frame.function or f"?{frame.module}" for frame in counted(crash)]
    return StackProfile(
        [term(f"f {name}") for name in names], word_terms(" ".join([*names, crash.message or ""]))
    )


def prose_profile(title: str, prose: str) -> ProseProfile:
    return ProseProfile(word_terms(f"{title} {prose[:100_000]}")[:1500])


def stack_digest(crash: Crash) -> str:
    """The same for every report of one stack, whatever its addresses and values."""
    names = [frame.function or f"?{frame.module}{(frame.address or 0) & 0xFFF}" for frame in counted(crash)]
    text = "\n".join([crash.fingerprint or "", *names])
    return blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()


def is_specific(crash: Crash) -> bool:
    """Whether the very same stack is enough to call a crash known."""
    return bool(crash.fingerprint) and sum(bool(frame.function) for frame in counted(crash)) >= 3
