"""Fits the ranker's weights on the earlier lookups of each corpus, and reports on the later ones."""

import argparse
import json
import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from bench.corpora import corpora
from bench.replay import replay
from ingest.similarity.model import WEIGHTS_FILE
from ingest.similarity.profiles import prose_profile
from ingest.similarity.signals import Signals
from ingest.traces import parse
from kb.search.candidates import Asked, fetch_candidates
from kb.search.ranking import compare, new_bug_signals

EARLIER_SHARE = 0.6
SHRINKAGE = 0.0004
#: How much each corpus counts. The labels of the two small trackers miss many duplicates.
IMPORTANCE = {"ubuntu": 1, "apache": 1, "recorded": 0.7, "rust": 0.25, "llvm": 0.1, "synthetic": 0.4}
Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Lookup:
    #: The signals of each candidate, then those of "a new bug".
    choices: list[Signals]
    #: The right choice, or None if the right bug was not among the candidates.
    right: int | None
    is_old: bool


def collect(data: Path) -> dict[str, list[Lookup]]:
    lookups: dict[str, list[Lookup]] = {}
    for name, steps in corpora(data).items():
        for step, bug_id in replay(steps):
            asked, prose = next(map(Asked.of, parse(step.text)), None), prose_profile("", step.text)
            candidates = fetch_candidates(asked, prose.words, None, exact_only=False)
            matches = compare(asked, prose, candidates)
            ids = [*(match.bug_id for match in matches), None]
            choices = [*(match.signals for match in matches), new_bug_signals(asked, step.text, candidates)]
            lookups.setdefault(name, []).append(
                Lookup(choices, ids.index(bug_id) if bug_id in ids else None, bool(bug_id))
            )
    return lookups


def halves(lookups: list[Lookup]) -> tuple[list[Lookup], list[Lookup]]:
    """The earlier and the later part, of the duplicates and of the new crashes alike."""
    kinds = [[each for each in lookups if each.is_old == is_old] for is_old in (True, False)]
    cuts = [(each, round(len(each) * EARLIER_SHARE)) for each in kinds]
    return [one for each, cut in cuts for one in each[:cut]], [
        one for each, cut in cuts for one in each[cut:]
    ]


def matrix(choices: list[Signals], names: list[str]) -> Vector:
    return np.array([[float(signals.get(name, 0)) for name in names] for signals in choices])


def fit(training: dict[str, list[Lookup]], names: list[str]) -> Vector:
    usable = [
        (each, IMPORTANCE[name] / len(own))
        for name, own in training.items()
        for each in own
        if each.right is not None
    ]
    signals = matrix([choice for each, _ in usable for choice in each.choices], names)
    sizes = np.array([len(each.choices) for each, _ in usable])
    starts = np.cumsum(sizes) - sizes
    right = starts + np.array([each.right for each, _ in usable])
    counts = np.array([weight for _, weight in usable])

    def loss(weights: Vector) -> tuple[float, Vector]:
        strengths = signals @ weights
        odds = np.exp(strengths - np.repeat(np.maximum.reduceat(strengths, starts), sizes))
        chances = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        slope = (chances * np.repeat(counts, sizes)) @ signals - counts @ signals[right]
        return float(
            -counts @ np.log(chances[right]) + SHRINKAGE * weights @ weights
        ), slope + 2 * SHRINKAGE * weights

    # Sharing something never counts against a bug, and differing never for it.
    is_free = ("new bug", "both have")
    bounds = [
        (None, None) if n.startswith(is_free) else (None, 0) if n.startswith("other") else (0, None)
        for n in names
    ]
    return np.array(minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x)


def report(name: str, lookups: list[Lookup], names: list[str], weights: Vector) -> str:
    outcomes = []
    for each in (each for each in lookups if len(each.choices) > 1):
        odds = np.exp(matrix(each.choices, names) @ weights)
        order = list(np.argsort(-odds[:-1]))
        rank = order.index(each.right) if each.is_old and each.right is not None else 99
        outcomes.append((each.is_old, rank, odds[order[0]] / odds.sum()))
    ranks = [rank for is_old, rank, _ in outcomes if is_old]
    bands = [
        [rank == 0 for _, rank, score in outcomes if low <= score < low + 0.2]
        for low in (0.2, 0.4, 0.6, 0.8001)
    ]
    calibration = "  ".join(f"{sum(band)}/{len(band)}" for band in bands)
    first, five = (np.mean([rank < depth for rank in ranks]) for depth in (1, 5))
    figures = f"first {first:.3f}  first five {five:.3f}  right, by fifths of score from 0.2: {calibration}"
    return f"{name:10}{len(ranks):5} duplicates  {figures}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds made/ and public/")
    parser.add_argument("--cache", type=Path, help="keeps the signals between runs")
    arguments = parser.parse_args()
    is_cached = arguments.cache and arguments.cache.exists()
    lookups = pickle.loads(arguments.cache.read_bytes()) if is_cached else collect(arguments.data)
    if arguments.cache:
        arguments.cache.write_bytes(pickle.dumps(lookups))
    names = sorted(
        {name for own in lookups.values() for each in own for choice in each.choices for name in choice}
    )
    weights = fit({name: halves(own)[0] for name, own in lookups.items()}, names)
    fitted = {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}
    WEIGHTS_FILE.write_text(json.dumps(fitted, indent=2) + "\n")
    for part, label in enumerate(("Earlier lookups, which were fitted", "Later lookups")):
        print(
            label,
            *(report(name, halves(own)[part], names, weights) for name, own in lookups.items()),
            sep="\n",
        )


if __name__ == "__main__":
    main()
