"""Scores crashkb on labelled reports in time order, beside a hash of the top frames, BM25 and FaST."""

import argparse
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from bench.replay import labelled_steps, replay
from ingest.similarity.profiles import shown_name
from ingest.traces import parse
from kb.search.ranking import rank_bugs


class Baseline(Protocol):
    def add(self, text: str, frames: Sequence[str]) -> None: ...

    def scores(self, text: str, frames: Sequence[str]) -> dict[int, float]:
        """By the report's place in the order of adding."""


class TopFrames:
    def __init__(self) -> None:
        self.latest: dict[tuple[str, ...], int] = {}
        self.count = 0

    def add(self, text: str, frames: Sequence[str]) -> None:
        self.latest[tuple(frames[:3])] = self.count
        self.count += 1

    def scores(self, text: str, frames: Sequence[str]) -> dict[int, float]:
        top = tuple(frames[:3])
        return {self.latest[top]: 1} if top and top in self.latest else {}


class Bm25:
    def __init__(self) -> None:
        self.postings: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self.lengths: list[int] = []

    def add(self, text: str, frames: Sequence[str]) -> None:
        words = Counter(re.findall(r"\w+", text.lower()))
        for word, count in words.items():
            self.postings[word].append((len(self.lengths), count))
        self.lengths.append(words.total())

    def scores(self, text: str, frames: Sequence[str]) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        usual = sum(self.lengths) / (len(self.lengths) or 1)
        for word in set(re.findall(r"\w+", text.lower())):
            holders = self.postings.get(word, [])
            rarity = math.log(1 + (len(self.lengths) - len(holders) + 0.5) / (len(holders) + 0.5))
            for place, count in holders:
                scores[place] += (
                    rarity * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * self.lengths[place] / usual))
                )
        return scores


class Fast:
    """A linear-time alignment: matched frames earn their weight, and the others cost theirs."""

    POSITION, COMMONNESS, DISTANCE = 0.7, 4, 0.7

    def __init__(self) -> None:
        self.stacks: list[Sequence[str]] = []
        self.holders: dict[str, list[int]] = defaultdict(list)

    def add(self, text: str, frames: Sequence[str]) -> None:
        for name in set(frames):
            self.holders[name].append(len(self.stacks))
        self.stacks.append(frames)

    def scores(self, text: str, frames: Sequence[str]) -> dict[int, float]:
        ours = self._weighed(frames)
        sharing = {place for name in set(frames) for place in self.holders.get(name, ())}
        return {place: self._similarity(ours, self._weighed(self.stacks[place])) for place in sharing}

    def _weighed(self, frames: Sequence[str]) -> dict[tuple[str, int], tuple[int, float]]:
        seen: Counter[str] = Counter()
        weighed = {}
        for place, name in enumerate(frames, 1):
            seen[name] += 1
            share = len(self.holders.get(name, ())) / (len(self.stacks) or 1)
            weighed[name, seen[name]] = place, place**-self.POSITION * math.exp(-self.COMMONNESS * share)
        return weighed

    def _similarity(
        self, ours: dict[tuple[str, int], tuple[int, float]], theirs: dict[tuple[str, int], tuple[int, float]]
    ) -> float:
        total = sum(weight for stack in (ours, theirs) for _, weight in stack.values())
        score = -total
        for key in ours.keys() & theirs.keys():
            (i, mine), (j, other) = ours[key], theirs[key]
            score += (mine + other) * (1 + math.exp(-self.DISTANCE * abs(i - j)))
        return score / total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help='JSON Lines of {"text", "group"}, oldest first')
    steps = labelled_steps(parser.parse_args().file)
    right: dict[str, list[bool]] = defaultdict(list)
    for step, bug_id in replay(steps):
        if bug_id:
            matches = rank_bugs(parse(step.text), step.text).matches
            right["crashkb"].append(bool(matches) and matches[0].bug_id == bug_id)
    baselines: dict[str, Baseline] = {"top three frames, hashed": TopFrames(), "BM25": Bm25(), "FaST": Fast()}
    labels: list[str] = []
    for step in steps:
        frames = [
            shown_name(frame) for crash in parse(step.text)[:1] for frame in crash.frames if not frame.skipped
        ][:100]
        for name, baseline in baselines.items():
            if step.ask and step.label in labels:
                scores = baseline.scores(step.text, frames)
                right[name].append(
                    bool(scores) and labels[max(scores, key=lambda p: (scores[p], p))] == step.label
                )
            baseline.add(step.text, frames)
        labels.append(step.label)
    print(f"Right bug first, of {len(right['crashkb'])} duplicates: all, and the last 40%")
    for name, outcomes in right.items():
        later = outcomes[round(0.6 * len(outcomes)) :] or outcomes
        print(f"{name:28}{sum(outcomes) / (len(outcomes) or 1):7.3f}{sum(later) / (len(later) or 1):7.3f}")


if __name__ == "__main__":
    main()
