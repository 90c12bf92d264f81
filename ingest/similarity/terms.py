"""Terms: the hashes of names and words, which are all that the index and the ranker see."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

# `Attributor::getAssumedUnderlyingObjects` holds two identifiers.
IDENTIFIER = re.compile(r"\b[^\W\d]\w{1,79}\b")
# `parseHTTPHeader2` holds `parse`, `HTTP` and `Header`.
PART = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]{2,}")
# `deadbeef01`, `x7f3a1c`: an id or an address, which is different every time.
NOISE = re.compile(r"x?(?=[a-f]*\d)[0-9a-f]{6,}|.*\d{5}.*")

#: Every stack holds the first and every prose document the second, so their counts are the totals.
ALL_STACKS, ALL_PROSE = 1, 2


def term(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=5).digest()) + 3


@lru_cache(maxsize=50_000)
def spellings(identifier: str) -> tuple[str, ...]:
    """The identifier in lower case, then its parts."""
    whole = identifier.lower().strip("_")
    if len(whole) < 2 or NOISE.fullmatch(whole):
        return ()
    return tuple(dict.fromkeys([whole, *map(str.lower, PART.findall(identifier))]))


def words_in(text: str) -> Iterator[str]:
    for identifier in dict.fromkeys(IDENTIFIER.findall(text)):
        yield from spellings(identifier)


@lru_cache(maxsize=100_000)
def word_term(word: str) -> int:
    return term(word)


def word_terms(text: str) -> list[int]:
    return list(dict.fromkeys(map(word_term, words_in(text))))


@dataclass(frozen=True, slots=True)
class Counts:
    """How many documents hold each term. A term that is left out is held by none."""

    of: Mapping[int, int]

    @property
    def stacks(self) -> int:
        return self.of.get(ALL_STACKS, 0)

    @property
    def documents(self) -> int:
        return self.stacks + self.of.get(ALL_PROSE, 0)

    def rarity(self, term: int) -> float:
        return math.log((self.documents + 20) / (self.of.get(term, 0) + 1))
