"""Terms: the hashes of names and words, which are all that the index and the ranker see."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import chain

# `Attributor::getAssumedUnderlyingObjects` holds two identifiers.
_IDENTIFIER = re.compile(r"\b[^\W\d]\w{1,79}\b")
# `parseHTTPHeader2` holds `parse`, `HTTP` and `Header`.
_PART = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]{2,}")
# `deadbeef01`, `x7f3a1c`: an id or an address, which is different every time.
_NOISE = re.compile(r"x?(?=[a-f]*\d)[0-9a-f]{6,}|.*\d{5}.*")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|(?<=[sh])es|(?<!s)s)$")

#: Every stack holds the first and every prose document the second, so their counts are the totals.
ALL_STACKS, ALL_PROSE = 1, 2
_IN_A_STACK = 1 << 41


@lru_cache(maxsize=100_000)
def term(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=5).digest()) + 3


@lru_cache(maxsize=50_000)
def _spellings(identifier: str) -> tuple[int, ...]:
    """The identifier in lower case, then its parts."""
    whole = identifier.lower().strip("_")
    if len(whole) < 2 or _NOISE.fullmatch(whole):
        return ()
    return tuple(term(_ENDING.sub("", word.lower())) for word in (whole, *_PART.findall(identifier)))


def word_terms(text: str) -> list[int]:
    return list(dict.fromkeys(chain.from_iterable(map(_spellings, dict.fromkeys(_IDENTIFIER.findall(text))))))


def repeated_terms(text: str) -> list[int]:
    counts = Counter(chain.from_iterable(map(_spellings, _IDENTIFIER.findall(text))))
    return [word for word, count in counts.most_common() if count > 2]


def whole_word_terms(text: str) -> list[int]:
    return list(dict.fromkeys(each[0] for each in map(_spellings, _IDENTIFIER.findall(text)) if each))


def smallest_terms(text: str) -> list[int]:
    """The parts of each identifier, so that `AssumedUnderlying` finds `getAssumedUnderlyingObjects`."""
    spellings = map(_spellings, _IDENTIFIER.findall(text))
    return list(dict.fromkeys(chain.from_iterable(each[1:] or each for each in spellings)))


def in_a_stack(word: int) -> int:
    """Stacks and prose count their words apart, since a word common in one is rare in the other."""
    return word | _IN_A_STACK


@dataclass(frozen=True, slots=True)
class Counts:
    """How many documents hold each term. A term that is left out is held by none."""

    of: Mapping[int, int]

    def share(self, term: int, total: int = ALL_STACKS) -> float:
        # A few documents say little about what is common, so some empty ones are added.
        return self.of.get(term, 0) / (self.of.get(total, 0) + 20)

    def rarity(self, term: int, total: int = ALL_STACKS) -> float:
        return math.log((self.of.get(total, 0) + 20) / (self.of.get(term, 0) + 1))
