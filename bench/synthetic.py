"""Realistic made-up reports: skewed names, shared outer frames, near-duplicates and several formats."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from zlib import crc32

_VERBS = """get set visit emit fold lower parse build check find insert erase merge split load store run
scan""".split()
_NOUNS = """Node Type Value Block Loop Range Scope Decl Expr Frame Slot Graph Table Page Row Token Edge Region
Shape Kernel Buffer Stream Layout Symbol Module Vector Field Index Cache Queue""".split()
_SPACES = ["wren", "loom", "fern", "moss", "sedge", "tarn", "kite", "reed"]
FUNCTIONS = 200_000
#: The shares of the very common crashes.
_COMMON = (0.05, 0.02, 0.01, 0.01)
_NEW_BUG_SHARE, _NEW_VARIANT_SHARE = 0.2, 0.25


@cache
def _names() -> tuple[list[str], list[float]]:
    chance = random.Random(0)
    names = [
        f"{chance.choice(_SPACES)}::{''.join(chance.sample(_NOUNS, 2))}::{chance.choice(_VERBS)}"
        + "".join(chance.sample(_NOUNS, 2))
        for _ in range(FUNCTIONS)
    ]
    return names, list(accumulate(1 / (rank + 10) for rank in range(FUNCTIONS)))


def _functions(chance: random.Random, count: int) -> list[str]:
    names, weights = _names()
    return chance.choices(names, cum_weights=weights, k=count)


def stack_of(bug: int, variant: int) -> list[str]:
    """A variant has lost some frames to inlining, and is reached through other callers."""
    chance = random.Random(f"bug {bug}")
    inner = _functions(chance, chance.randint(3, 8))
    outer = random.Random(f"outer {int(chance.paretovariate(0.7)) % 200}")
    if variant:
        chance = random.Random(f"variant {bug} {variant}")
        inner = [name for place, name in enumerate(inner) if chance.random() > (0.15 if place else 0.05)]
        inner.insert(chance.randint(min(2, len(inner)), len(inner)), *_functions(chance, 1))
    return [*inner, *_functions(outer, outer.randint(3, 9)), "main"]


def render(stack: list[str], chance: random.Random) -> str:
    base, build = 0x550000000000 + (chance.getrandbits(24) << 12), chance.randrange(4)
    frames = [(n, base + crc32(f"{build}{name}".encode()) % (1 << 24), name) for n, name in enumerate(stack)]
    sources = [f"src/{name.split('::')[-1][-8:]}.cpp:{len(name) * 7 + build}" for name in stack]
    tool = chance.randrange(4)
    if tool == 0:
        lines = [
            f"#{n}  0x{at:016x} in {name} (this=0x{base + n:x}) at {sources[n]}" for n, at, name in frames
        ]
        return "\n".join(["Program received signal SIGSEGV, Segmentation fault.", *lines])
    if tool == 1:
        lines = [f"    #{n} 0x{at:x} in {name}(int) {sources[n]}:5" for n, at, name in frames]
        return "\n".join(
            [f"=={chance.randrange(9999)}==ERROR: AddressSanitizer: SEGV on unknown address", *lines]
        )
    if tool == 2:
        return "\n".join(f"  frame #{n}: 0x{at:016x} app`{name}(int) + {at % 500}" for n, at, name in frames)
    handler = [" #0 0x0000550000001f18 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (/bin/app+0x1f18)"]
    handler.append(" #1 0x00007f31c8a45320 (/lib/x86_64-linux-gnu/libc.so.6+0x45320)")
    lines = [f" #{n + 2} 0x{at:016x} {name}(int) (/bin/app+0x{at - base:x})" for n, at, name in frames]
    return "\n".join(["Stack dump:", *handler, *lines])


class Stream:
    """An endless run of reports, the same each time."""

    def __init__(self, seed: int = 1) -> None:
        self.chance = random.Random(seed)
        #: For each bug so far, how many variants it has.
        self.variants = [1] * len(_COMMON)

    def take(self, count: int) -> Iterator[tuple[int, str]]:
        for _ in range(count):
            bug, variant = self._next()
            yield bug, render(stack_of(bug, variant), self.chance)

    def _next(self) -> tuple[int, int]:
        chance, variants = self.chance, self.variants
        if chance.random() < sum(_COMMON):
            return chance.choices(range(len(_COMMON)), _COMMON)[0], int(chance.paretovariate(0.8)) - 1
        if chance.random() < _NEW_BUG_SHARE:
            variants.append(1)
            return len(variants) - 1, 0
        bug = chance.randrange(len(variants))
        if chance.random() < _NEW_VARIANT_SHARE:
            variants[bug] += 1
            return bug, variants[bug] - 1
        return bug, chance.randrange(variants[bug])

    def questions(self, count: int, *, seen: bool) -> list[tuple[int, str]]:
        """Pastes of stored bugs: of a stack that is stored, or of a variant that is not."""
        chance = random.Random(len(self.variants) + seen)
        bugs = (chance.randrange(len(_COMMON), len(self.variants)) for _ in range(count))
        return [(bug, render(stack_of(bug, 0 if seen else 10**9), chance)) for bug in bugs]
