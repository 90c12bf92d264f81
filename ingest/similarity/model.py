"""From signals to probabilities: a softmax over the candidates and "a new bug". bench/fit.py fits it."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from ingest.similarity.signals import Signals

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@cache
def weights() -> Mapping[str, float]:
    loaded: dict[str, float] = json.loads(WEIGHTS_FILE.read_text())
    return loaded


def strength(signals: Signals) -> float:
    fitted = weights()
    return sum(fitted.get(name, 0) * value for name, value in signals.items())


def probabilities(candidates: Sequence[Signals], new_bug: Signals) -> list[float]:
    strengths = [strength(each) for each in (*candidates, new_bug)]
    top = max(strengths)
    odds = [math.exp(each - top) for each in strengths]
    total = sum(odds)
    return [each / total for each in odds[:-1]]
