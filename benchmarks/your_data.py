"""A slider step on 100,000 rows of one's own data."""

import numpy as np
from helpers.explorers.unknown_target import UnknownTarget

from benchmarks.growth import points
from benchmarks.measure import header, row
from benchmarks.sliders import move, positions


def main() -> None:
    header("Your own data, 100,000 rows", "Median step, ms", "Slowest, ms")
    x, y = points(100_000)
    explorer = UnknownTarget(x, y, ("x", "y"))
    for control in explorer._controls:
        explorer.reset()
        steps = [move(explorer._inputs[control.name], value) for value in positions(control, 9)]
        row(control.name, f"{np.median(steps):.0f}", f"{max(steps):.0f}")


if __name__ == "__main__":
    main()
