"""What is read off an experiment's curves: one measure, and the figure that sums it up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdpcore import words
from mdpcore.arrays import Floats
from mdpcore.errors import quoted
from mdpcore.figures.learn.experiments.lines import Measured
from mdpcore.learning.averages import Curve, Estimate, late_start
from mdpcore.project.views import ExperimentView, Measure


def measure_titles(costs: bool) -> dict[Measure, str]:
    return {
        "returns": f"{'Cost' if costs else 'Return'} while learning",
        "moves": "Moves per episode",
        "errors": "Error of the values",
        "worth": f"Exact {'cost' if costs else 'worth'} so far",
        "taken": "Share taking an action",
    }


@dataclass(frozen=True)
class Reading:
    """Its figures are in the user's sign, and a share is a percentage."""

    view: ExperimentView
    costs: bool
    lines: Sequence[Measured]

    @property
    def by_median(self) -> bool:
        """One policy that never ends makes the mean of the exact worths infinite."""
        return self.view.measure == "worth" and not all(
            np.isfinite(curves["worth"].mean).all() for line in self.lines for curves in line.curves
        )

    @property
    def unit(self) -> int:
        """What the measure is multiplied by."""
        sign = words.sign(self.costs)
        return {"returns": sign, "worth": sign, "taken": 100}.get(self.view.measure, 1)

    @property
    def seeks_less(self) -> bool:
        return self.view.measure in ("moves", "errors") or self.unit < 0

    @property
    def title(self) -> str:
        view = self.view
        if view.measure == "taken":
            return f"Episodes that take {quoted(str(view.action))} in {quoted(str(view.state))}, %"
        return measure_titles(self.costs)[view.measure]

    @property
    def noun(self) -> str:
        nouns = {"moves": "episode length", "errors": "error", "taken": "share"}
        usual = "cost" if self.costs else "worth" if self.view.measure == "worth" else "return"
        return nouns.get(self.view.measure, usual)

    def curves(self, line: Measured) -> list[Curve]:
        curves = [own[self.view.measure] for own in line.curves]
        return [curve.median for curve in curves] if self.by_median else curves

    def figures(self, line: Measured) -> list[Estimate]:
        """One for each variant of its settings."""
        view, unit = self.view, self.unit
        if view.mark is not None:
            return [Estimate(own.first_past(*self._passing), math.nan) for own in self.curves(line)]
        found: list[Estimate] = [getattr(curve, view.summary) for curve in self.curves(line)]
        return [Estimate(unit * mean, abs(unit) * error) for mean, error in found]

    @property
    def figure_code(self) -> str:
        """Python for the figure of a `curve`, and its standard error."""
        if self.view.mark is not None:
            return f"curve.first_past{self._passing}"
        figure = f"curve.{self.view.summary}"
        return f"{self.times}{figure}.mean, {self.times.strip('-')}{figure}.error"

    @property
    def times(self) -> str:
        return {1: "", -1: "-"}.get(self.unit, f"{self.unit} * ")

    @property
    def _passing(self) -> tuple[float, bool]:
        return (self.view.mark or 0) / self.unit, self.view.measure in ("moves", "errors")

    def points(self, line: Measured) -> tuple[Floats, Floats, Floats]:
        """x, y and its standard error. A line whose method lacks the swept setting is level."""
        if swept := self.view.swept:
            y, error = np.broadcast_to(self.figures(line), (len(swept), 2)).T.copy()
            return np.array(swept, float), y, error
        (curve,) = self.curves(line)
        return curve.episodes.astype(float), self.unit * curve.mean, abs(self.unit) * curve.error

    def ranked(self, figures: Sequence[Estimate]) -> list[int]:
        """Their positions, the best first. Unknown ones come last."""
        sign = 1 if self.seeks_less or self.view.mark is not None else -1
        return list(map(int, np.argsort([sign * figure.mean for figure in figures], kind="stable")))

    @property
    def summary_title(self) -> str:
        view = self.view
        if view.mark is not None:
            return f"First episode {self.past_mark}"
        episodes = self.lines[0].curves[0][view.measure].episodes
        begins = {"late": int(np.append(0, episodes)[late_start(episodes)]) + 1, "overall": 1}
        if (first := begins.get(view.summary, view.episodes)) < view.episodes:
            return f"Episodes {first:,}–{view.episodes:,}"
        if view.summary == "peak":
            return "At its lowest" if self.unit < 0 else "At its peak"
        return f"At episode {view.episodes:,}"

    @property
    def past_mark(self) -> str:
        unit = " moves" * (self.view.measure == "moves")
        return f"{'under' if self.seeks_less else 'over'} {self._amount(self.view.mark or 0)}{unit}"

    @property
    def lead(self) -> str:
        """What the leading line does."""
        if self.view.mark is not None:
            return f"gets {self.past_mark} first"
        highest = f"has the {'lowest' if self.seeks_less else 'highest'} {self.noun}"
        leads = {"moves": "makes the fewest moves", "taken": f"takes {quoted(str(self.view.action))} most"}
        return leads.get(self.view.measure, highest)

    def text(self, figure: float) -> str:
        if self.view.mark is not None:
            return f"{figure:,.0f}" if math.isfinite(figure) else "never"
        return "none" if math.isnan(figure) else self._amount(figure)

    def _amount(self, figure: float) -> str:
        return words.number(figure, 2 if abs(figure) < 0.1 else 3) + "%" * (self.view.measure == "taken")
