"""Shows how time and memory grow when an awkward input is made ten times as large."""

import argparse
import time
import tracemalloc
from collections.abc import Callable

from ingest.submission import Submission
from kb.filing.preparing import prepare


def _frames(count: int, name: Callable[[int], str]) -> str:
    return "".join(f"#{n}  0x0000555555{n:06x} in {name(n)} (x=1) at a.cc:{n}\n" for n in range(count))


def _blanks(size: int) -> str:
    return _frames(3, lambda n: "a" + " " * 9000 * size + "b") + (" " * 50_000 + "\n" * 20_000) * size


def _logged_crash(number: int) -> str:
    return "compiling\n" * 20 + _frames(12, lambda n: f"a::f{number}_{n}")


def _comment(number: int) -> str:
    return (
        f"user commented 2 days ago\nIt crashes with fern 1.{number}. "
        f"Try `--flag{number}`, or see #{number + 1}. Fixed by {number:06x}a.\n"
    )


#: Each takes 1 for the smaller input and 10 for the larger.
INPUTS: dict[str, Callable[[int], str]] = {
    "deep recursion": lambda size: _frames(5000 * size, lambda n: f"p::f{n % 3}"),
    "one huge line": lambda size: "#0 0x00005555 in f (s=" + "word, " * 100_000 * size,
    "one huge word": lambda size: "a" * 500_000 * size,
    "thousands of `<`": lambda size: _frames(3, lambda n: "a" + "<" * 5000 * size) + "<" * 50_000 * size,
    "long runs of blanks": _blanks,
    "a log with 1,000 crashes": lambda size: "".join(map(_logged_crash, range(100 * size))),
    "a thread with 5,000 comments": lambda size: "Title\n" + "".join(map(_comment, range(500 * size))),
}


def cost(text: str) -> tuple[float, float]:
    """Seconds, and the peak in megabytes."""
    started = time.perf_counter()
    prepare(Submission(text), (), {})
    seconds = time.perf_counter() - started
    tracemalloc.start()
    prepare(Submission(text), (), {})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    cost(_frames(3, str))
    for name, make in INPUTS.items():
        (seconds, memory), (more_seconds, more_memory) = cost(make(1)), cost(make(10))
        growth = f"{seconds:.2f} → {more_seconds:.2f} | {memory:.1f} → {more_memory:.1f}"
        print(f"| {name} | {len(make(10)) / 2**20:.1f} | {growth} |", flush=True)


if __name__ == "__main__":
    main()
