"""The axes along which policies are compared: γ in its three guises, a parameter, and the horizon's steps."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

from mdpcore import words
from mdpcore.arrays import Floats
from mdpcore.discount.points import Point
from mdpcore.figures.stage import GAMMA
from mdpcore.project.views import Scale

AxisScale = Scale | Literal["parameter", "steps"]

MOST_REMEMBERED = 30_000  # numbers in words: when the cursor moves, all but one of a chart's are the same


@dataclass(frozen=True)
class Axis:
    """Shows `dial` from `low` to `high`. Those, and all arguments here, are values of the dial."""

    scale: AxisScale
    low: float
    high: float
    dial: str = GAMMA

    @property
    def title(self) -> str:
        return {"discount": "discount γ", "horizon": "horizon 1/(1−γ)", "interest": "interest"}.get(
            self.scale, self.dial
        )

    @property
    def noun(self) -> str:
        return "horizon" if self.scale == "steps" else self.dial

    def place(self, values: ArrayLike) -> Floats:
        """Where values lie in the chart: the horizon 1/(1-γ) is drawn on a log scale, interest in percent."""
        at = np.asarray(values, dtype=np.float64)
        if self.scale == "horizon":
            return -np.log10(np.maximum(1 - at, 1e-12))
        return 100 / np.maximum(at, 1e-12) - 100 if self.scale == "interest" else at

    def value_at(self, places: Floats) -> Floats:
        if self.scale == "horizon":
            return 1 - 10**-places
        return 100 / (100 + places) if self.scale == "interest" else places

    @property
    def span(self) -> tuple[float, float]:
        """The places of the left and right ends."""
        left, right = sorted(self.place([self.low, self.high]).tolist())
        return left, right

    def share(self, values: ArrayLike) -> Floats:
        """0 at the left end and 1 at the right."""
        left, right = self.span
        return (self.place(values) - left) / (right - left)

    def samples(self, count: int) -> Floats:
        """Values at even distances in the chart."""
        return np.clip(self.value_at(np.linspace(*self.span, count)), self.low, self.high)

    def round_samples(self, count: int) -> Floats:
        """About as many `samples`, at numbers that are short in the axis's own units."""
        left, right = self.span
        if self.scale == "horizon":
            return np.array([round(1 - float(f"{rest:.2g}"), 12) for rest in 1 - self.samples(count)])
        step = round_step((right - left) / count)
        return self.value_at(_multiples(step, left, right))

    def ticks(self) -> tuple[Floats, list[str]]:
        left, right = self.span
        if self.scale == "horizon" and right - left >= 1:
            steps = (1,) if right - left > 2.5 else (1, 3)
            horizons = np.array([step * 10.0**power for power in range(8) for step in steps])
            places = np.log10(horizons)
        else:
            places = _multiples(
                0.25 if (left, right) == (0, 1) else round_step((right - left) / 6), left, right
            )
        places = places[(places > left - 1e-9) & (places < right + 1e-9)]
        shown = 10**places if self.scale == "horizon" else places
        return places, [words.number(at, 5) + "%" * (self.scale == "interest") for at in shown]

    def shown(self, at: SupportsFloat) -> float:
        """In the unit that `say` uses."""
        return float(self.place(float(at))) if self.scale == "interest" else float(at)

    def say(self, at: SupportsFloat) -> str:
        """Such as "γ = 3/4", "γ ≈ 0.9509" or "5.158% interest"."""
        value = float(at)
        if self.scale == "interest":
            return f"{words.interest(value)} interest"
        if self.scale == "steps":
            return words.count(int(value), "step")
        fraction = at.fraction if isinstance(at, Point) else None
        if fraction is not None and 1 < fraction.denominator <= 100:
            return f"{self.dial} = {str(fraction).replace('-', '−')}"
        text = words.number(value) if self.scale == "parameter" else words.discount(value)
        rounded = isinstance(at, Point) and float(text.replace("−", "-").replace(",", "")) != value
        return f"{self.dial} {'≈' if rounded else '='} {text}"

    def say_each(self, values: Floats) -> list[str]:
        return [_said(self.scale, self.dial, value) for value in values.tolist()]


@lru_cache(MOST_REMEMBERED)
def _said(scale: AxisScale, dial: str, value: float) -> str:
    return Axis(scale, value, value, dial).say(value)


def round_step(least: float) -> float:
    unit = 10.0 ** math.floor(math.log10(least))
    return unit * next(factor for factor in (1, 2, 5, 10) if factor * unit >= least * (1 - 1e-9))


def _multiples(step: float, low: float, high: float) -> Floats:
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return np.array([float(f"{count * step:.12g}") for count in counts])
