"""The course's visual language: one colour for one meaning, and never colour alone.

The hues come from Okabe and Ito's and Paul Tol's colour-blind-safe sets, darkened to read on
white. Each role also has its own marker or dash.
"""

from dataclasses import dataclass, replace

INK, GREY, PALE = "#1a1a1a", "#6b6b6b", "#ececec"
BLUE, VERMILION, PURPLE, GREEN, AMBER = "#0072b2", "#d55e00", "#882255", "#009e73", "#b88a00"
FONT_SIZE = 11.5


@dataclass(frozen=True)
class Role:
    label: str
    colour: str
    marker: str = ""
    dash: str = "-"
    width: float = 2.0
    hollow: bool = False

    def style(self, line: bool = True, marker: bool = True, size: float = 5) -> dict:
        return {
            "color": self.colour,
            "linestyle": self.dash if line else "",
            "linewidth": self.width,
            "marker": self.marker if marker else "",
            "markersize": size,
            "markerfacecolor": "white" if self.hollow else self.colour,
            "markeredgewidth": 1.3,
        }


def key(role: Role, label: str = "", line: bool = True, marker: bool = True) -> Role:
    """A role as a legend shows it: perhaps renamed, and without the part that is not drawn."""
    look = replace(role, dash=role.dash * line, marker=role.marker * marker)
    return replace(look, label=label or role.label)


TRAIN = Role("training error", BLUE, "o")
TEST = Role("test error", VERMILION, "s", width=2.4, hollow=True)
VALIDATION = Role("validation error", PURPLE, "D", hollow=True)
TRUE_ERROR = Role("true error R", INK, width=1.6)
TARGET = Role("target", INK, dash="--", width=1.5)
FIT = Role("fit", GREEN, width=2.5)
FITS = Role("refits", GREEN, width=0.7)
MEAN_FIT = Role("mean fit", AMBER, width=3)
BIAS = Role("bias²", AMBER, "D")
VARIANCE = Role("variance", GREEN, "P")
NOISE = Role("noise σ²", GREY, dash=":")
OTHER = Role("", GREY, dash="-.", width=1.5)
TRAINING_POINTS = key(TRAIN, "training points", line=False)
INPUTS = Role("training inputs", BLUE, "|", dash="")

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_of_ten(exponent: int) -> str:
    return f"{10.0**exponent:g}" if abs(exponent) <= 3 else f"10{_raised(exponent)}"


def _raised(exponent: int) -> str:
    return str(exponent).translate(_SUPERSCRIPTS)


def scientific(value: float, decimals: int, times: str = "\xa0×\xa0") -> str:
    mantissa, exponent = f"{value:.{decimals}e}".split("e")
    return f"{mantissa}{times}10{_raised(int(exponent))}"


def number(value: float) -> str:
    """Three digits, or two when it is very large or small: as many as hold on any processor."""
    rounded = float(f"{value:.3g}")
    if rounded == 0:
        return "0"
    if 1e-3 <= abs(rounded) < 1e5:
        text = f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{rounded:#.3g}"
    else:
        text = scientific(value, 1)
    return text.replace("-", "−")
