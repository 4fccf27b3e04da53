"""One slider step in the kernel, for every slider, against `interact` and a new figure."""

from statistics import median
from typing import Any

import numpy as np
from ipywidgets import Dropdown, IntSlider

from benchmarks.measure import against, header, kernel, milliseconds, row
from helpers import explorers

NAMES = [name for name in explorers.__all__ if name not in ("YourData", "explore")]


def positions(slider: Any) -> list:
    """Up to nine, spread over the whole slider, and none of them the current one."""
    whole = isinstance(slider, IntSlider)
    values = range(slider.min, slider.max + 1) if whole else [value for _, value in slider.options]
    chosen = np.unique(np.linspace(0, len(values) - 1, 9).round().astype(int))
    return [values[index] for index in chosen if values[index] != slider.value]


def sliders(explorer: Any) -> dict[str, Any]:
    inputs = explorer._view.inputs
    return {name: widget for name, widget in inputs.items() if not isinstance(widget, Dropdown)}


def measure(name: str) -> list[tuple]:
    """Runs in the kernel. Each step is taken by us, then by the peer."""
    from benchmarks import peers

    ours, theirs = getattr(explorers, name)(), getattr(explorers, name)()
    results = []
    for setting, slider in sliders(ours).items():
        ours.reset()
        theirs.reset()
        peer, steps = peers.with_interact(theirs, setting).children[0], []
        for value in positions(slider):
            times = [move(slider, value), move(peer, value)]
            steps.append([*times, len(ours._view.painter.frame["svg"].encode()) / 1000])
        assert ours.values == theirs.values, f"{name}: the peer drew another picture"
        results.append((setting, *np.median(steps, axis=0).tolist(), max(s[0] for s in steps)))
    ours.close()
    return results


def move(widget: Any, value: Any) -> float:
    return milliseconds(lambda: setattr(widget, "value", value))


def main() -> None:
    header("Explorer", "Slider", "Step, ms", "Slowest, ms", "interact, ms", "Ratio", "Picture, kB")
    steps = []
    with kernel() as run:
        run("from benchmarks.sliders import measure")
        for name in NAMES:
            for slider, ours, peer, size, slowest in run(f"rows = measure({name!r})", "rows"):
                times = (f"{ms:.0f}" for ms in (ours, slowest, peer))
                row(name, slider, *times, f"{ours / peer:.2f}", f"{size:.0f}")
                steps.append((ours, peer, ours / peer, size))
    ours, peer, ratio, size = map(median, zip(*steps, strict=True))
    print(f"\nMedian step {ours:.0f} ms, against {peer:.0f} ms.")
    print(f"Median ratio {ratio:.3f} ({against(ratio, 0.12)}).")
    print(f"Median picture {size:.1f} kB ({against(size, 20)}).")


if __name__ == "__main__":
    main()
