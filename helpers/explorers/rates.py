"""Error rates over a dial, in per cent, for lesson 8's explorers."""

from collections.abc import Sequence

import numpy as np

from helpers.explorers.dial import Dial
from helpers.figures import style
from helpers.figures.axis import Axis
from helpers.figures.scene import Panel, Touch
from helpers.figures.style import Role


def percent(rate: float) -> str:
    """Only a rate of zero is written as 0%."""
    return f"{rate:.1%}" if 0 < rate < 0.01 else f"{rate:.0%}"


def rate_panel(title: str, x: Axis, highest: float = 0.6) -> Panel:
    ticks = {rate: percent(rate) for rate in np.arange(0, highest, 0.1).tolist()}
    return Panel(title, x, Axis("error rate", -0.02 * highest, highest, ticks=ticks))


def draw_rates(panel: Panel, dial: Dial, *curves: tuple[str, Sequence[float], Role]) -> None:
    """Named curves, which may stop short, with their values at the dial's stop."""
    panel.segments((dial.at, panel.y.low), (dial.at, panel.y.high), style.FAINT, opacity=0.5)
    tips = [dial.name(at) for at in range(len(dial.labels))]
    for name, rates, role in curves:
        panel.key(name, role, line=bool(role.dash))
        panel.line(np.arange(len(rates)), rates, role)
        for at, rate in enumerate(rates):
            tips[at] += f"\n{name} {percent(rate)}"
    labelled: list[float] = []
    for _, rates, role in reversed(curves):
        if dial.at < len(rates) and not role.dash:
            panel.dots(dial.at, rates[dial.at], role, size=11)
            height = min(rates[dial.at], panel.y.high)
            if all(abs(height - other) > 0.025 for other in labelled):  # the readout has them all
                panel.label(dial.at, height, percent(rates[dial.at]), role, bold=True)
                labelled.append(height)
    stops = np.arange(len(tips))
    panel.touch = Touch("pick", stops, None, tips, list(dial.labels), dial.setting, dial.at)
