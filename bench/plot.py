"""Draws docs/speed.svg from what `bench.speed` measured."""

import json
from pathlib import Path

from matplotlib.figure import Figure


def main() -> None:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, sizes in json.loads(Path("docs/speed.json").read_text()).items():
        axes.plot(
            list(map(int, sizes)), [each["lookup p95"] for each in sizes.values()], marker="o", label=name
        )
    axes.set(xscale="log", xlabel="reports stored", ylabel="lookup, p95 in ms", ylim=(0, None))
    axes.legend()
    figure.savefig("docs/speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
